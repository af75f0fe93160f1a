import pytest

from tomplugin.beliefs.audiences import Audience


def audience(open="", secret="", missed="", aware=()):
    pairs = frozenset(tuple(pair) for pair in aware)
    return Audience(frozenset(open), frozenset(secret), frozenset(missed), pairs)


@pytest.mark.parametrize(
    ("event", "inside", "outside"),
    [
        (audience("ab"), "a ab aba baba", "c ac ca"),
        (audience("ab", secret="w"), "w wa wab", "aw waw"),
        (audience("a", missed="m"), "a am ama", "m ma"),
        (audience("a", secret="wz", aware=["zw"]), "z zw zwa", "wz zwz aw"),
        (audience("a", secret="wzy", aware=["zw", "yz", "yw"]), "yzw yzwa", "zy ywz"),
        (audience("ab", secret="w", aware=["aw"]), "aw awb", "waw bw baw awaw"),
        (audience("sb", secret="c", aware=["sc", "cs"]), "sc csc scsc cb", "bc bsc scbc"),
    ],
    ids=["open", "peek", "asleep", "watched", "twice watched", "spotted", "blind copy"],
)
def test_the_chain_rule(event, inside, outside):
    assert [chain for chain in inside.split() if not event.reaches(chain)] == []
    assert [chain for chain in outside.split() if event.reaches(chain)] == []


def test_a_perceiver_is_shown_neither_watchers_nor_sleepers():
    assert audience("ab", secret="w", missed="m").taken_by("a") == audience("abm")


def test_reality_holds_an_event_that_nobody_perceived():
    assert audience().reaches(())
