"""Records each message as an entry of the log: who said it, who got it, and what it claims."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from tomplugin.agents._log import labels
from tomplugin.agents._log.arrivals import arrivals
from tomplugin.agents._log.content import (
    check_size,
    digest,
    dump_message,
    is_summary,
    is_traffic,
    plain,
    spoken,
    text_of,
)
from tomplugin.agents._log.edits import check_replacement, is_like
from tomplugin.agents._log.format import Work, parse
from tomplugin.agents._log.granting import check_grants
from tomplugin.agents._log.labels import HOST, MessageLabel
from tomplugin.agents._log.refusals import Refusals, refusal_id
from tomplugin.agents._log.replay import TRIMMED, Replay
from tomplugin.agents._log.settings import Settings
from tomplugin.beliefs.actions import Action, Attend, Enter, Leave, Membership, Say
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.people import looked_up, with_name
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError, StorageError
from tomplugin.reading.batches import Batching
from tomplugin.recording import Recorder, introduce

USER = "user"
ASSISTANT = "assistant"
ABSENT = (
    "%s is gated but is not among the participants, so hears nothing until entering, "
    "speaking or being addressed by name."
)

_logger = logging.getLogger("tomplugin")


class MessageRecorder:
    """Adds entries to one conversation's log, while its lock is held."""

    def __init__(self, replay: Replay, settings: Settings, reply_of: Callable[[str], Say]) -> None:
        """`reply_of` says whom an agent would be speaking to if it replied now."""
        self._replay, self._settings, self._reply_of = replay, settings, reply_of

    def read(self, messages: list[BaseMessage], ids: list[str | None], refusals: Refusals) -> None:
        """Record the messages that are new or edited, in order, and refuse the bad ones."""
        replay = self._replay
        unread = replay.unread(messages, ids)
        if any(message.id in replay.by_id for message in unread):
            # A reducer that only appends leaves both versions of an edited message in the list.
            last = {message.id: message for message in messages}
            unread = [m for m in unread if m is last[m.id] or m.id not in replay.by_id]
        for message in replay.relabelled(messages, ids):
            with self._refusing(message, refusals):
                self._check_resent(message)
        with Batching(self._settings.reader) as batching:
            for number, message in enumerate(unread):
                with self._refusing(message, refusals):
                    self._adopt(message)
                if not (replay.has_read(message) or self._is_refused(message)):
                    self._declare(message.id)
                    with self._refusing(message, refusals):
                        refusals.check_text(message)
                        batching.plan(replay.world, arrivals(unread, number, replay))
                        self._record(message, message.id or "")
        self._declare(None)
        refusals.raise_new()

    def speak(
        self,
        message: BaseMessage,
        speech: Say,
        work: Work,
        record: Callable[[Recorder, Say, str], None] | None = None,
    ) -> None:
        """Record an agent's reply as one entry. If given, `record` records its events."""
        recorder, id, content = self._recorder(), message.id or "", spoken(message)
        if record:
            record(recorder, speech.model_copy(update={"text": text_of(content)}), id)
        else:
            recorder.say(
                work.agent,
                text_of(content),
                speech.to,
                channel=speech.channel,
                witnesses=speech.witnesses,
                infer_presence=self._replay.setup.infer_presence,
                id=id,
                reply_to=speech.reply_to,
            )
        self._replay.add(id, "say", role="ai", work=work, **_entry_fields(message, content))

    def act(self, action: Action, id: str, message: str | None, work: Work) -> None:
        """Record something that an agent did by a tool."""
        self._act(self._recorder(), [action], id)
        self._replay.add(id, "act", message=message, work=work)

    def _recorder(self) -> Recorder:
        if self._replay.has_gap:
            raise StorageError(TRIMMED)
        recorder = Recorder(reader=self._settings.reader)
        recorder.world = self._replay.world
        return recorder

    @contextmanager
    def _refusing(self, message: BaseMessage, refusals: Refusals) -> Iterator[None]:
        """Record a message that turns out to be bad as nobody's, so that it is never read again."""
        try:
            yield
        except InputError as error:
            if not self._is_refused(message):
                refusals.add(message, error)
                self._replay.refuse(refusal_id(message), message.id)

    def _is_refused(self, message: BaseMessage) -> bool:
        return message.id in self._replay.carried and refusal_id(message) in self._replay.by_id

    def _check_resent(self, message: BaseMessage) -> None:
        """Refuse a message that has its old words, and a label that an edit could not have."""
        replay = self._replay
        old = replay.standing(message.id or "")
        if old and old.kind in ("say", "brief") and replay.has_read(message):
            check_replacement(replay.world, message, labels.label_of(message), same_words=True)
        replay.accept_label(message)

    def _adopt(self, message: BaseMessage) -> None:
        """Replay the lines in a message's stamp, so that it is not read a second time."""
        stamp = [(line, parse(line)) for line in labels.stamp_of(message)]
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
        recorder = self._recorder()
        id = f"setup-{len(self._replay.lines)}-"
        id += blake2b(setup.model_dump_json(exclude={"names"}).encode(), digest_size=6).hexdigest()
        scene = recorder.world.scene
        placed = set(map(fold, (*scene.whereabouts, *scene.last_place)))
        present = setup.participants or setup.agents
        if people := tuple(one for one in present if fold(one) not in placed):
            place = None if scene.whereabouts else HERE
            named = _named(people, dict(setup.names))
            recorder.record([Enter(people=people, place=place, text="")], id=id, people=named)
        for absent in introduce(recorder, setup.agents, id):
            _logger.warning(ABSENT, absent)
        self._replay.add(id, "setup", message=message, setup=setup)

    def _record(self, message: BaseMessage, id: str) -> None:
        label = labels.label_of(message)
        if labels.was_given(message):
            raise InputError("An agent's prompt was written back to `messages`, with no audience.")
        if not is_traffic(message):
            check_size(message.content, is_document=label is not None and label.kind == "narrate")
        if id in self._replay.by_id:
            self._edit(message, id, label)
        elif is_traffic(message) or (label and label.kind == "private"):
            work = self._owner(message, label)
            self._replay.add(id, "private", work=work, **_entry_fields(message))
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
            fields = _entry_fields(message) | {"content": plain(message.content)}
            self._replay.add(id, "system", **fields)
        elif isinstance(message, AIMessage) and not message.name:
            self._unnamed_reply(message, id)
        elif message.name == HOST:
            raise InputError("A message of the host's has lost its label.")
        elif self._replay.setup.strict:
            raise InputError("Strict mode refuses a message that states no audience. Use `say`.")
        else:
            self._say(message, id, MessageLabel())

    def _say(self, message: BaseMessage, id: str, label: MessageLabel) -> None:
        recorder, setup, content = self._recorder(), self._replay.setup, spoken(message)
        speaker = self._speaker(message, label)
        to, bcc = label.to and _named(label.to, label.names), _named(label.bcc, label.names)
        if setup.strict and not message.name:
            raise InputError("Strict mode refuses a message that names no speaker. Use `say`.")
        self._make_known(recorder, (*(to or ()), *bcc), id)
        recorder.say(
            speaker,
            text_of(content),
            to,
            bcc=bcc,
            channel=label.channel,
            facts=label.facts,
            secret=label.secret,
            infer_presence=setup.infer_presence,
            id=id,
            time=label.time,
            reply_to=label.reply_to,
        )
        fields = _entry_fields(message, content) | {"role": "named" if message.name else "user"}
        if isinstance(message, AIMessage):
            fields |= {"role": "ai", "work": Work(agent=speaker, answered=self._last())}
        self._replay.add(id, "say", **fields)

    def _speaker(self, message: BaseMessage, label: MessageLabel) -> str:
        """Return a message's speaker. Nobody speaks as an agent by a variant of its name."""
        speaker, agents = with_name(message.name or USER, label.names), self._replay.setup.agents
        if speaker not in agents and speaker not in label.names and message.type != "ai":
            for agent in agents:
                if agent.lower() == speaker.strip().lower():
                    raise InputError(
                        f"{speaker!r} would speak as the agent {agent!r}. Use a `Person`."
                    )
        return speaker

    def _unnamed_reply(self, message: AIMessage, id: str) -> None:
        """Record an unnamed AI message as a reply, so that a whisper is answered in a whisper."""
        replay = self._replay
        if len(agents := {fold(agent) for agent in replay.setup.agents}) == 1:
            agent = replay.world.log.people[agents.pop()]
            self.speak(message, self._reply_of(agent), Work(agent=agent, answered=self._last()))
            return
        # Nothing says whose it is. It goes to those who heard the last message, as their own.
        recorder, content = self._recorder(), spoken(message)
        hearers = _last_hearers(recorder.world, self._spoken())
        recorder.say(ASSISTANT, text_of(content), hearers, id=id)
        replay.add(id, "say", role="assistant", **_entry_fields(message, content))

    def _host(self, message: BaseMessage, id: str, label: MessageLabel) -> None:
        recorder, text, source = self._recorder(), str(message.text), None
        if label.kind == "narrate":
            recorder.read(text, id=id)
        elif label.kind == "brief":
            self._make_known(recorder, to := _named(label.to or (), label.names), id)
            readers = label.readers and _named(label.readers, label.names)
            recorder.brief(to, text, secret=label.secret, id=id, time=label.time, readers=readers)
        elif label.kind == "act":
            check_grants(recorder.world.log, message, label)
            self._act(recorder, label.actions, id, _named(label.names, label.names))
        else:
            target = self._replay.by_id.get(label.target or "")
            refused = target is None and label.target in self._replay.carried
            if not refused and (target is None or target.kind in ("setup", "retract")):
                raise InputError(f"There is no message {label.target!r} to retract.")
            if target and recorder.world.log.standing(source := target.source):
                recorder.retract(target.source)
        self._replay.add(id, label.kind, replaces=source, **_entry_fields(message))

    def _act(
        self, recorder: Recorder, actions: Sequence[Action], id: str, people: Sequence[str] = ()
    ) -> None:
        if len(actions) == 1 and isinstance(say := actions[0], Say) and say.text and not say.facts:
            self._make_known(recorder, (*(say.to or ()), *say.bcc), id)
            if not (say.reported or say.lie):
                stated = ("bcc", "channel", "secret", "witnesses", "time", "reply_to")
                kept = {key: getattr(say, key) for key in stated}
                speaker = next((one for one in people if one == say.speaker), say.speaker)
                recorder.say(speaker, say.text, say.to, id=id, **kept)
                return
        for action in actions:
            # A mistyped name would send a stranger away, and leave the real person listening.
            for person in action.people if isinstance(action, Leave | Attend) else ():
                recorder.world.view().person(looked_up(recorder.world.log, person))
            if due := _still_due(recorder.world, action):
                recorder.record([due], id=id, people=people)

    def _edit(self, message: BaseMessage, id: str, label: MessageLabel | None) -> None:
        """Record new words for an earlier message. Its audience stays as it was first recorded."""
        replay, recorder = self._replay, self._recorder()
        old, fields = replay.standing(id), _entry_fields(message)
        first = replay.by_id[id]
        if first.kind in ("act", "retract", "setup") or (old and not is_like(old, message, label)):
            raise InputError("Its id belongs to an earlier message of another kind.")
        if old is not None and old.kind == "system":
            fields["content"] = plain(message.content)
        elif old is not None and old.kind == "private":
            traffic = {"traffic": (dump_message(message),), "answered": None}
            fields["work"] = old.work and old.work.model_copy(update=traffic)
        elif old is not None:
            content = spoken(message)
            if old.kind == "narrate":
                recorder.read(text_of(content), id=id)
            else:
                check_replacement(recorder.world, message, label)
                facts, secret = (label.facts, label.secret) if label else (None, False)
                recorder.edit(id, text_of(content), facts=facts, secret=secret)
                said = recorder.world.wording(id)[0]
                if (
                    said.speech
                    and said.speech.channel
                    and said.moment < replay.moment
                    and (old.content or not isinstance(content, str))
                ):
                    # Only its blocks have changed, which must not reach those who have quit either.
                    recorder.world.reword(id, said.text, said.facts, said.speech.readings)
            fields |= _entry_fields(message, content) | {"role": old.role}
            if old.work:
                fields["work"] = old.work.model_copy(update={"reply": None, "answered": None})
        replay.add(f"{id}#{len(replay.versions[id])}", first.kind, replaces=id, **fields)

    def _owner(self, message: BaseMessage, label: MessageLabel | None) -> Work | None:
        """Return whose tool traffic a message is. That of no known agent is given to nobody."""
        traffic = (dump_message(message),)
        if label and label.kind == "private" and label.target:
            return Work(agent=label.target, hearers=label.to, traffic=traffic)
        if message.response_metadata.get("__is_handoff_back"):
            return None  # langgraph-supervisor writes these in a worker's name.
        if isinstance(message, ToolMessage):
            for entry in self._replay.latest():
                if entry.kind != "private" or not (work := entry.work):
                    continue
                calls = (call for one in work.traffic for call in one["data"].get("tool_calls", ()))
                if any(call["id"] == message.tool_call_id for call in calls):
                    return Work(agent=work.agent, hearers=work.hearers, traffic=traffic)
            return None
        agents = [message.name] if message.name else self._replay.setup.agents
        return Work(agent=agents[0], traffic=traffic) if len(agents) == 1 else None

    def _make_known(self, recorder: Recorder, recipients: Iterable[str], id: str) -> None:
        """Make recipients known, though not present, if no participants were declared."""
        if not self._replay.setup.participants:
            introduce(recorder, recipients, f"{id}/names")

    def _spoken(self) -> Iterable[Event]:
        """Return this conversation's events, newest first."""
        return reversed(self._replay.world.log.story)

    def _last(self) -> str:
        return self._replay.entries[-1].id if self._replay.entries else ""


