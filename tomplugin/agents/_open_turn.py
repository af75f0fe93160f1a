"""One turn of an agent: opening it makes the prompt, and closing it records the reply."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, Self, TypeVar
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from tomplugin.agents._conversation import Conversation
from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.content import dump_message, spoken, text_of
from tomplugin.agents._log.format import StateWrite, Work
from tomplugin.agents._log.labels import MessageLabel, marked, was_given
from tomplugin.agents._prompt import audience
from tomplugin.agents._prompt.frame import NOTES, STATEMENT, Frame
from tomplugin.agents._prompt.notes import room_for_notes
from tomplugin.agents._prompt.render import transcript
from tomplugin.agents._prompt.rewriting import revoked
from tomplugin.agents._prompt.summaries import NewSummary, summarised
from tomplugin.agents._prompt.viewer_cache import ViewerCache, viewer_cache
from tomplugin.agents.messages import Names, name, names
from tomplugin.agents.recall.index import erase_everywhere
from tomplugin.agents.turn import Recall, Turn
from tomplugin.beliefs import naming
from tomplugin.beliefs.actions import Action, Enter, Leave, Say
from tomplugin.beliefs.names import fold, unknown
from tomplugin.beliefs.people import looked_up
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.models.reasoning import is_unclosed
from tomplugin.prompting import prompt
from tomplugin.recording import Recorder

_logger = logging.getLogger("tomplugin")
_Message = TypeVar("_Message", bound=BaseMessage)


@dataclass(frozen=True)
class AgentSpec:
    """Who an agent is, what it may be given, and whom it speaks to."""

    participant: str
    shared: bool
    to: tuple[str, ...] | Literal["present"] | None
    recall: Recall | None
    beliefs: bool = True
    record_reply: Callable[[Turn, Recorder, Say, str], None] | None = None
    """Records a turn's reply under an id, in place of `Recorder.say`."""
    channel: str | None = None
    """Replies go there, whatever `to` says."""

    @classmethod
    def of(
        cls, participant: str, shared: bool, to: Names | None, recall: Recall | None, beliefs: bool
    ) -> Self:
        """Check a node's arguments."""
        return cls(name(participant), shared, None, recall, beliefs).speaking(to, None)

    def speaking(self, to: Names | None, channel: str | None) -> Self:
        """Return this agent with another audience for its replies."""
        hearers: Any = to if to is None or to == "present" else names(to)
        return replace(self, to=hearers, channel=None if channel is None else name(channel))

    def open(self, conversation: Conversation) -> "OpenTurn":
        """Begin a turn."""
        conversation.erase_with(erase_everywhere)  # A tool may search with a recall of its own.
        if erase := getattr(self.recall, "erase", None):
            conversation.erase_with(erase)
        with conversation.open() as cached:
            return OpenTurn(self, conversation, cached)


