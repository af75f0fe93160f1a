"""Ranks the lines of a view against a query: a shortlist is drawn, and Chroma searches that.

A free search in Chroma is approximate, and finds other lines in two collections that were given
the same ones. So it is held to a shortlist that depends on the view alone, and must score it all.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from cachetools import LRUCache

from tomplugin.agents.recall.lines import Lines
from tomplugin.agents.recall.store import Shelf, Store, digest
from tomplugin.agents.recall.vectors import LENGTH, Embedder, Vectors, sketches
from tomplugin.agents.turn import Turn
from tomplugin.beliefs import naming
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.percepts import Percept
from tomplugin.errors import ModelError, StorageError

REST_SECONDS = 30.0
"""How long Chroma is left alone after it fails."""
BYTES_IN_MEMORY = 64_000_000
"""The most to keep of the vectors that Chroma could not take."""

_LINES_IN_MEMORY = 1_000_000
"""The most lines to keep, for all the views of one log."""
_LINES_AT_ONCE = 1_200
_WORDS = 0.3
"""What shared rare words add to a cosine. Embeddings blur names, numbers and codes."""
_T = TypeVar("_T")
_logger = logging.getLogger("tomplugin")
_every: "WeakSet[Index]" = WeakSet()
_listing = threading.Lock()


class Index:
    """The lines of recent views, with their vectors in Chroma."""

    def __init__(self, store: Store, embedder: Embedder, required: bool) -> None:
        self._store, self._embedder, self._required = store, embedder, required
        self._lock = threading.Lock()
        # Lines hold users' words, so they must not outlive their log.
        self._views: WeakKeyDictionary[Log, LRUCache[tuple[str, str], Lines]] = WeakKeyDictionary()
        self._unstored: LRUCache[tuple[Shelf, str], Vectors] = LRUCache(BYTES_IN_MEMORY, _size)
        self._resting_until = 0.0
        self.conversations: set[str] = set()
        """The digests of those that were searched since they were last erased."""
        with _listing:
            _every.add(self)

    @contextmanager
    def lines(self, turn: Turn, percepts: Sequence[Percept] | None = None) -> Iterator[Lines]:
        """Lock and yield the lines of a turn's view, or else of some of its percepts."""
        log, key = turn.view.lens.log, (turn.conversation, _viewers(turn))
        with self._lock:
            views = self._views.setdefault(log, LRUCache(_LINES_IN_MEMORY, _length))
            lines = views.setdefault(key, Lines())
        with lines.lock:
            if percepts is None:
                lines.follow(turn.view)
            else:
                lines.hold(percepts)
            with self._lock:
                if key in views:
                    views[key] = lines  # Its size is taken again.
            yield lines

    def ranked(self, turn: Turn, lines: Lines, query: str, count: int) -> list[int]:
        """Return the numbers of `count` or more percepts, best first. Equal lines come once."""
        wanted = self._embedder.vectors([query], as_query=True)
        # Other models may let one line of a batch affect another, so views share no vectors.
        scope = "" if self._embedder.is_default else _viewers(turn)
        shelf = Shelf(turn.conversation, self._embedder.name, wanted.shape[1], scope)
        self.conversations.add(digest(turn.conversation))
        new = lines.unsketched()
        for start in range(0, len(new), _LINES_AT_ONCE):
            rows = new[start : start + _LINES_AT_ONCE]
            percepts = [lines.percepts[lines.number(row)] for row in rows]
            lines.sketch(rows, sketches(self._vectors(turn, shelf, percepts)))
        shortlist = lines.shortlist(query, sketches(wanted), count)
        shares = {lines.number(row): share for row, share in shortlist.items()}
        numbers = sorted(shares)
        products = self._products(turn, shelf, wanted[0], [lines.percepts[n] for n in numbers])
        scores = {
            number: product / LENGTH**2 + _WORDS * shares[number]
            for number, product in zip(numbers, products, strict=True)
        }
        return sorted(numbers, key=lambda number: (scores[number], number), reverse=True)

    def erase(self, conversation: str) -> None:
        """Drop a conversation from memory and from Chroma."""
        with self._lock:
            for views in list(self._views.values()):
                for key in [key for key in views if key[0] == conversation]:
                    del views[key]
            for one in [one for one in self._unstored if one[0].conversation == conversation]:
                del self._unstored[one]
        self._store.erase(conversation)
        self.conversations.discard(digest(conversation))

    def _products(
        self, turn: Turn, shelf: Shelf, query: Vectors, percepts: list[Percept]
    ) -> list[int]:
        """Return the product of a query with each line: from Chroma's search, or else exactly."""
        ids = [digest(percept.line) for percept in percepts]
        found = self._read(turn, self._store.search, shelf, query, ids)
        if missed := {id: one for id, one in zip(ids, percepts, strict=True) if id not in found}:
            products = self._vectors(turn, shelf, list(missed.values())) @ query.astype(np.int64)
            found |= zip(missed, products.tolist(), strict=True)
        return [found[id] for id in ids]

    def _vectors(self, turn: Turn, shelf: Shelf, percepts: list[Percept]) -> Vectors:
        """Return the vectors of distinct lines, and give Chroma those that it lacks."""
        by_id = {digest(percept.line): percept for percept in percepts}
        found = self._read(turn, self._store.get, shelf, list(by_id))
        absent = [id for id in by_id if id not in found]
        with self._lock:
            kept = self._unstored
            found |= {id: kept.pop((shelf, id)) for id in absent if (shelf, id) in kept}
        batches: defaultdict[object, list[str]] = defaultdict(list)
        for id in absent:
            if id not in found:
                batches[by_id[id].audience, by_id[id].channel].append(id)
        for ids in batches.values():
            made = self._embedder.vectors([by_id[id].line for id in ids])
            if made.shape[1] != shelf.dimensions:
                raise ModelError("The embeddings give lines and queries different lengths.")
            found |= zip(ids, made, strict=True)
        if absent:
            self._keep(turn, shelf, {id: found[id] for id in absent})
        return np.array([found[id] for id in by_id])

    def _read(
        self, turn: Turn, call: Callable[..., dict[str, _T]], *arguments: object
    ) -> dict[str, _T]:
        """Return what Chroma finds, or nothing if it is down or the turn's log was erased."""
        return {} if turn.view.lens.log.is_replaced else self._unless_down(call, *arguments) or {}

    def _keep(self, turn: Turn, shelf: Shelf, vectors: dict[str, Vectors]) -> None:
        """Store vectors, unless the turn began before something was erased from its log."""
        log = turn.view.lens.log
        if log.is_replaced:
            return
        if not self._unless_down(self._store.put, shelf, vectors):
            with self._lock:
                self._unstored.update({(shelf, id): row.copy() for id, row in vectors.items()})
        if log.is_replaced:
            self.erase(shelf.conversation)

    def _unless_down(self, call: Callable[..., _T], *arguments: object) -> _T | None:
        if time.monotonic() < self._resting_until:
            return None
        try:
            return call(*arguments)
        except StorageError as error:
            if self._required:
                raise
            self._resting_until = time.monotonic() + REST_SECONDS
            _logger.warning("Recall goes on without its index, more slowly. %s", error)
            return None


def erase_everywhere(conversation: str) -> None:
    """Erase a conversation from each recall that has searched it in this process, trying all."""
    with _listing:
        indexes = [index for index in _every if digest(conversation) in index.conversations]
    failures = []
    for index in indexes:
        try:
            index.erase(conversation)
        except StorageError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _viewers(turn: Turn) -> str:
    """Return an id for the people whose view a turn has."""
    view = turn.view
    chain = [naming.handle_of(view, one) for one in view.chain]
    hearers = sorted(naming.handle_of(view, one) for one in view.lens.hearers)
    return digest(repr(chain), *hearers)


def _length(lines: Lines) -> int:
    return min(len(lines.percepts) + 1, _LINES_IN_MEMORY)


def _size(vector: Vectors) -> int:
    """Return the bytes that a vector takes in the cache, with its key and the objects' headers."""
    return vector.nbytes + 400
