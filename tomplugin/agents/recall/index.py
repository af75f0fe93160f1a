"""The vector of each line: from memory, else from Chroma, else from the embedding model."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from tomplugin import embeddings as default
from tomplugin.agents.recall.store import Store, Vector, digest
from tomplugin.agents.turn import Turn
from tomplugin.errors import InputError, ModelError, StorageError

REST_SECONDS = 30.0
"""How long Chroma is left alone after it fails."""
BYTES_IN_MEMORY = 64_000_000

_CHARACTERS = 4_000
_T = TypeVar("_T")
_logger = logging.getLogger("tomplugin")


def _size(vector: Vector) -> int:
    """Return the bytes that a vector takes in the cache, with its key and the objects' headers."""
    return vector.nbytes + 400


class Index:
    """Scores lines against a query, exactly.

    Chroma's own search is approximate: which lines it finds depends on what else is in the
    collection, hidden lines included. So only the view's own vectors are fetched and compared.
    """

    def __init__(self, store: Store, embeddings: Embeddings | None, required: bool) -> None:
        if embeddings is not None and not hasattr(embeddings, "embed_documents"):
            raise InputError(
                f"`embeddings` is a LangChain `Embeddings`, not {type(embeddings).__name__}."
            )
        self._store, self._embeddings, self._required = store, embeddings, required
        self._lock = threading.Lock()
        self._kept: LRUCache[tuple[str, str], Vector] = LRUCache(BYTES_IN_MEMORY, _size)
        self._resting_until = 0.0

    def likeness(self, turn: Turn, query: str, lines: Sequence[str]) -> NDArray[np.float64]:
        """Return the cosine of each line with the query."""
        wanted = self._embedded([query], as_query=True)[0]
        vectors = self._vectors(turn, lines, f"{self._model}/{len(wanted)}")
        if any(len(vector) != len(wanted) for vector in vectors):
            raise ModelError("The embeddings give lines and queries different lengths.")
        # Products of half-precision numbers add up exactly in double precision, in any order.
        return np.array(vectors, dtype=np.float64) @ wanted.astype(np.float64)

    def erase(self, conversation: str) -> None:
        """Drop a conversation's vectors from memory and from Chroma."""
        with self._lock:
            for key in [key for key in self._kept if key[0] == conversation]:
                del self._kept[key]
        self._store.erase(conversation)

    @property
    def _model(self) -> str:
        if self._embeddings is None:
            return default.MODEL
        kind, fields = type(self._embeddings), ("model", "model_name", "model_id", "deployment")
        names = [getattr(self._embeddings, field, None) for field in fields]
        return repr([kind.__module__, kind.__name__, *(n for n in names if isinstance(n, str))])

    def _vectors(self, turn: Turn, lines: Sequence[str], model: str) -> list[Vector]:
        conversation = turn.conversation
        # Other models may let one line of a batch affect another, so views share no vectors.
        viewers = (turn.participant, *(turn.hearers if turn.shared else ()))
        scope = "" if self._embeddings is None else digest(*viewers)
        ids = [digest(scope, line) for line in lines]
        texts = dict(zip(ids, lines, strict=True))
        with self._lock:
            kept = self._kept
            found = {id: kept[conversation, id] for id in texts if (conversation, id) in kept}
        if absent := [id for id in texts if id not in found]:
            found |= self._unless_down(self._store.get, conversation, model, absent) or {}
        if missing := [id for id in absent if id not in found]:
            made = dict(zip(missing, self._embedded([texts[id] for id in missing]), strict=True))
            self._unless_down(self._store.put, conversation, model, made)
            found |= made
        with self._lock:
            kept.update({(conversation, id): found[id] for id in absent})
        return [found[id] for id in ids]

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

    def _embedded(self, texts: list[str], *, as_query: bool = False) -> list[Vector]:
        texts = [text[:_CHARACTERS].encode(errors="replace").decode() for text in texts]
        rows: Any
        if (model := self._embeddings) is None:
            rows = default.embed(texts).astype(np.float64)
        else:
            try:
                rows = [model.embed_query(texts[0])] if as_query else model.embed_documents(texts)
                rows = np.array(rows, dtype=np.float64)
            except Exception as error:  # each provider has errors of its own, which may quote text
                raise ModelError(f"The embeddings failed with {type(error).__name__}.") from error
        if rows.ndim != 2 or len(rows) != len(texts) or not (rows.size and np.isfinite(rows).all()):
            raise ModelError("The embeddings did not give one finite vector for each text.")
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        # Half precision survives the trip through Chroma, so a stored vector equals a fresh one.
        return [row.astype(np.float16) for row in rows / np.where(lengths, lengths, 1)]