class OpenTurn:
    """A turn that has begun. It holds all that it needs, so the model is called under no lock."""

    def __init__(
        self, spec: AgentSpec, conversation: Conversation, cached: CachedConversation
    ) -> None:
        replay = cached.replay
        self.conversation, self._spec = conversation, spec
        agent = self._agent = replay.world.log.people[
            fold(looked_up(replay.world.log, spec.participant))
        ]
        seen = viewer_cache(cached, agent)
        cue = self._cue = conversation.cue(seen, replay)
        self.has_news, self._last = cue.is_new, cue.key
        self.is_muted = agent in replay.world.scene.muted
        self._own_view = seen.view
        self._began = (seen.view.lens.at, conversation.erasures)
        self._was_erased_in_pause = False
        self.is_withdrawn = False
        """Part of its prompt was revoked or erased while it was paused, so it cannot go on."""
        self.repeated = conversation.reply_to(cue.key, agent, replay)
        """The reply, if it has been said already and is missing from a rewound thread."""
        self._address = self._address_in(cached, seen)
        hearers = self._address.hearers
        self.perceivers = sorted(replay.world.audience_of(self._address.speech(agent)).perceivers)
        self._reach = self._address.reach(replay.world, agent)
        self._sharers = self._address.sharers(replay.world) if spec.shared else None
        if spec.shared or replay.world.log.renamed:
            seen = viewer_cache(cached, agent, self._sharers, named=True)
        named = tuple(sorted(naming.name_in(seen.view, one) for one in hearers))
        item = cue.message and seen.item_of(cue.message.event)
        message = item.percept if item else None
        self.turn = Turn(
            seen.view.chain[0], named, spec.shared, conversation.id, seen.view, message
        )
        self._is_plain = seen.speakers.is_plain and not (spec.shared and len(hearers) > 1)
        self._notes = None if self._is_plain else self._notes_on(seen)
        self._lines = seen.speakers.lines
        self._items, self._speakers = conversation.selection(seen, cue), seen.speakers

    @property
    def agent(self) -> str:
        """The agent, as the log names it."""
        return self._agent

    @property
    def hearers(self) -> tuple[str, ...]:
        """Whom the reply is for, as the log names them."""
        return self._address.hearers

    @property
    def is_public(self) -> bool:
        """Whether the reply is said aloud, before everyone whom the agent knows of."""
        if self._address.private or self._address.channel is not None:
            return False
        return {self._agent, *self.hearers}.issuperset(self._own_view.people())

    @property
    def request(self) -> Percept | None:
        """The message being answered, if all of the reply's hearers may know it."""
        message = self.turn.message
        return message if message and message.is_speech else None

    def all_heard(self, message: Percept, people: Sequence[str]) -> bool:
        """Return whether these people got a message, as far as the agent knows."""
        lens = self._own_view.lens
        # The percept's own event may have the view's names, and these people go by handles.
        audience = lens.shown(lens.log[message.event.moment])
        return audience is not None and set(map(fold, people)) <= set(map(fold, audience.open))

    @property
    def writes(self) -> list[StateWrite]:
        """What the agent has written to its state, in the turns that this one may draw on."""
        return list(self._speakers.writes)

    @property
    def mark(self) -> str:
        """What `resumed` needs after a pause, as JSON: the cue, the hearers and how it began."""
        return json.dumps([self._last, self._address.hearers, *self._began, self._lines])

    def resumed(self, mark: str) -> "OpenTurn":
        """Return this turn as it began. Messages that came meanwhile cannot widen its audience."""
        last, hearers, *began = json.loads(mark)
        opened = self
        if tuple(hearers) != self._address.hearers:
            opened = replace(self._spec, to=tuple(hearers), channel=None).open(self.conversation)
        opened._last, opened.has_news = last, True
        if began:  # A turn that the first version paused has none.
            at, erasures, opened._lines = began
            opened._began = (at, erasures)
            opened._was_erased_in_pause = erasures != self.conversation.erasures
            opened.is_withdrawn = opened._has_lost_lines()
        return opened

    def _has_lost_lines(self) -> bool:
        """Return whether a line that the turn began with has been revoked or erased since."""
        lens, at = self.turn.view.lens, self._began[0]
        if self._sharers and any(revoked(self._own_view.lens.log, self._agent, self._sharers, at)):
            return True
        return self._was_erased_in_pause and len(View(lens._replace(at=at)).events()) < self._lines

    def prompt(self) -> list[BaseMessage]:
        """Return what the agent is given."""
        systems = [item.attributed[0] for item in self._items.systems]
        if self._notes is not None:
            statement = prompt("gate_statement", participant=self.turn.participant)
            systems.append(SystemMessage(statement, id=STATEMENT))
        shortened = summarised(self._transcript, self._speakers.summaries)
        return Frame(systems, self._notes).around(shortened)

    @cached_property
    def _transcript(self) -> list[BaseMessage]:
        items, recall = self._items, self._spec.recall
        shown = items.chosen(recall(self.turn, items.percepts())) if recall else items.every()
        regular = self._speakers.is_regular and recall is None and len(items.tail) <= 1
        return transcript(shown, self._is_plain, regular)

    def private(self, message: _Message) -> _Message:
        """Return a message labelled as this turn's tool traffic."""
        label = MessageLabel(kind="private", target=self._agent, to=self._work().hearers)
        return marked(message, label, [])

    def close(
        self,
        reply: AIMessage | None,
        traffic: Sequence[BaseMessage],
        actions: Sequence[Action],
        summary: NewSummary | None = None,
        **kept: object,
    ) -> list[BaseMessage]:
        """End the turn in the log, all or nothing, and return the messages for the record.

        `kept` holds other fields of the turn's `Work`.
        """
        if reply is None and traffic and getattr(traffic[-1], "tool_calls", None):
            # The graph's own tool node answers these calls, and then the turn goes on.
            return [self.private(message) for message in traffic]
        if reply is not None and is_unclosed(str(reply.text)):
            _logger.warning("%s never closed a <think>, so all after it is withheld.", self._agent)
        if reply is not None and not text_of(spoken(reply)).strip():
            reply = None
        work = self._work().model_copy(
            update={"answered": self._last, "traffic": tuple(map(dump_message, traffic)), **kept}
        )
        actions = [naming.with_handles(self.turn.view, action) for action in actions]
        if summary is not None:
            work = work.model_copy(update={"summary": summary.of(self._transcript)})
        return self.conversation.write(partial(self._record, reply, work, actions))

    def _record(
        self,
        reply: AIMessage | None,
        work: Work,
        actions: Sequence[Action],
        cached: CachedConversation,
    ) -> list[BaseMessage]:
        replay, recorder = cached.replay, self.conversation.recorder(cached)
        if earlier := self.conversation.reply_to(self._last, self._agent, replay):
            return [earlier]
        if self._has_lost_its_request(replay.world):
            _logger.warning("%s's turn is dropped: what it answers was erased.", self._agent)
            return []
        work = self._still_allowed(work, replay.world)
        if self._agent in replay.world.scene.muted:
            _logger.warning("%s is muted, so its reply and actions are withheld.", self._agent)
            reply, actions = None, ()
        # Other threads go on while a model runs, and may have let someone in.
        address = self._address.narrowed(replay.world, self._agent, self._reach)
        # What is done before moving comes before the reply, which those left behind then hear.
        moves = (n for n, action in enumerate(actions) if isinstance(action, Enter | Leave))
        before = next(moves, len(actions))
        id = reply and reply.id
        if not reply or not id or was_given(reply) or not cached.claim(id, self._agent):
            id = str(uuid4())
        carrier = id if reply else None
        for number, action in enumerate(actions[:before]):
            recorder.act(action, f"{id}/{number}", carrier, self._work())
        if reply is None:
            replay.add(id, "private", work=work)
        else:
            reply = reply.model_copy(update={"id": id, "name": self._agent})
            own = self._spec.record_reply
            recorder.speak(reply, self._speech(address), work, own and partial(own, self.turn))
        for number, action in enumerate(actions[before:], before):
            recorder.act(action, f"{id}/{number}", carrier, self._work())
        return [marked(reply, MessageLabel(to=address.hearers), replay.stamp(id))] if reply else []

    def _has_lost_its_request(self, world: World) -> bool:
        """Return whether the turn's message, or one of its people, was erased while it ran."""
        if not self._own_view.lens.log.is_replaced:
            return False
        log, message = world.log, self._cue.message
        if not all(fold(one) in log.people for one in (self._agent, *self.hearers)):
            return True
        return message is not None and not any(
            event.text for event in log.sources.get(message.event.source, ())
        )

    def _still_allowed(self, work: Work, world: World) -> Work:
        """Return a turn's work, less what may quote words that were withdrawn while it ran."""
        if (work.traffic or work.summary or work.writes) and self._had_erased_words(world):
            _logger.warning("%s's tool traffic is dropped: it may quote erased words.", self._agent)
            return work.model_copy(update={"traffic": (), "summary": None, "writes": ()})
        if self._sharers and any(revoked(world.log, self._agent, self._sharers, self._began[0])):
            return work.model_copy(update={"hearers": None})
        return work

    def _had_erased_words(self, world: World) -> bool:
        """Return whether the turn's view may have held what has since been erased."""
        then = self._own_view.shared_with(self._sharers or ()).lens
        if self._was_erased_in_pause or not then.log.is_replaced:
            return self._was_erased_in_pause
        texts = {event.moment: event.text for event in world.log}
        return any(one.text != texts.get(one.moment) for one in then.forward(then.log.story))

    def _speech(self, address: audience.Address) -> Say:
        """Return the reply's action. It stays in the reply thread of what it answers."""
        speech, message = address.speech(self._agent), self._cue.message
        parent = message and message.event.speech and message.event.speech.reply_to
        return speech.model_copy(update={"reply_to": parent or None})

    def _work(self) -> Work:
        hearers = None if self._sharers is None else tuple(sorted(self._sharers))
        return Work(agent=self._agent, hearers=hearers)

    def _address_in(self, cached: CachedConversation, seen: ViewerCache) -> audience.Address:
        world, to = cached.replay.world, self._spec.to
        if self._spec.channel is not None:
            return audience.in_channel(world, self._agent, self._spec.channel)
        if to is None:
            return audience.reply_address(seen, world, self._cue.message)
        if to == "present":
            return audience.everyone_present(world, self._agent)
        to = tuple(looked_up(world.log, person) for person in to)
        for person in to:
            if fold(person) not in world.log.people:
                raise unknown(person, seen.view.people())
        return audience.named((world.log.people[fold(person)] for person in to), self._agent)

    def _notes_on(self, seen: ViewerCache) -> HumanMessage:
        hearers, found = ", ".join(self.turn.hearers) or "nobody", seen.speakers
        text = prompt("gate_hearers", participant=self.turn.participant, hearers=hearers)
        # Under `recall` the notes stand in for lines that are left out, and no cache would match.
        room = None if self._spec.recall else room_for_notes(found.lines, found.characters)
        topic = self.turn.message.text if self.turn.message else ""
        if self._spec.beliefs and (lines := seen.notes.lines(seen.view, topic, room)):
            text += "\n" + prompt("gate_beliefs", beliefs="\n".join(lines))
        return HumanMessage(text, id=NOTES)
