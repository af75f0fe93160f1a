"""Embeddings for tests: instant, and a marker for the tests that need the real model."""

import re
from functools import cache
from zlib import crc32

import pytest
from langchain_core.embeddings import Embeddings

from tomplugin.embeddings import embed
from tomplugin.errors import ModelError


class WordEmbeddings(Embeddings):
    """Counts words. With `bleed`, each text of a batch is mixed with all the others."""

    def __init__(self, size=64, bleed=0.0):
        self.size, self.bleed, self.embedded = size, bleed, []

    def embed_query(self, text):
        vector = [0.0] * self.size
        for word in re.findall(r"\w+", text.lower()):
            vector[crc32(word.encode()) % self.size] += 1
        return vector

    def embed_documents(self, texts):
        self.embedded += texts
        batch = self.embed_query(" ".join(texts))
        return [
            [own + self.bleed * rest for own, rest in zip(vector, batch, strict=True)]
            for vector in map(self.embed_query, texts)
        ]


@cache
def _has_model():
    try:
        embed(["hello"])
    except ModelError:
        return False
    return True


def require_embedding_model():
    if not _has_model():
        pytest.skip("the embedding model is not cached and cannot be fetched")
