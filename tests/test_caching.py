from tomplugin.caching import clear_text_caches, text_cache


def test_a_text_cache_remembers_until_all_are_cleared():
    seen = []
    remember = text_cache(maxsize=4)(seen.append)
    remember("word"), remember("word")
    assert seen == ["word"]
    clear_text_caches()
    remember("word")
    assert seen == ["word", "word"]
