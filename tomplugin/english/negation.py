"""Whether words deny something."""

import re

from tomplugin.english.lexicon import GRAMMAR
from tomplugin.english.tokenising import words

NEGATIONS = GRAMMAR["denial"]


def is_negative(clause: str) -> bool:
    """Return whether a clause denies something. An opening "No," only answers someone."""
    clause = re.sub(r"\bno[,!.]|\bnot (?:only|just)\b", "", clause, flags=re.I)
    return not NEGATIONS.isdisjoint(words(clause))
