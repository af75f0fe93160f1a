"""A graph's state as the nodes use it: read up to date, and written back as an update."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress, takewhile
from operator import attrgetter
from typing import Any, Self

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig

from tomplugin.agents import cache, wiring
from tomplugin.agents.entries import digest, parse
from tomplugin.agents.intake import Intake
from tomplugin.agents.labels import STAMP, marked
from tomplugin.agents.ledger import Ledger
from tomplugin.agents.settings import Settings
from tomplugin.agents.state import LOG, record_of


class Conversation:
    """The messages and the log that one run of one node was given, and what it adds to them."""

    def __init__(
        self,
        messages: list[BaseMessage],
        log: list[str],
        settings: Settings,
        thread: str | None = None,
        reducer: wiring.Reducer = "merge",
    ) -> None:
        self._has_ids = all(map(attrgetter("id"), messages))
        self.messages = messages if self._has_ids else _identified(messages)
        self.settings = settings
        self._log = self._lines = log
        self._thread, self._reducer = thread, reducer
        self._stamped: dict[str | None, BaseMessage] = {}
        self._was_read = False
        first = parse(log[0]) if log else None
        self._root = (first and first.message) or (self.messages[0].id if messages else "") or ""

    @classmethod
    def of(cls, state: object, settings: Settings) -> Self:
        """Take a state that the host holds."""
        return cls(*record_of(state), settings)

    @classmethod
    def in_graph(cls, state: object, config: RunnableConfig, settings: Settings) -> Self:
        """Take the state that a node was given, with the settings of the graph's other nodes."""
        messages, log = record_of(state)
        channels = wiring.channels_of(config)
        thread = config.get("configurable", {}).get("thread_id")
        return cls(
            messages,
            log or wiring.log_in(channels),
            wiring.settings_in(channels, settings),
            None if thread is None else str(thread),
            wiring.reducer_in(channels),
        )

    @classmethod
    def recorded(cls, messages: list[BaseMessage], log: list[str], thread: str | None) -> Self:
        """Take only what some node has already read."""
        conversation = cls(messages, log or _leading_stamps(messages), Settings(), thread)
        conversation._was_read = True
        return conversation

    @property
    def id(self) -> str:
        """The thread's id, or else the id of the conversation's first message."""
        return self._root if self._thread is None else self._thread

    @contextmanager
    def open(self) -> Iterator[cache.Folded]:
        """Hold the conversation, with every message read. Entries added in the block are kept."""
        folded = cache.folded(self._thread, self._root)
        with folded.lock:
            ledger = folded.ledger
            if self._was_read:
                ledger.seek(self._lines)
            else:
                self._read(folded)
            yield folded
            self._lines = ledger.lines.copy()

    def read(self) -> Self:
        """Read every message."""
        with self.open():
            return self

    def update(
        self, said: Sequence[BaseMessage] = (), *, stamps: bool = True
    ) -> dict[str, Any] | None:
        """Return the write that adds the new lines and `said` to the state, and stamps messages."""
        restamp = self._stamped if stamps else {}
        messages = list(said)
        if restamp or (said and self._reducer == "replace"):
            whole = self._reducer == "replace"
            kept = [restamp.get(m.id, m) for m in self.messages] if whole else restamp.values()
            messages = [*kept, *said]
        update: dict[str, Any] = {"messages": messages} if messages else {}
        if added := self._lines[len(self._log) :]:
            update[LOG] = added
        return update or None

    def _read(self, folded: cache.Folded) -> None:
        ledger, last = folded.ledger, folded.reading
        known = self._log or _leading_stamps(self.messages)
        if (
            last is not None
            and len(last.lines) > len(known)
            and last.settings is self.settings
            and last.log == self._log
            and last.messages == self.messages[: len(last.messages)]
        ):
            ledger.seek(last.lines)
        else:
            ledger.seek(known)
        Intake(folded, self.settings).read(self.messages)
        self._lines, self._was_read = ledger.lines.copy(), True
        folded.reading = cache.Reading(list(self._log), self.messages, self.settings, self._lines)

        if self._reducer == "replace" or (self._has_ids and self._reducer != "append"):
            self._stamp(ledger, len(known))

    def _stamp(self, ledger: Ledger, known: int) -> None:
        """Stamp each message that has an entry beyond the first `known` lines."""
        new = takewhile(lambda placed: placed.number >= known, reversed(ledger.placed))
        # Where the state shows the log, only the setup has to travel with the messages.
        ids = {p.entry.message for p in new if self._reducer != "compact" or p.entry.setup}
        wanted = map(ids.__contains__, map(attrgetter("id"), self.messages)) if ids else ()
        for message in compress(self.messages, wanted):
            lines = [placed.line for placed in ledger.carried[message.id or ""]]
            if lines != message.additional_kwargs.get(STAMP):
                self._stamped[message.id] = marked(message, stamp=lines)


def _identified(messages: list[BaseMessage]) -> list[BaseMessage]:
    """Give an id, the same on every reading, to each message that its reducer left without."""
    return [
        message if message.id else message.model_copy(update={"id": f"{number}-{digest(message)}"})
        for number, message in enumerate(messages)
    ]


def _leading_stamps(messages: list[BaseMessage]) -> list[str]:
    """Return the lines that the first messages carry, as far as each carries only its own."""
    lines: list[str] = []
    for message in messages:
        stamp = message.additional_kwargs.get(STAMP)
        mark = f',"message":"{message.id}"'
        if type(stamp) is not list or not stamp:
            break
        for line in stamp:
            if type(line) is not str or mark not in line:
                return lines
        lines += stamp
    return lines
