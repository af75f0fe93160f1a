"""Signs that a text is not the kind that this reader can follow."""

from tomplugin.english.lexicon import TAGS, inflection
from tomplugin.english.tokenising import words, written_words

_SAMPLE = 20_000


def doubts(text: str) -> list[str]:
    """Return warnings about a whole text."""
    if _is_english(text[:_SAMPLE]):
        return []
    return [
        "The text does not look like English, which is all that the key-free reader knows. "
        "Name a model to read it."
    ]


def _is_english(text: str) -> bool:
    unnamed = " ".join(word for word in written_words(text) if not word[0].isupper())
    used = [word for word in words(unnamed) if word.isalpha()]
    letters = sum(map(len, used))
    known = sum(len(word) for word in used if len(word) > 1 and (word in TAGS or inflection(word)))
    return letters < 16 or known >= letters * 0.15
