"""Signs that a text is not the kind that this reader can follow."""

import re

from tomplugin.english.lexicon import TAGS, inflection
from tomplugin.english.tokenising import words, written_words

_FLASHBACK = re.compile(
    r"(earlier\b|previously\b|beforehand\b|before (that|this|all)\b|prior to (that|this)\b"
    r"|the (day|night|week|evening|morning) before\b|(\w+ ){1,3}(earlier|before),)",
    re.I,
)
_SAMPLE = 20_000


def doubts(text: str, lines: list[str]) -> list[str]:
    """Return warnings about a whole text."""
    found = []
    if not _is_english(text[:_SAMPLE]):
        found.append(
            "The text does not look like English, which is all that the key-free reader knows. "
            "Name a model to read it."
        )
    if flashback := next((line for line in lines[1:] if _FLASHBACK.match(line)), None):
        opening = " ".join(flashback.split()[:6])
        found.append(
            f'The story seems to be told out of order ("{opening}…"). '
            "Its events are taken in the order of their sentences."
        )
    return found


def _is_english(text: str) -> bool:
    unnamed = " ".join(word for word in written_words(text) if not word[0].isupper())
    used = [word for word in words(unnamed) if word.isalpha()]
    letters = sum(map(len, used))
    known = sum(len(word) for word in used if len(word) > 1 and (word in TAGS or inflection(word)))
    return letters < 16 or known >= letters * 0.15
