"""The lines of one view, kept up to date so that a search reads only a few of them."""

import math
import threading
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomplugin.agents._prompt.rewriting import changed_moments
from tomplugin.agents.recall.vectors import CHARACTERS, SKETCH_WORDS, Sketches
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.english.terms import terms

Rows = NDArray[np.int64]

_RARE = 1_000
"""A word that is in more lines than this adds to their scores, but shortlists none."""
_GONE = -1
_FEW = 8


class Lines:
    """A view's percepts by number, and a row for each distinct line. Hold `lock` to use it.

    A line that leaves the view keeps its row, in case it returns. No result depends on such rows,
    or on the order of the rows.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.percepts: list[Percept] = []
        self.briefings: list[int] = []
        """The numbers of the host's briefings."""
        self._lens: tuple[object, ...] | None = None
        """The lens that the percepts came through, without its log and its moment."""
        self._at = 0
        self._rows: dict[str, int] = {}
        self._latest = array("q")
        """For each row, the number of the last percept with its line."""
        self._replaced: list[tuple[int, int]] = []
        """For each percept, its row and what `_latest` held for that before."""
        self._rows_with: defaultdict[str, array[int]] = defaultdict(partial(array, "q"))
        self._sketches: Sketches = np.zeros((SKETCH_WORDS, 0), dtype=np.uint64)
        self._unsketched: set[int] = set()

    def follow(self, view: View) -> None:
        """Take the percepts of a view of the same log, reading only from where they may differ."""
        lens = view.lens
        fields: dict[str, Any] = {"log": None, "at": 0, "names": None}
        kind = tuple(lens._replace(**fields))
        if kind != self._lens:
            self.hold(view.events())
        elif lens.at != self._at:
            low, high = sorted((self._at, lens.at))
            first = min([low, *changed_moments(lens.log, lens.log[low:high], lens.hearers)])
            # One more is read again, since it may be of one sentence with the next.
            kept = max(bisect_left(self.percepts, first, key=_position) - 1, 0)
            start = _position(self.percepts[kept]) if kept else 0
            self.hold(_from(view, start), bisect_left(self.percepts, start, key=_position))
        self._lens, self._at = kind, lens.at

    def hold(self, percepts: Sequence[Percept], start: int = 0) -> None:
        """Take these percepts in place of those from a number on."""
        self._lens, same = None, 0
        for old, new in zip(self.percepts[start:], percepts, strict=False):
            if old is not new and old != new:
                break
            self.percepts[start + same] = new
            same += 1
        while len(self.percepts) > start + same:
            self.percepts.pop()
            row, self._latest[row] = self._replaced.pop()
        del self.briefings[bisect_left(self.briefings, start + same) :]
        for percept in percepts[same:]:
            self._add(percept)

    def unsketched(self) -> list[int]:
        """Return the rows in view that have no sketch yet, in the view's order."""
        rows = (row for row in self._unsketched if self._latest[row] != _GONE)
        return sorted(rows, key=self.number)

    def sketch(self, rows: list[int], sketches: Sketches) -> None:
        """Keep the sketches of some rows."""
        if (lacking := len(self._latest) - self._sketches.shape[1]) > 0:
            self._sketches = np.pad(self._sketches, ((0, 0), (0, lacking + len(self._latest) // 4)))
        self._sketches[:, rows] = sketches
        self._unsketched.difference_update(rows)

    def number(self, row: int) -> int:
        """Return the number of the last percept that has a row's line."""
        return self._latest[row]

    def shortlist(self, query: str, sketch: Sketches, count: int) -> dict[int, float]:
        """Return the rows most like a query by sketch, and half as many by its rare words.

        Each comes with the share of the query's words that it has, weighted by their rarity.
        """
        latest = np.array(self._latest)
        differing = np.zeros(len(latest), dtype=np.uint16)
        for column, word in zip(self._sketches, sketch[:, 0], strict=True):
            differing += np.bitwise_count(column[: len(latest)] ^ word)
        present = np.flatnonzero(latest != _GONE)
        near = _best(present, -differing[present].astype(np.int64), latest, count)

        words = self._weighted(query, np.flatnonzero(latest == _GONE))
        rare = [rows for rows, _, found in words if found <= _RARE]
        named = np.unique(np.concatenate([near[:0], *rare]))
        named = named[latest[named] != _GONE]
        # Whole numbers, so that ties are broken by place alone.
        scores = (_shares(named, words) * 2**20).astype(np.int64)
        rows = np.union1d(near, _best(named, scores, latest, count // 2))
        return dict(zip(rows.tolist(), _shares(rows, words).tolist(), strict=True))

    def _weighted(self, query: str, gone: Rows) -> list[tuple[Rows, float, int]]:
        """Return for each word of a query its rows, its weight and how many are in view."""
        words, distinct = [], len(self._latest) - len(gone)
        for term in sorted(self._rows_with.keys() & terms(query[:CHARACTERS])):
            rows = np.array(self._rows_with[term])
            if found := len(rows) - int(_is_among(gone, rows).sum()):
                words.append((rows, math.log(1 + distinct / found), found))
        return words

    def _add(self, percept: Percept) -> None:
        number, line = len(self.percepts), percept.line
        if (row := self._rows.get(line)) is None:
            found = set(terms(line[:CHARACTERS]))
            row = self._rows[line] = len(self._latest)
            self._latest.append(_GONE)
            self._unsketched.add(row)
            for term in found:
                self._rows_with[term].append(row)
        self._replaced.append((row, self._latest[row]))
        self._latest[row] = number
        self.percepts.append(percept)
        if percept.is_speech and not percept.speaker:
            self.briefings.append(number)


def _position(percept: Percept) -> int:
    return percept.event.position


def _from(view: View, position: int) -> list[Percept]:
    """Return the percepts of a view from a position in the story on."""
    if not position:
        return view.events()
    count = _FEW
    while len(found := view.recent(count)) == count and _position(found[0]) >= position:
        count *= 4
    return found[bisect_left(found, position, key=_position) :]


def _best(rows: Rows, scores: Rows, latest: Rows, count: int) -> Rows:
    """Return the rows with the highest scores. Of equal ones, the later in the view go first."""
    if len(rows) <= count:
        return rows
    return rows[np.argpartition(-((scores << 32) + latest[rows]), count)[:count]]


def _shares(rows: Rows, words: list[tuple[Rows, float, int]]) -> NDArray[np.float64]:
    shares = np.zeros(len(rows))
    for having, weight, _ in words:
        shares += weight * _is_among(rows, having)
    return shares / (math.fsum(weight for _, weight, _ in words) or 1.0)


def _is_among(rows: Rows, ordered: Rows) -> NDArray[np.bool_]:
    return np.asarray(ordered.take(np.searchsorted(ordered, rows), mode="clip") == rows)
