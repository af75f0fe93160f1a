"""Vectors by id in Chroma: a collection for each conversation and embedding model, with no text."""

import atexit
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from tomplugin.errors import InputError, StorageError

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

FORMAT = 1
"""Part of each collection's name, so that another format starts afresh."""

Vector = NDArray[np.float16]

_BATCH = 1_000
_T = TypeVar("_T")
_opening = threading.Lock()


class Store:
    """Every call ends within `timeout` for each batch, or raises `StorageError`."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None,
        url: str | None,
        client: "ClientAPI | None",
        timeout: float,
    ) -> None:
        if sum(place is not None for place in (path, url, client)) > 1:
            raise InputError("Give recall one of `path`, `url` and `client`, not several.")
        self._path = None if path is None else Path(path).expanduser().resolve()
        self._url = None if url is None else _checked_url(url)
        self._client, self._timeout = client, timeout

    def get(self, conversation: str, model: str, ids: Sequence[str]) -> dict[str, Vector]:
        """Return the vectors that are there."""

        def read(batch: Sequence[str]) -> dict[str, Vector]:
            rows = self._collection(conversation, model).get(list(batch), include=["embeddings"])
            vectors = np.asarray(rows["embeddings"], dtype=np.float16)
            return {id: row.copy() for id, row in zip(rows["ids"], vectors, strict=True)}

        found: dict[str, Vector] = {}
        for start in range(0, len(ids), _BATCH):
            found |= self._call(read, ids[start : start + _BATCH])
        return found

    def put(self, conversation: str, model: str, vectors: Mapping[str, Vector]) -> None:
        """Add vectors."""

        def write(batch: list[str]) -> None:
            rows = np.array([vectors[id] for id in batch], dtype=np.float32)
            self._collection(conversation, model).upsert(batch, rows)

        ids = list(vectors)
        for start in range(0, len(ids), _BATCH):
            self._call(write, ids[start : start + _BATCH])

    def erase(self, conversation: str) -> None:
        """Delete a conversation's collections, of every format and model."""

        def delete(prefix: str) -> None:
            from chromadb.errors import NotFoundError

            client = self._connected()
            for collection in client.list_collections():
                if collection.name.startswith(prefix):
                    with suppress(NotFoundError):
                        client.delete_collection(collection.name)

        self._call(delete, _prefix(conversation))

    def _collection(self, conversation: str, model: str) -> "Collection":
        # Looked up on every use, since another worker may have erased it.
        name = f"{_prefix(conversation)}{FORMAT}-{digest(model)[:12]}"
        return self._connected().get_or_create_collection(name, embedding_function=None)

    def _connected(self) -> "ClientAPI":
        if self._client is None:
            import chromadb
            from chromadb.config import Settings

            settings = Settings(anonymized_telemetry=False)
            if self._url is not None:
                self._client = chromadb.HttpClient(self._url, settings=settings)
            else:
                with _opening:  # Chroma's table of open folders has no lock of its own.
                    folder = self._path or _temporary_folder()
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    self._client = chromadb.PersistentClient(folder, settings)
        return self._client

    def _call(self, work: Callable[..., _T], argument: object) -> _T:
        import chromadb  # noqa: F401  (a slow first import is not the server's delay)

        result: Future[_T] = Future()

        def run() -> None:
            try:
                result.set_result(work(argument))
            except BaseException as error:  # a panic in Chroma's Rust is no Exception
                result.set_exception(error)

        # Chroma's client has no time-out, so a server that hangs would hang the turn.
        threading.Thread(target=run, name="tomplugin-chroma", daemon=True).start()
        try:
            error = result.exception(self._timeout)
        except TimeoutError:
            raise self._failure(f"it did not answer in {self._timeout:g} seconds") from None
        if error is not None:
            raise self._failure(" ".join(str(error).split())[:200] or repr(error)) from error
        return result.result()

    def _failure(self, cause: str) -> StorageError:
        place = self._url or self._path
        return StorageError(f"Cannot use Chroma{f' at {place}' if place else ''}: {cause}")


def digest(*parts: str) -> str:
    """Return a short id for some texts."""
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def _prefix(conversation: str) -> str:
    return f"tomplugin-{digest(conversation)}-"


def _checked_url(url: str) -> str:
    if "@" in str(url):  # Errors and warnings quote the URL.
        raise InputError("The Chroma URL holds a password. Pass a `client` that can sign in.")
    with suppress(ValueError, AttributeError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    raise InputError(f"A Chroma server's URL looks like http://localhost:8000, not {url!r}.")


@cache
def _temporary_folder() -> Path:
    """Chroma allows one in-memory client a process, which is left for the host's own use."""
    folder, owner = tempfile.mkdtemp(prefix="tomplugin-recall-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # A forked child leaves it to its parent.
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder)
