"""Reads messages into the replay: who said it, who got it, and what it claims."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from tomplugin import limits
from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.format import Work, digest, dump_message, parse, plain
from tomplugin.agents._log.labels import (
    HOST,
    MessageLabel,
    extras_of,
    label_of,
    stamp_of,
    was_given,
)
from tomplugin.agents._log.settings import Settings
from tomplugin.agents._prompt.audience import Address, last_hearers, reply_address
from tomplugin.agents._runner import is_summary, is_traffic, spoken
from tomplugin.beliefs.actions import Action, Attend, Enter, Leave, Say, Witnesses
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import checked, fold, same
from tomplugin.errors import InputError, StorageError
from tomplugin.tracker import Tracker

USER = "user"
ASSISTANT = "assistant"

_logger = logging.getLogger("tomplugin")


class MessageRecorder:
    """Adds to one conversation's replay, while its lock is held."""

    def __init__(self, cached: CachedConversation, settings: Settings) -> None:
        self._cached, self._replay, self._settings = cached, cached.replay, settings

    def read(self, messages: list[BaseMessage], ids: list[str | None]) -> None:
        """Record the messages that are new or edited, in order."""
        replay = self._replay
        unread = replay.unread(messages, ids)
        if any(message.id in replay.by_id for message in unread):
            # A reducer that only appends leaves both versions of an edited message in the list.
            last = {message.id: message for message in messages}
            unread = [m for m in unread if m is last[m.id] or m.id not in replay.by_id]
        for message in unread:
            with _blaming(message):
                self._adopt(message)
            if not replay.has_read(message):
                self._declare(message.id)
                with _blaming(message):
                    self._record(message, message.id or "")
        self._declare(None)

    def speak(self, message: BaseMessage, address: Address, work: Work) -> None:
        """Record an agent's reply."""
        tracker, id, content = self._tracker(), message.id or "", spoken(message)
        tracker.say(
            work.agent,
            _text(content),
            address.hearers if address.private else None,
            channel=address.channel,
            witnesses=Witnesses(without=address.without) if address.without else None,
            infer_presence=self._replay.setup.infer_presence,
            id=id,
        )
        if content != message.content:
            work = work.model_copy(update={"reply": dump_message(message)})
        fields = {"message": id, "digest": digest(message), **_content(content)}
        self._replay.add(id, "say", role="ai", work=work, **fields)

    def act(self, action: Action, id: str, message: str | None, work: Work) -> None:
        """Record something that an agent did by a tool."""
        self._act(self._tracker(), [action], id)
        self._replay.add(id, "act", message=message, work=work)

    def _tracker(self) -> Tracker:
        if self._replay.has_gap:
            raise StorageError(
                "Messages that changed who hears what were trimmed, and the log was not kept. Use "
                "a checkpointer, or pass the whole of a `BeliefState` to the next turn."
            )
        tracker = Tracker(reader=self._settings.reader)
        tracker.world = self._replay.world
        return tracker

    def _adopt(self, message: BaseMessage) -> None:
        """Take the lines that a message carries from an earlier reading of it."""
        stamp = [(line, parse(line)) for line in stamp_of(message)]
        own = [(line, entry) for line, entry in stamp if entry.message == message.id]
        if own and len(own) < len(stamp):
            raise InputError("Messages with different audiences were merged before the gate.")
        if message.id not in self._replay.by_id:
            for line, entry in own:
                if entry.id not in self._replay.by_id:
                    self._replay.append(line)

    def _declare(self, message: str | None) -> None:
        """Record what the graph's nodes declare, if the log does not hold it yet."""
        old, declared = self._replay.setup, self._settings.setup
        if (setup := old.plus(declared)) == old:
            return
        tracker = self._tracker()
        id = f"setup-{len(self._replay.lines)}-"
        id += blake2b(setup.model_dump_json().encode(), digest_size=6).hexdigest()
        scene = tracker.world.scene
        placed = set(map(fold, (*scene.whereabouts, *scene.last_place)))
        present = setup.participants or setup.agents
        if people := tuple(one for one in present if fold(one) not in placed):
            place = None if scene.whereabouts else HERE
            tracker.record([Enter(people=people, place=place, text="")], id=id)
        for absent in _introduce(tracker, setup.agents, id):
            _logger.warning(
                "%s is gated but is not among the participants, so hears nothing until entering, "
                "speaking or being addressed by name.",
                absent,
            )
        self._replay.add(id, "setup", message=message, setup=setup)

    def _record(self, message: BaseMessage, id: str) -> None:
        label = label_of(message)
        if was_given(message):
            raise InputError("An agent's prompt was written back to `messages`, with no audience.")
        if id in self._replay.by_id:
            self._edit(message, id, label)
        elif is_traffic(message) or (label and label.kind == "private"):
            work = self._owner(message, label)
            self._replay.add(id, "private", work=work, **_marks(message))
        elif label is None:
            self._unlabelled(message, id)
        elif label.kind == "say":
            self._say(message, id, label)
        else:
            self._host(message, id, label)

    def _unlabelled(self, message: BaseMessage, id: str) -> None:
        if is_summary(message):
            raise InputError(
                "A summary of the whole record has no audience. Put the agent that summarises "
                "under `gated`, where it sees only its own view."
            )
        if isinstance(message, SystemMessage):
            self._replay.add(id, "system", content=plain(message.content), **_marks(message))
        elif isinstance(message, AIMessage) and not message.name:
            self._own(message, id)
        elif message.name == HOST:
            raise InputError("A message of the host's has lost its label.")
        elif self._replay.setup.strict:
            raise InputError("Strict mode refuses a message that states no audience. Use `say`.")
        else:
            self._say(message, id, MessageLabel())

    def _say(self, message: BaseMessage, id: str, label: MessageLabel) -> None:
        tracker, setup, content = self._tracker(), self._replay.setup, spoken(message)
        speaker = message.name or USER
        if setup.strict and not message.name:
            raise InputError("Strict mode refuses a message that names no speaker. Use `say`.")
        self._welcome(tracker, (*(label.to or ()), *label.bcc), id)
        tracker.say(
            speaker,
            _text(content),
            label.to,
            bcc=label.bcc,
            channel=label.channel,
            facts=label.facts,
            secret=label.secret,
            infer_presence=setup.infer_presence,
            id=id,
        )
        fields = {"role": "named" if message.name else "user", **_content(content)}
        if isinstance(message, AIMessage):
            fields |= {"role": "ai", "work": Work(agent=speaker, answered=self._last())}
        self._replay.add(id, "say", **fields, **_marks(message))

    def _own(self, message: AIMessage, id: str) -> None:
        """Record an unnamed AI message as a reply, so that a whisper is answered in a whisper."""
        replay = self._replay
        if len(agents := {fold(agent) for agent in replay.setup.agents}) == 1:
            agent = replay.world.log.people[agents.pop()]
            address = reply_address(self._cached.viewer(agent), replay)
            self.speak(message, address, Work(agent=agent, answered=self._last()))
            return
        # Nothing says whose it is. It goes to those who heard the last message, as their own.
        tracker, content = self._tracker(), spoken(message)
        hearers = last_hearers(tracker.world)
        tracker.say(ASSISTANT, _text(content), hearers, id=id)
        replay.add(id, "say", role="assistant", **_content(content), **_marks(message))

    def _host(self, message: BaseMessage, id: str, label: MessageLabel) -> None:
        tracker, text = self._tracker(), str(message.text)
        if label.kind == "narrate":
            tracker.read(text, id=id)
        elif label.kind == "brief":
            self._welcome(tracker, label.to or (), id)
            tracker.brief(label.to or (), text, secret=label.secret, id=id)
        elif label.kind == "act":
            self._act(tracker, label.actions, id)
        else:
            target = self._replay.by_id.get(label.target or "")
            if target is None or target.entry.kind in ("setup", "retract"):
                raise InputError(f"There is no message {label.target!r} to retract.")
            if tracker.world.log.standing(source := target.entry.source):
                tracker.retract(source)
            self._replay.add(id, "retract", replaces=source, **_marks(message))
            return
        self._replay.add(id, label.kind, **_marks(message))

    def _act(self, tracker: Tracker, actions: Sequence[Action], id: str) -> None:
        if len(actions) == 1 and isinstance(say := actions[0], Say) and say.text and not say.facts:
            self._welcome(tracker, (*(say.to or ()), *say.bcc), id)
            if not (say.reported or say.lie):
                options: Any = {"bcc": say.bcc, "channel": say.channel, "secret": say.secret}
                tracker.say(
                    say.speaker, say.text, say.to, witnesses=say.witnesses, id=id, **options
                )
                return
        for action in actions:
            # A mistyped name would send a stranger away, and leave the real person listening.
            for person in action.people if isinstance(action, Leave | Attend) else ():
                tracker.view().person(person)
            tracker.record([action], id=id)

    def _edit(self, message: BaseMessage, id: str, label: MessageLabel | None) -> None:
        """Record new words for an earlier message. Its audience stays as it was first recorded."""
        replay, tracker = self._replay, self._tracker()
        old, fields = replay.standing(id), _marks(message)
        first = replay.by_id[id].entry
        if first.kind in ("act", "retract", "setup") or (old and label and label.kind != old.kind):
            raise InputError("Its id belongs to an earlier message of another kind.")
        if old is not None and old.kind == "system":
            if not isinstance(message, SystemMessage):
                raise InputError("Its id belongs to an earlier message of another kind.")
            fields["content"] = plain(message.content)
        elif old is not None and old.kind == "private":
            traffic = {"traffic": (dump_message(message),), "answered": None}
            fields["work"] = old.work and old.work.model_copy(update=traffic)
        elif old is not None:
            _check_edit(tracker.world.standing(id)[0], message, label)
            content = spoken(message)
            if old.kind == "narrate":
                tracker.read(_text(content), id=id)
            else:
                facts, secret = (label.facts, label.secret) if label else (None, False)
                tracker.edit(id, _text(content), facts=facts, secret=secret)
            fields |= {"role": old.role, **_content(content)}
            if old.work:
                fields["work"] = old.work.model_copy(update={"reply": None, "answered": None})
        replay.add(f"{id}#{len(replay.versions[id])}", first.kind, replaces=id, **fields)

    def _owner(self, message: BaseMessage, label: MessageLabel | None) -> Work | None:
        """Return whose tool traffic a message is. That of no known agent is given to nobody."""
        traffic = (dump_message(message),)
        if label and label.kind == "private" and label.target:
            return Work(agent=label.target, hearers=label.to, traffic=traffic)
        if isinstance(message, ToolMessage):
            for placed in reversed(self._replay.placed):
                if placed.entry.kind != "private" or not (work := placed.entry.work):
                    continue
                calls = (call for one in work.traffic for call in one["data"].get("tool_calls", ()))
                if any(call["id"] == message.tool_call_id for call in calls):
                    return Work(agent=work.agent, hearers=work.hearers, traffic=traffic)
            return None
        agents = [message.name] if message.name else self._replay.setup.agents
        return Work(agent=agents[0], traffic=traffic) if len(agents) == 1 else None

    def _welcome(self, tracker: Tracker, recipients: Iterable[str], id: str) -> None:
        """With no declared participants, any name can be written to. That lets nobody in."""
        if not self._replay.setup.participants:
            _introduce(tracker, recipients, f"{id}/names")

    def _last(self) -> str:
        return self._replay.placed[-1].entry.id if self._replay.placed else ""


