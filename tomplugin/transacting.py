"""Makes each call of a recorder one transaction, on a log that threads and processes share."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from contextlib import AbstractContextManager
from copy import copy
from datetime import datetime
from functools import wraps
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError, UnknownNameError
from tomplugin.reading.deferred import DeferredReader
from tomplugin.reading.reader import Reader, Reading
from tomplugin.recording import Facts, Recorder
from tomplugin.storage.contents import Attachment, Contents
from tomplugin.storage.journal import Journal

_T = TypeVar("_T")
_Method = TypeVar("_Method", bound=Callable[..., Any])
_logger = logging.getLogger("tomplugin")


def _atomic(method: _Method) -> _Method:
    """Return a recorder's method as one commit."""

    @wraps(method)
    def call(self: "SharedRecorder", /, *arguments: Any, **options: Any) -> Any:
        return self._transact(lambda recorder: method(recorder, *arguments, **options))

    return cast(_Method, call)


def _once(
    method: _Method, repeated: Callable[[str], object] = str, *, may_return: bool = False
) -> _Method:
    """As `_atomic`, for a method that takes an `id` and may read text.

    It does nothing for an erased id, or, in a database, if the same call was made before.
    `repeated` gives what it then returns. With `may_return`, a call can bring back an old version.
    """

    @wraps(method)
    def call(self: "SharedRecorder", /, *arguments: Any, **options: Any) -> Any:
        id, is_outermost = options.get("id"), not self._journal.is_writing
        if is_outermost:  # An iterator would be empty on a second attempt.
            arguments = tuple(map(_settled, arguments))
            options = {key: _settled(value) for key, value in options.items()}

        def change(recorder: "SharedRecorder") -> Any:
            journal = recorder._journal
            if isinstance(id, str) and id:
                if id in journal.contents.erased:
                    _logger.warning("The id %r was erased, and is not recorded again.", id)
                    return repeated(id)
                is_checked = is_outermost and journal.database and not may_return
                if is_checked and journal.is_repeat(id, _digest(arguments, options)):
                    return repeated(id)
            return method(recorder, *arguments, **options)

        return self._transact(change)

    return cast(_Method, call)


def _settled(value: object) -> object:
    if isinstance(value, str | None):
        return value
    if isinstance(value, Set):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, Iterator | tuple) else value


def _digest(arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    return blake2b(ascii((arguments, sorted(options.items()))).encode(), digest_size=8).hexdigest()


class SharedRecorder(Recorder):
    """A recorder whose world is in a `Journal`. Its private methods are what agents write by."""

    _journal: Journal

    say = _once(Recorder.say)
    brief = _once(Recorder.brief, may_return=True)  # or a list of readers could not shrink back
    record = _once(Recorder.record)
    _read = _once(Recorder.read, lambda id: Reading())
    enter = _atomic(Recorder.enter)
    leave = _atomic(Recorder.leave)
    change = _atomic(Recorder.change)
    join = _atomic(Recorder.join)
    quit = _atomic(Recorder.quit)
    publish = _atomic(Recorder.publish)
    grant = _atomic(Recorder.grant)
    revoke = _atomic(Recorder.revoke)
    trust = _atomic(Recorder.trust)
    mute = _atomic(Recorder.mute)
    retract = _atomic(Recorder.retract)

    @property
    def world(self) -> World:
        """The log, and the scene that it leads to, as of the last call."""
        return self._journal.contents.world

    @world.setter
    def world(self, world: World) -> None:
        if hasattr(self, "_journal") and self._journal.database:
            raise InputError("A stored tracker's world cannot be replaced. Import into it.")
        self._journal = Journal(Contents(world))

    @property
    def reader(self) -> Reader:
        """What turns text into actions."""
        if self._journal.is_writing:
            return cast(Reader, DeferredReader(self._own_reader, self._unlocked))
        return self._own_reader()

    @property
    def now(self) -> int:
        """This moment, to pass to `view(at=...)` later."""
        with self._journal:
            return len(self.world.log)

    def read(
        self, text: str | Path, *, id: str | None = None, infer_presence: bool = True
    ) -> Reading:
        if isinstance(text, Path):  # A repeat is known by the text, and not by the path.
            from tomplugin.reading.formats import read_text

            text = read_text(text)
        return self._read(text, id=id, infer_presence=infer_presence)

    def view(self, *chain: str, at: int | str | datetime | None = None) -> View:
        with self._journal:
            return super().view(*chain, at=at)

    def edit(self, id: str, text: str, *, facts: Facts | None = None, secret: bool = False) -> str:
        stated = cast(Facts | None, _settled(facts))

        def change(recorder: SharedRecorder) -> str:
            if recorder._id(id) in recorder._erased:
                raise UnknownNameError(f"{id!r} was erased.")
            return Recorder.edit(recorder, id, text, facts=stated, secret=secret)

        return self._transact(change)

    def _transact(self, change: "Callable[[SharedRecorder], _T]") -> _T:
        """Do as `_write`, for a change that can be made on any recorder."""

        def rehearse(journal: Journal) -> None:
            twin = copy(self)
            twin._journal = journal
            change(twin)

        return self._journal.write(lambda: change(self), rehearse)

    def _own_reader(self) -> Reader:
        return super().reader

    def _current(self) -> AbstractContextManager[None]:
        """Return a block in which the log is up to date and stands still. Run no model in it."""
        return self._journal

    def _write(self, change: Callable[[], _T]) -> _T:
        """Return the result of `change`, with all that it records and attaches as one commit.

        It is run again after each reading, which is made with no lock held.
        """
        return self._journal.write(change)

    def _unlocked(self, key: Hashable, call: Callable[[], _T]) -> _T:
        """Return the result of a slow call inside `_write`, made with no lock held."""
        return self._journal.unlocked(key, call)

    def _attach(self, source: str, body: object, people: Iterable[str] = ()) -> None:
        """Keep a JSON value beside the events, until its source or one of its people is erased."""
        self._journal.attach(source, body, people)

    def _on_erase(self, callback: Callable[[], None]) -> None:
        """Have `callback` called whenever this process learns of an erasure."""
        self._journal.on_erase.append(callback)

    @property
    def _attachments(self) -> list[Attachment]:
        """What was attached, in order. It only grows, until `_erasures` changes."""
        return self._journal.contents.attachments

    @property
    def _erasures(self) -> int:
        """A number that changes whenever the log is written anew."""
        return self._journal.erasures

    @property
    def _erased(self) -> set[str]:
        """The ids that were erased."""
        return self._journal.contents.erased

    @property
    def _key(self) -> str:
        """What tells this log from every other, and is the same in every process."""
        return self._journal.key
