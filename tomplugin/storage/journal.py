"""Keeps a tracker's contents in step with its database, and makes each change all or nothing."""

import json
import logging
import os
import threading
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from tomplugin.beliefs import records
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.world import World
from tomplugin.caching import clear_text_caches
from tomplugin.errors import InputError, StorageError, TomError
from tomplugin.narration import describe
from tomplugin.storage import merging, rows
from tomplugin.storage.contents import Attachment, Contents, Part, encoded
from tomplugin.storage.database import Database, Row

_T = TypeVar("_T")
_logger = logging.getLogger("tomplugin")
_NO_ROW = Row(0, 0, "")
_ATTEMPTS = 8
"""A change that needs more slow calls than this is rehearsed, which costs a copy of the log."""


class _Unlock(BaseException):
    """Abandons an attempt to write, which needs the result of a slow call."""

    def __init__(self, key: Hashable, call: Callable[[], object]) -> None:
        self.key, self.call = key, call


class Journal:
    """One log, in memory or in a database. `with journal:` catches up, and holds it still."""

    def __init__(self, contents: Contents, database: Database | None = None) -> None:
        self.contents, self.database = contents, database
        self.key = os.urandom(16).hex()
        self.erasures = 0
        self.on_erase: list[Callable[[], None]] = []
        self.indexes: dict[Callable[[str], None], None] = {}
        """What erases each index of this log, such as recall's, when given its key."""
        self._lock = threading.RLock()
        self._depth = 0
        self._writer: int | None = None
        self._results: dict[Hashable, Any] = {}
        self._start = 0
        self._calls: list[tuple[str, str]] = []
        self._erased: list[str] = []
        self._last = _NO_ROW
        self._stored = 0
        """How many of the events are in the database."""
        self._is_closed = self._is_rehearsal = False
        if database:
            with _forking:
                _connected.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()
        try:
            if self.database and not self._depth:
                self._catch_up(self.database.read)
        except BaseException:
            self._lock.release()
            raise
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        self._lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        if self.database:
            raise InputError("A stored tracker is opened in each process. `copy()` has its log.")
        return Journal, (self.contents,)

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside `write`."""
        return self._writer == threading.get_ident()

    def open(self, rules: Rules) -> None:
        """Read the log from the database, or start it there under these rules."""
        assert self.database
        if not self._load(self.database.read(0)):
            try:
                if not self._load(self.database.begin(0)):
                    self.database.commit([rows.row(1, rows.Header(rules=rules).model_dump())])
            finally:
                self.database.rollback()
            self._load(self.database.read(0))

    def close(self) -> None:
        """Drop the connection to the database, and refuse further use of it."""
        with self._lock:
            self._is_closed = True
            if self.database:
                self.database.close()

    def write(
        self, change: Callable[[], _T], rehearse: "Callable[[Journal], object] | None" = None
    ) -> _T:
        """Return the result of `change`, with all that it recorded as one commit.

        It is run again after each new call to `unlocked`, and must have no other effects.
        `rehearse` makes the same change on a copy, where many such calls need only one run.
        """
        if self.is_writing:
            return change()
        results: dict[Hashable, Any] = {}
        while True:
            try:
                with self._lock:
                    return self._attempt(change, results)
            except _Unlock as unlock:
                key, call = unlock.key, unlock.call
            results[key] = call()
            if rehearse and len(results) == _ATTEMPTS:
                self._rehearse(rehearse, results)

    def unlocked(self, key: Hashable, call: Callable[[], _T]) -> _T:
        """Return the result of a slow call that a change needs, made while no lock is held."""
        if not self.is_writing:
            return call()
        # A result is of no use after an erasure, whose words it may hold.
        key = (key, self.erasures, len(self.contents.world.log) - self._start)
        if key not in self._results:
            if not self._is_rehearsal:
                raise _Unlock(key, call)
            self._results[key] = call()
        result: _T = self._results[key]
        return result

    def attach(self, source: str, body: object, people: Iterable[str] = ()) -> None:
        """Keep a JSON value beside the events."""
        try:
            body = json.loads(encoded(body))
        except (TypeError, ValueError) as error:
            raise InputError(f"Only JSON can be stored: {error}.") from None
        names = tuple(map(str, people))

        def change() -> None:
            moment = len(self.contents.world.log)
            self.contents.attachments.append(Attachment(source, body, names, moment))

        self.write(change)

    def is_repeat(self, id: str, digest: str) -> bool:
        """Return whether a call was made before. If not, it counts as made with this commit."""
        if (id, digest) in self.contents.calls:
            return True
        self._calls.append((id, digest))
        return False

    def append(self, other: Contents, id: str) -> None:
        """Add another log after this one, unless it was added before under this id."""

        def change() -> None:
            if not self.is_repeat(id, ""):
                merging.append(self.contents, other)
                self._calls += sorted(other.calls)
                self._erased += sorted(other.erased)

        self.write(change)

    def rewrite(self, rest: Callable[[Contents], Contents]) -> None:
        """Write the log anew as what `rest` leaves of it. Call `scrub` next."""
        with self._lock:
            if not self.database:
                self._swap(rest(self.contents), self.erasures + 1)
            else:
                self._replace(self.database, rest)

    def scrub(self) -> None:
        """Clear what was erased out of the indexes and the database's files, trying each."""
        failures = []
        places: list[Callable[[], None]] = [partial(one, self.key) for one in list(self.indexes)]
        for clear in (*places, self._scrub_database):
            try:
                clear()
            except StorageError as error:
                failures.append(error)
        if failures:
            raise StorageError(
                f"The words are out of the log, and traces may remain: erase again. {failures[0]}"
            ) from failures[0]

    def _scrub_database(self) -> None:
        with self._lock:
            if self.database:
                self.database.scrub()

    def _replace(self, database: Database, rest: Callable[[Contents], Contents]) -> None:
        try:
            self._catch_up(database.begin)
            contents, erasures = rest(self.contents), self.erasures + 1
            header = rows.Header(rules=contents.world.rules, key=self.key, erasures=erasures)
            # The numbers go on, so every other process finds that its last row is gone.
            new = list(rows.all_rows(header, contents, self._last.number + 1))
            database.commit(new, replace=True)
        finally:
            database.rollback()
        self._swap(contents, erasures)
        self._last = new[-1]._replace(body="")

    def _rehearse(
        self, change: "Callable[[Journal], object]", results: dict[Hashable, Any]
    ) -> None:
        with self:
            copy = Journal(self.contents.copy())
            copy.erasures, copy._is_rehearsal = self.erasures, True
        copy._attempt(lambda: change(copy), results)

    def _attempt(self, change: Callable[[], _T], results: dict[Hashable, Any]) -> _T:
        self._depth += 1
        try:
            if self.database:
                self._catch_up(self.database.begin)
            contents, attached = self.contents, len(self.contents.attachments)
            self._start, self._results = len(contents.world.log), results
            self._calls, self._erased = [], []
            self._writer = threading.get_ident()
            try:
                result = change()
                if self.database:
                    self._commit(self.database, attached)
            except BaseException:
                contents.world.truncate(self._start)
                del contents.attachments[attached:]
                raise
            contents.calls.update(self._calls)
            contents.erased.update(self._erased)
            return result
        finally:
            self._writer, self._results = None, {}
            self._depth -= 1
            if self.database:
                self.database.rollback()

    def _commit(self, database: Database, attached: int) -> None:
        log, part = self.contents.world.log, Part()
        if len(log) > self._start:
            part["events"] = [records.dump(event, log) for event in log[self._start :]]
        if len(self.contents.attachments) > attached:
            part["attachments"] = self.contents.attachments[attached:]
        if part and self._calls:
            part["calls"] = self._calls
        if self._erased:
            part["erased"] = self._erased
        if part:
            row = rows.row(self._last.number + 1, part)
            database.commit([row])
            self._last, self._stored = Row(row.number, row.checksum, ""), len(log)

    def _catch_up(self, fetch: Callable[[int], list[Row]]) -> None:
        assert self.database
        if self._is_closed:
            raise StorageError("This tracker is closed. Open its database again.")
        if len(self.contents.world.log) != self._stored:
            self.contents.world.truncate(self._stored)
            raise InputError("Events were put straight into `world`, and are not stored.")
        last, *new = fetch(self._last.number) or [_NO_ROW]
        if last != self._last:
            if not self._load(self.database.read(0)):
                raise StorageError(f"{self.database.title} is damaged: the log's rows are gone.")
            for erase in list(self.indexes):
                try:
                    erase(self.key)
                except TomError as error:
                    _logger.warning("Another process erased what recall may still hold. %s", error)
            return
        for row in new:
            self._last = self._add(self.contents, self._last, row)
            self._stored = len(self.contents.world.log)

    def _load(self, found: list[Row]) -> bool:
        """Read the whole log, and return whether there is one."""
        assert self.database
        if not found:
            return False
        last, *rest = found
        header = rows.header_of(last, self.database.title)
        contents = Contents(World(header.rules, describe))
        for row in rest:
            last = self._add(contents, last, row)
        # A database that was restored from a backup has other contents, and no more erasures.
        self._swap(contents, max(header.erasures, self.erasures + (self._last is not _NO_ROW)))
        self.key, self._last = header.key, last._replace(body="")
        return True

    def _add(self, contents: Contents, last: Row, row: Row) -> Row:
        assert self.database
        part = rows.part_of(row, self.database.title)
        try:
            if row.number != last.number + 1:
                raise StorageError("the row before it is missing.")
            contents.add(part)
        except TomError as error:
            raise rows.damaged(row, self.database.title, error) from None
        return Row(row.number, row.checksum, "")

    def _swap(self, contents: Contents, erasures: int) -> None:
        old = self.contents.world.log
        for log in (old, *(copy.log for copy in old.copies)):
            log.is_replaced = True
        self.contents, self.erasures, self._stored = contents, erasures, len(contents.world.log)
        clear_text_caches()
        for callback in self.on_erase:
            callback()


_forking = threading.RLock()
_connected: WeakSet[Journal] = WeakSet()
_paused: list[Journal] = []


def _before_fork() -> None:
    """Drop every connection. One that two processes share would lose writes."""
    _forking.acquire()
    for journal in list(_connected):
        journal._lock.acquire()
        _paused.append(journal)
        if journal.database:
            journal.database.close()


def _after_fork() -> None:
    while _paused:
        _paused.pop()._lock.release()
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
