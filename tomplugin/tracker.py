"""The front door: reads what happens, keeps the beliefs, and answers questions about them."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, Self

from tomplugin import storage
from tomplugin.beliefs import comparing
from tomplugin.beliefs.actions import Enter
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import unknown, unnumbered
from tomplugin.beliefs.people import looked_up, newcomers
from tomplugin.beliefs.rules import Rules, resolve
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError, UnknownNameError
from tomplugin.narration import describe
from tomplugin.reading.reader import Reader
from tomplugin.recording import People, _people
from tomplugin.storage import database, erasing, lines
from tomplugin.storage.contents import Contents
from tomplugin.storage.journal import Journal
from tomplugin.transacting import SharedRecorder
from tomplugin.validation import validated

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from tomplugin.agents import ChromaRecall
    from tomplugin.answering import Answer

_logger = logging.getLogger("tomplugin")


class Tracker(SharedRecorder):
    """Follows a story or conversation, and keeps what each participant believes.

    >>> tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    >>> _ = tracker.say("Ana", "The code is 4412.", to=["Ben"])
    >>> tracker.view("Ben").text(), tracker.view("Cleo").text()
    ('Ana: The code is 4412.', '')

    Calls that record something are all or nothing. All but `read` and `retract` return an id
    for `edit`, `retract` and `view(at=...)`. Threads can share one tracker and its views.
    """

    @classmethod
    def open(
        cls,
        where: str | os.PathLike[str],
        participants: People = (),
        *,
        name: str = database.DEFAULT,
        rules: Rules | str | None = None,
        reader: Reader | None = None,
        model: "BaseChatModel | str | None" = None,
        wait: float = database.WAIT,
        create: bool = True,
    ) -> Self:
        """Open or create the log called `name` in a SQLite file, or in Postgres by URL.

        Each call that records is durable when it returns, and does nothing if it was made before
        with the same id. Any number of processes may hold the log open, and each call sees what
        the others wrote. `participants` who are new to the log are present from now on. A log
        keeps the `rules` that it was created with. A writer waits `wait` seconds for its turn.
        """
        tracker = cls(rules or "default", reader=reader, model=model)
        home = database.connect(where, name, wait, create)
        tracker._journal = journal = Journal(tracker._journal.contents, home)
        try:
            if not create and name not in (names := home.names()):
                known = f" It has: {', '.join(names[:8])}." if names else ""
                raise UnknownNameError(f"{home.title} has no log called {name!r}.{known}")
            journal.open(tracker.world.rules)
            if rules and resolve(rules) != tracker.world.rules:
                raise InputError("This log was created under other rules, and keeps them.")
            tracker._welcome(_people(participants))
        except BaseException:
            journal.close()
            raise
        return tracker

    def close(self) -> None:
        """Close the database, if there is one. Everything recorded is already saved."""
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(self, question: str, choices: Sequence[str] | None = None) -> "Answer":
        """Answer a question about reality or anyone's beliefs, with the evidence."""
        from tomplugin.answering import answer

        return answer(question, self.view(), choices=choices, model=self._model)

    def differences(self, first: str, second: str) -> list[comparing.Difference]:
        """Return where two people's beliefs differ."""
        with self._current():
            views = self.view(first), self.view(second)
        return comparing.differences(*views)

    def false_beliefs(self) -> list[comparing.FalseBelief]:
        """Return who believes something that is known not to be so."""
        return comparing.false_beliefs(self.view())

    def copy(self) -> Self:
        """Return an independent copy of this tracker, in memory."""
        tracker = type(self)(reader=self._reader, model=self._model)
        with self._current():
            tracker._journal = Journal(self._journal.contents.copy())
        return tracker

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the log as JSON Lines, atomically. It holds every whisper: guard it."""
        home = self._journal.database
        if home and home.is_at(path):
            raise InputError(f"{path} is this tracker's database. Save to another file.")
        with self._current():
            storage.save(self._journal.contents, path)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        reader: Reader | None = None,
        model: "BaseChatModel | str | None" = None,
    ) -> Self:
        """Open a saved log, with the rules that it was saved under."""
        tracker = cls(reader=reader, model=model)
        tracker._journal = Journal(storage.load(path))
        return tracker

    @staticmethod
    def from_state(state: Mapping[str, Any] | Any) -> "Tracker":
        """Return a copy of the beliefs in a LangGraph state, or in a snapshot of one."""
        from tomplugin.agents._conversation import Conversation

        tracker = Tracker()
        tracker.world = Conversation.of(state).world()
        return tracker

    def import_from(
        self,
        source: "Tracker | str | os.PathLike[str] | Mapping[str, Any] | Any",
        *,
        infer_presence: bool = True,
    ) -> None:
        """Add a whole conversation to this log, all or nothing. A second import of it does nothing.

        `source` is a tracker, the path of a saved log, story or chat export, or a LangGraph
        thread's state or snapshot. Every event keeps its audience. Nobody who is away here comes
        back, and no channel that is here gains a member. An empty log under the default rules
        takes those of the source. `infer_presence` is as in `read`.
        """
        if isinstance(source, str | os.PathLike):
            from tomplugin.reading.formats import read_text

            text = read_text(file := os.fspath(source))
            if lines.has_header(text):
                other = storage.parse(text, file)
            else:
                # On its own, so that those who are present here do not come to have heard it.
                alone = Tracker(self.world.rules, reader=self._reader, model=self._model)
                id = _import_id([ascii(text).encode()])
                for warning in alone.read(text, id=id, infer_presence=infer_presence).warnings:
                    _logger.warning("%s", warning)
                other = alone._journal.contents
        elif isinstance(source, Tracker):
            other = source.copy()._journal.contents
        else:
            from tomplugin.agents._conversation import Conversation

            other = Conversation.of(source).contents()
        if not self.now and self.world.rules == Rules() != (rules := other.world.rules):
            self._journal.rewrite(
                lambda old: old if old.world.log else Contents(World(rules, describe))
            )
        self._journal.append(other, _import_id(lines.dump(other)))

    def erase(
        self,
        id: str | None = None,
        *,
        person: str | None = None,
        everything: bool = False,
        recall: "ChromaRecall | None" = None,
    ) -> None:
        """Erase for good a message or story by its id, or a person, or the whole log.

        Unlike `retract`, this leaves nothing for `at=`, in the database or in recall. Facts that
        later messages took from the erased words go too. Other processes drop their copies at
        their next call. Name the `recall` if no agent has used it on this tracker in this process.
        """
        if [id is not None, person is not None, everything is True].count(True) != 1:
            raise InputError("Erase one of an `id`, a `person=` or `everything=True`.")

        def rest(contents: Contents) -> Contents:
            if person is not None:
                return erasing.without_person(contents, _exactly(contents.world, person))
            if id is not None:
                return erasing.without_source(contents, id and self._id(id))
            return Contents(World(contents.world.rules, describe))

        if recall is not None:
            self._journal.indexes[recall.erase] = None
        try:
            self._journal.rewrite(rest)
        except UnknownNameError:
            self._journal.scrub()  # An earlier call may have erased it, and then failed.
            raise
        self._journal.scrub()

    def _welcome(self, people: tuple[str, ...]) -> None:
        """Make present those who are new to the log. Someone who left it stays away."""
        if not people:
            return
        validated(Enter, people=people)

        def enter() -> None:
            if new := tuple(newcomers(self.world.log, people)):
                place = None if self.world.scene.whereabouts else HERE
                self.record([Enter(people=new, place=place, text="")], people=new)

        if newcomers(self.world.log, people):
            self._write(enter)

    def __repr__(self) -> str:
        return f"<Tracker of {', '.join(self.view().people()) or 'nobody'}: {self.now} events>"

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()


def _exactly(world: World, person: str) -> str:
    """Return a person's handle. Erasing cannot be undone, so a look-alike name finds nobody."""
    handle = world.view().person(looked_up(world.log, person))
    if unnumbered(handle).lower() != unnumbered(person).strip().lower():
        raise unknown(person, [unnumbered(handle)])
    return handle


def _import_id(chunks: Iterable[bytes]) -> str:
    digest = blake2b(digest_size=8)
    for chunk in chunks:
        digest.update(chunk)
    return f"import-{digest.hexdigest()}"