def _named(keys: Iterable[str], names: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(with_name(key, names) for key in keys)


def _still_due(world: World, action: Action) -> Action | None:
    """Return an action without the wordless quitting of those who have quit already.

    Posts that arrive at once each find the same people gone from their list of members.
    """
    if not isinstance(action, Membership) or action.member or action.text != "":
        return action
    key = fold(action.channel)
    marks = (mark for event in world.log.quits.get(key, ()) for mark in event.marks)
    gone = {mark.name for mark in marks if mark.kind == "nonmember"}
    gone -= world.scene.channels.get(key, frozenset())
    people = tuple(one for one in action.people if one not in gone)
    return action.model_copy(update={"people": people}) if people else None


def _last_hearers(world: World, events: Iterable[Event]) -> list[str]:
    """Return the open audience of the last message, less those who have since left."""
    last = next((event for event in events if event.speaker), None)
    if last is None:
        return sorted(world.scene.audience(world.scene.default_place()).open)
    left_at = world.scene.left_at
    return sorted(one for one in last.audience.open if left_at.get(one, 0) <= last.position)


def _entry_fields(message: BaseMessage, content: str | list[Any] = "") -> dict[str, Any]:
    """Return what an entry keeps of a message. Of `content`, plain text is in its event already."""
    extras = (
        {} if isinstance(message, AIMessage | ToolMessage) else plain(labels.extras_of(message))
    )
    blocks = None if isinstance(content, str) else plain(content)
    return {"message": message.id, "digest": digest(message), "extras": extras, "content": blocks}
