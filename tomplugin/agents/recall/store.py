"""Vectors by id in Chroma: collections for each conversation and model, with no text."""

import atexit
import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import urlsplit
from uuid import UUID

import numpy as np

from tomplugin.agents.recall.vectors import Vectors
from tomplugin.errors import InputError, StorageError

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection
    from chromadb.config import Settings

FORMAT = 2
"""Part of each collection's name, so that another format starts afresh."""

_BATCH = 300
"""The most records that a hosted Chroma takes, or gives, in one call."""
_GRAPH = 32
"""Chroma's `ef_construction`. A search names its candidates, so a quickly built graph will do."""
_T = TypeVar("_T")
_opening = threading.Lock()


class Shelf(NamedTuple):
    """Which collection holds some vectors."""

    conversation: str
    model: str
    dimensions: int
    scope: str
    """Whose view they are for, or nothing if all views share them."""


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

    def search(self, shelf: Shelf, query: Vectors, ids: Sequence[str]) -> dict[str, int]:
        """Return the product of a query with each of these vectors that Chroma's search finds."""

        def ask(batch: list[str]) -> dict[str, int]:
            from chromadb.errors import ChromaError

            collection = self._collection(shelf)
            try:
                rows = collection.query(
                    query.astype(np.float32), ids=batch, n_results=len(batch), include=["distances"]
                )
            except ChromaError:  # It lacks one of them. Any other fault shows again in `get`.
                return {}
            distances = zip(rows["ids"][0], (rows["distances"] or [[]])[0], strict=True)
            return {id: round(1 - distance) for id, distance in distances}

        return self._in_batches(ask, ids)

    def get(self, shelf: Shelf, ids: Sequence[str]) -> dict[str, Vectors]:
        """Return the vectors that are there."""

        def read(batch: list[str]) -> dict[str, Vectors]:
            rows = self._collection(shelf).get(batch, include=["embeddings"])
            vectors = np.asarray(rows["embeddings"], dtype=np.int16)
            return dict(zip(rows["ids"], vectors, strict=True))

        return self._in_batches(read, ids)

    def put(self, shelf: Shelf, vectors: Mapping[str, Vectors]) -> int:
        """Add vectors, and return how many. Of two workers' vectors for one id, the first stays."""

        def write(batch: list[str]) -> dict[str, None]:
            rows = np.array([vectors[id] for id in batch], dtype=np.float32)
            self._collection(shelf).add(batch, rows)
            return dict.fromkeys(batch)

        return len(self._in_batches(write, list(vectors)))

    def erase(self, conversation: str) -> None:
        """Delete a conversation's collections, of every format and model."""

        def delete(prefix: str) -> None:
            from chromadb.errors import NotFoundError

            client = self._connected()
            for collection in client.list_collections():
                if collection.name.startswith(prefix):
                    folders = _vector_folders(client, collection)
                    with suppress(NotFoundError):
                        client.delete_collection(collection.name)
                    for folder in folders:
                        with suppress(FileNotFoundError):
                            shutil.rmtree(folder)

        self._call(delete, _prefix(conversation))

    def _in_batches(
        self, work: Callable[[list[str]], dict[str, _T]], ids: Sequence[str]
    ) -> dict[str, _T]:
        found: dict[str, _T] = {}
        for start in range(0, len(ids), _BATCH):
            found |= self._call(work, list(ids[start : start + _BATCH]))
        return found

    def _collection(self, shelf: Shelf) -> "Collection":
        from chromadb.errors import NotFoundError

        # Looked up on every use, since another worker may have erased it.
        kind = digest(shelf.model, str(shelf.dimensions), shelf.scope)
        client, name = self._connected(), f"{_prefix(shelf.conversation)}{FORMAT}-{kind}"
        with suppress(NotFoundError):  # `get_or_create` is a write, and slower.
            return client.get_collection(name, embedding_function=None)
        graph = {"hnsw:space": "ip", "hnsw:construction_ef": _GRAPH}
        return client.get_or_create_collection(name, metadata=graph, embedding_function=None)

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
                    self._client = chromadb.PersistentClient(*_opened(folder) or (folder, settings))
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


def _opened(folder: Path) -> "tuple[str, Settings] | None":
    """Return the path and settings with which this process has a folder open, if it has.

    Chroma refuses other settings, and would open it a second time under another spelling.
    """
    from chromadb.api.shared_system_client import SharedSystemClient

    for path, system in list(SharedSystemClient._identifier_to_system.items()):
        if system.settings.is_persistent and Path(path).resolve() == folder:
            return path, system.settings
    return None


def _vector_folders(client: "ClientAPI", collection: "Collection") -> list[Path]:
    """Return the folders of a collection's vectors, which embedded Chroma never deletes."""
    settings = client.get_settings()
    if not (settings.is_persistent and str(settings.chroma_api_impl).endswith("RustBindingsAPI")):
        return []
    home = Path(settings.persist_directory).resolve()
    # Two copies of SQLite in one process miss each other's locks, so this one must never write.
    address = f"{(home / 'chroma.sqlite3').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as database:
        rows = database.execute(
            "SELECT id FROM segments WHERE collection = ?", [str(collection.id)]
        )
        return [home / str(UUID(id)) for (id,) in rows]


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