@contextmanager
def _blaming(message: BaseMessage) -> Iterator[None]:
    """Name the message in an error: it stays in the state, and would fail every later turn."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{error} Remove or replace message {message.id!r} to go on.") from None


def _introduce(tracker: Tracker, people: Iterable[str], source: str) -> list[str]:
    """Make people known without making them present, and return those who were new."""
    known, now = tracker.world.log.people, tracker.now
    new = list({fold(one): checked(one) for one in people if fold(one) not in known}.values())
    if new:
        limits.enforce("participants", len(known) + len(new), limits.PARTICIPANTS)
        marks = tuple(Mark("person", person) for person in new)
        tracker.world.append(Event(now, now, source, "", Audience(), marks=marks))
    return new


def _check_edit(event: Event, message: BaseMessage, label: MessageLabel | None) -> None:
    if event.speech is None or (message.name == HOST and not (label and label.kind == "brief")):
        return
    if event.speaker and message.name and not same(message.name, event.speaker):
        raise InputError("Its id belongs to an earlier message from someone else.")
    if label is None or isinstance(message, AIMessage):
        return
    stated = set(map(fold, (event.speaker or "", *(label.to or ()), *label.bcc)))
    fewer = label.to is not None and not stated.issuperset(map(fold, event.audience.open))
    if fewer or (label.channel is not None and not same(label.channel, event.speech.channel)):
        raise InputError("An edit cannot narrow an audience. Retract, and send a new message.")


def _text(content: str | list[Any]) -> str:
    """Return the words of a message, with a note of each block that is not text."""
    if isinstance(content, str):
        return content
    blocks = ({"type": "text", "text": b} if isinstance(b, str) else b for b in content)
    parts = (b.get("text") if b.get("type") == "text" else f"[{b.get('type')}]" for b in blocks)
    return "\n".join(str(part) for part in parts if part)


def _content(content: str | list[Any]) -> dict[str, Any]:
    return {} if isinstance(content, str) else {"content": plain(content)}


def _marks(message: BaseMessage) -> dict[str, Any]:
    extras = {} if isinstance(message, AIMessage | ToolMessage) else plain(extras_of(message))
    return {"message": message.id, "digest": digest(message), "extras": extras}
