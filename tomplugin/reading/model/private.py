"""Keeps a model from copying the words of a private turn into a fact with a wider audience."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.reading.model.lines import Line
from tomplugin.reading.model.steps import Triple

_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
"""Chinese and Japanese have no spaces, so there each character counts."""
_STOCK_ATTRIBUTES = frozenset({"location", "time", "price", "state"})
"""The prompt suggests these, so they give nothing away."""


class _Stated(NamedTuple):
    """A stated audience: these people, or if `None` whoever is there, less those left out."""

    people: frozenset[str] | None
    without: frozenset[str]

    def is_within(self, other: "_Stated") -> bool:
        if self.people is None:
            return other.people is None and other.without <= self.without
        hearers = self.people - self.without
        return hearers.isdisjoint(other.without) and (
            other.people is None or hearers <= other.people
        )


class PrivateWords:
    """The words of a document that occur only in turns with a stated audience."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._heard_by: dict[str, list[_Stated]] = {}
        public: set[str] = set()
        for line in lines:
            audience = _audience(line)
            public |= _words(line.turn.speaker if line.turn else "")
            if audience is None:
                public |= _words(line.text)
                continue
            for word in _words(line.text):
                self._heard_by.setdefault(word, []).append(audience)
        for word in public:
            self._heard_by.pop(word, None)

    def leaked_by(self, triple: Triple, line: Line) -> bool:
        """Whether a fact of this line holds a word that some of the line's audience never got."""
        audience = _audience(line)
        attribute = _words(triple.attribute) - _STOCK_ATTRIBUTES
        return any(
            audience is None or not any(map(audience.is_within, self._heard_by[word]))
            for word in attribute | _words(f"{triple.subject} {triple.value or ''}")
            if word in self._heard_by
        )


def _audience(line: Line) -> _Stated | None:
    turn = line.turn
    if turn is None or (turn.to is None and not turn.without):
        return None
    people = None if turn.to is None else frozenset(map(fold, (turn.speaker, *turn.to, *turn.bcc)))
    return _Stated(people, frozenset(map(fold, turn.without)))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
