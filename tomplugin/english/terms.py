"""The words of a text that carry its content, in a form that survives rewording."""

import re

from tomplugin.caching import text_cache
from tomplugin.english.dates import with_full_days
from tomplugin.english.lexicon import GRAMMAR, TAGS, lemma, stem
from tomplugin.english.negation import NEGATIONS
from tomplugin.english.numbers import with_digits
from tomplugin.english.tokenising import words

_SKIPPED = GRAMMAR["stop"] | NEGATIONS
_SWITCHED = re.compile(
    r"\b(?:turn|switch|is|are|was|left)\w* (?:\w+ ){0,3}?(on|off)\b"
    r"(?=\W*$|[,;]| (?:and|but|or|before|when)\b)",
    re.I,
)
"""Where "on" and "off" are states, and not function words."""


@text_cache(maxsize=65_536)
def terms(text: str) -> tuple[str, ...]:
    """Return the stems of a text's content words in order, with numbers as digits.

    >>> terms("She hid the keys, all twenty-one of them")
    ('hide', 'key', '21')
    """
    found = with_digits(words(with_full_days(text)))
    stems = tuple(stem(word) for word in found if word not in _SKIPPED)
    return stems + tuple(state.lower() for state in _SWITCHED.findall(text))


def name_terms(name: str) -> tuple[str, ...]:
    """Return the terms of a name, which may be a function word: "the will", "Box A"."""
    found = words(name)
    last = (found[-1],) if found and found[-1] in ("a", "will", "can", "may", "well") else ()
    return terms(name) + last or tuple(found)


def content_words(text: str) -> list[str]:
    """Return the dictionary forms of a text's words, to be looked up in the word lists.

    Function words are left out.
    """
    return [lemma(word) for word in words(text) if word not in TAGS]
