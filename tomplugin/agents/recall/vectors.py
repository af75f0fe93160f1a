"""Texts as vectors of whole numbers, and as sketches of those.

The sums of their products stay below 2**24, so they are exact in single precision and in any
order. Chroma and numpy therefore give the same score on every machine.
"""

from functools import cache
from hashlib import shake_128
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from tomplugin import embeddings as default
from tomplugin.errors import InputError, ModelError

LENGTH = 2_048
"""The length of each vector, before rounding."""
SKETCH_WORDS = 16
"""The size of a sketch, in words of 64 bits."""
CHARACTERS = 4_000
"""How much of a text counts."""

Vectors = NDArray[np.int16]
Sketches = NDArray[np.uint64]
"""A column for each vector."""


class Embedder:
    """The host's embeddings, or else the default model, which is loaded at once."""

    def __init__(self, embeddings: Embeddings | None) -> None:
        if embeddings is None:
            default.load()
        elif not hasattr(embeddings, "embed_documents"):
            raise InputError(
                f"`embeddings` is a LangChain `Embeddings`, not {type(embeddings).__name__}."
            )
        self._embeddings = embeddings

    @property
    def is_default(self) -> bool:
        """Whether this is the default model, whose vectors never depend on the rest of a batch."""
        return self._embeddings is None

    @property
    def name(self) -> str:
        """What tells this model's vectors from another's."""
        if self._embeddings is None:
            return f"{default.MODEL}@{default.REVISION}"
        kind, fields = type(self._embeddings), ("model", "model_name", "model_id", "deployment")
        names = [getattr(self._embeddings, field, None) for field in fields]
        return repr([kind.__module__, kind.__name__, *(n for n in names if isinstance(n, str))])

    def vectors(self, texts: list[str], *, as_query: bool = False) -> Vectors:
        """Return a row for each of some texts, which must all have the same audience."""
        texts = [text[:CHARACTERS].encode(errors="replace").decode() for text in texts]
        rows: Any
        if (model := self._embeddings) is None:
            rows = default.embed_many(texts).astype(np.float64)
        else:
            try:
                rows = [model.embed_query(texts[0])] if as_query else model.embed_documents(texts)
                rows = np.array(rows, dtype=np.float64)
            except Exception as error:  # each provider has errors of its own, which may quote text
                raise ModelError(f"The embeddings failed with {type(error).__name__}.") from error
        if rows.ndim != 2 or len(rows) != len(texts) or not (rows.size and np.isfinite(rows).all()):
            raise ModelError("The embeddings did not give one finite vector for each text.")
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(np.rint(LENGTH * rows / np.where(lengths, lengths, 1)), dtype=np.int16)


def sketches(vectors: Vectors) -> Sketches:
    """Return on which side of some fixed planes each vector lies.

    The share of bits in which two sketches differ estimates the angle between their vectors.
    """
    sides = vectors.astype(np.float32) @ _planes(vectors.shape[1]) > 0
    return np.packbits(sides, axis=1).view(np.uint64).T


@cache
def _planes(dimensions: int) -> NDArray[np.float32]:
    # A hash, since numpy's random numbers may change from one version to the next.
    noise = shake_128(b"planes").digest(dimensions * SKETCH_WORDS * 8)
    bits = np.unpackbits(np.frombuffer(noise, dtype=np.uint8)).reshape(dimensions, -1)
    return np.where(bits, 1, -1).astype(np.float32)
