"""An agent's seat in a conversation, and the opening and closing of each of its turns."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeVar
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage

from tomplugin.agents import addressing
from tomplugin.agents.cache import Folded
from tomplugin.agents.calls import spoken
from tomplugin.agents.conversation import Conversation
from tomplugin.agents.entries import Work, dump_message
from tomplugin.agents.intake import Intake
from tomplugin.agents.items import Item, assemble
from tomplugin.agents.labels import GIVEN, Label, marked, was_given
from tomplugin.agents.messages import Names, name, names
from tomplugin.agents.sight import Sight
from tomplugin.agents.turn import Recall, Turn
from tomplugin.beliefs.actions import Action, Enter, Leave
from tomplugin.beliefs.names import fold, unknown
from tomplugin.prompting import prompt

_Message = TypeVar("_Message", bound=BaseMessage)


@dataclass(frozen=True)
class Seat:
    """Who an agent is, what it may be given, and whom it speaks to."""

    participant: str
    shared: bool
    to: tuple[str, ...] | Literal["present"] | None
    recall: Recall | None

    @classmethod
    def of(cls, participant: str, shared: bool, to: Names | None, recall: Recall | None) -> Self:
        """Check a node's arguments."""
        participant = name(participant)
        if to == "present":
            return cls(participant, shared, "present", recall)
        return cls(participant, shared, None if to is None else names(to), recall)

    def open(self, conversation: Conversation) -> "Opening":
        """Begin a turn."""
        with conversation.open() as folded:
            return Opening(self, conversation, folded)


class Opening:
    """A turn that has begun. It holds all that it needs, so the model is called under no lock."""

    def __init__(self, seat: Seat, conversation: Conversation, folded: Folded) -> None:
        ledger = folded.ledger
        self.conversation, self._seat = conversation, seat
        agent = self._agent = ledger.world.log.people[fold(seat.participant)]
        sight = folded.sight(agent)
        self.has_news = addressing.unanswered(sight, ledger) is not None
        self._address = self._address_in(folded, sight)
        hearers = self._address.hearers
        self.perceivers = sorted(self._address.audience(ledger.world, agent).perceivers)
        if seat.shared:
            sight = folded.sight(agent, frozenset(hearers))
        self.turn = Turn(agent, hearers, seat.shared, conversation.id, sight.view)
        self.statement = None if sight.summary.is_plain else self._statement(sight)
        self._items, self._summary = sight.items.copy(), sight.summary
        self._systems = set(sight.systems)
        self._last = ledger.placed[-1].entry.id

    @property
    def mark(self) -> str:
        """What has to be kept of the turn while it is paused."""
        return json.dumps([self._last, self.turn.hearers])

    def resumed(self, mark: str) -> "Opening":
        """Return this turn as it began. Messages that came meanwhile cannot widen its audience."""
        last, hearers = json.loads(mark)
        opening = self
        if tuple(hearers) != self.turn.hearers:
            opening = replace(self._seat, to=tuple(hearers)).open(self.conversation)
        opening._last, opening.has_news = last, True
        return opening

    def prompt(self) -> list[BaseMessage]:
        """Return what the agent is given."""
        items = self._items
        if self._systems and (removed := self._systems.difference(self.conversation.ids)):
            items = [i for i in items if i.entry.kind != "system" or i.entry.source not in removed]
        regular = self._summary.is_regular and self._seat.recall is None
        return assemble(self._recalled(items), self.statement, regular)

    def private(self, message: _Message) -> _Message:
        """Return a message labelled as this turn's tool traffic."""
        label = Label(kind="private", target=self._agent, to=self._work().hearers)
        return marked(message, label=label, stamp=[])

    def close(
        self, reply: AIMessage | None, traffic: Sequence[BaseMessage], actions: Sequence[Action]
    ) -> list[BaseMessage]:
        """End the turn in the log, all or nothing, and return the messages for the record."""
        if reply is None and _awaits_tools(traffic):
            # The graph's own tool node answers these calls, and then the turn goes on.
            return [self.private(message) for message in traffic]
        if reply is not None and not _has_words(reply):
            reply = None
        work = self._work().model_copy(
            update={"answered": self._last, "traffic": tuple(map(dump_message, traffic))}
        )
        # What is done before moving comes before the reply, which those left behind then hear.
        moves = (n for n, action in enumerate(actions) if isinstance(action, Enter | Leave))
        before = next(moves, len(actions))
        with self.conversation.open() as folded:
            ledger, intake = folded.ledger, Intake(folded, self.conversation.settings)
            id = reply and reply.id
            if not reply or not id or was_given(reply) or not folded.claim(id, self._agent):
                id = str(uuid4())
            carrier = id if reply else None
            for number, action in enumerate(actions[:before]):
                intake.act(action, f"{id}/{number}", carrier, self._work())
            if reply is None:
                ledger.add(id, "private", work=work)
            else:
                reply = reply.model_copy(update={"id": id, "name": self._agent})
                intake.speak(reply, self._address, work)
            for number, action in enumerate(actions[before:], before):
                intake.act(action, f"{id}/{number}", carrier, self._work())
            stamp = [placed.line for placed in ledger.carried.get(id, ())]
        return [marked(reply, label=Label(to=self.turn.hearers), stamp=stamp)] if reply else []

    def _work(self) -> Work:
        return Work(agent=self._agent, hearers=self.turn.hearers if self._seat.shared else None)

    def _address_in(self, folded: Folded, sight: Sight) -> addressing.Address:
        world, to = folded.ledger.world, self._seat.to
        if to is None:
            return addressing.reply_address(sight, folded.ledger)
        if to == "present":
            return addressing.everyone_present(world, self._agent)
        for person in to:
            if fold(person) not in world.log.people:
                raise unknown(person, sight.view.people())
        return addressing.named((world.log.people[fold(person)] for person in to), self._agent)

    def _statement(self, sight: Sight) -> SystemMessage:
        hearers = ", ".join(self._address.hearers) or "nobody"
        text = prompt("gate_statement", participant=self._agent, hearers=hearers)
        if lines := sight.statement.lines(sight.view):
            text += "\n\n" + prompt("gate_beliefs", beliefs="\n".join(lines))
        return SystemMessage(text, id=f"{GIVEN}statement")

    def _recalled(self, items: list[Item]) -> list[Item]:
        if self._seat.recall is None:
            return items
        percepts = [item.percept for item in items if item.percept]
        chosen = {percept.event for percept in self._seat.recall(self.turn, percepts)}
        kept, keeping = [], True
        for item in reversed(items):
            # Tool traffic goes with the line after it, which is the reply that it led to.
            keeping = item.percept.event in chosen if item.percept else keeping
            if keeping or item.entry.kind == "system":
                kept.append(item)
        return kept[::-1]


def _awaits_tools(traffic: Sequence[BaseMessage]) -> bool:
    return bool(traffic and getattr(traffic[-1], "tool_calls", None))


def _has_words(reply: AIMessage) -> bool:
    content = spoken(reply)
    return bool(content.strip() if isinstance(content, str) else content)
