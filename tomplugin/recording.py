"""Records what happens in a world: messages, stories, typed actions, edits and retractions."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from tomplugin import limits
from tomplugin.beliefs import naming
from tomplugin.beliefs.actions import (
    Action,
    Brief,
    Change,
    Enter,
    Grant,
    Leave,
    Membership,
    Mute,
    Publish,
    Say,
    Trust,
    Witnesses,
)
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.edits import check_edit, is_narrated, singled_out, warn_of_unreached
from tomplugin.beliefs.events import Event, Mark
from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.names import checked, fold
from tomplugin.beliefs.people import display_names, identified, looked_up, resolved, with_name
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.narration import describe
from tomplugin.reading import live, narrated
from tomplugin.reading.batches import Batching
from tomplugin.reading.reader import Reader, Reading
from tomplugin.validation import validated

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


People = str | Iterable[str]
Facts = Iterable[Fact | tuple[str, str, str | None]]


class Recorder:
    """Reads text and records it in a world. `Tracker` and the nodes of a graph both write by it."""

    def __init__(
        self,
        rules: Rules | str = "default",
        participants: People = (),
        *,
        reader: Reader | None = None,
        model: "BaseChatModel | str | None" = None,
    ) -> None:
        """`participants` are present from the start.

        `model` reads the text, unless a `reader` is given, and answers the questions that the
        beliefs do not settle. With neither, nothing is sent anywhere.
        """
        self.world = World(rules, describe)
        if isinstance(model, str):
            from tomplugin.models import chat_model

            model = chat_model(model)
        self._model = model
        self._reader = reader
        if people := _people(participants):
            self.record([validated(Enter, people=people, place=HERE, text="")], people=people)

    @property
    def reader(self) -> Reader:
        """What turns text into actions."""
        if self._reader is None:
            if self._model is None:
                from tomplugin.reading.keyfree import KeyFreeReader

                self._reader = KeyFreeReader()
            else:
                from tomplugin.reading.model import ModelReader

                self._reader = ModelReader(self._model)
        return self._reader

    @property
    def now(self) -> int:
        """This moment, to pass to `view(at=...)` later."""
        return len(self.world.log)

    def read(
        self, text: str | Path, *, id: str | None = None, infer_presence: bool = True
    ) -> Reading:
        """Read a story, transcript or export, going on from what is known.

        A `Path` is a file, or an export's folder or zip. Returns what was made of it, with the
        sentences not understood and any warnings. Without `infer_presence`, "gotta run, bye" takes
        nobody away: only directions, notices and narration do.
        """
        if isinstance(text, Path):
            from tomplugin.reading.formats import read_text

            text = read_text(text)
        _check_text(text, "characters in a document", limits.DOCUMENT_CHARACTERS)
        if not text.strip():
            raise InputError("There is nothing to read: the text is empty.")
        if self._is_taken(id := self._id(id)):
            return self._reread(id, text, infer_presence=infer_presence)
        reading = narrated.read(self.reader, self.world, text, infer_presence=infer_presence)
        self.world.record(reading.actions, id, narrated=True)
        return reading

    def record(
        self, actions: Iterable[Action], *, id: str | None = None, people: People = ()
    ) -> str:
        """Record typed actions. Everyone named as a hearer or witness must be known already.

        An action holds only the key of a `Person`. Those in `people` bring their names too.
        """
        id, log, keys = self._id(id), self.world.log, display_names(_people(people))
        display = {identified(log, key, is_key=True): name for key, name in keys.items()}
        meant = (resolved(log, _checked(action), keys) for action in actions)
        self.world.record(meant, id, strict=True, display=display, reread=self._reread_for)
        return id

    def enter(self, person: People, place: str | None = None, *, secretly: bool = False) -> str:
        """Bring people to a place: by default the one they left, or where the conversation is."""
        people = _people(person)
        action = validated(Enter, people=people, place=place, secretly=secretly)
        return self.record([action], people=people)

    def leave(self, person: People, *, secretly: bool = False) -> str:
        """Take people away. They perceive nothing more until they enter again."""
        people = tuple(map(self._known, _people(person)))
        return self.record([validated(Leave, people=people, secretly=secretly)])

    def change(
        self, subject: str, attribute: str, value: str | float | None, *, by: str | None = None
    ) -> str:
        """Really change an attribute, in sight of those who are with `by`."""
        if by is not None and self.world.log.people:
            by = self._known(by)
        value = str(value) if isinstance(value, int | float) else value
        action = validated(Change, subject=subject, attribute=attribute, value=value, by=by)
        return self.record([action])

    def say(
        self,
        speaker: str,
        text: str,
        to: People | None = None,
        *,
        bcc: People = (),
        channel: str | None = None,
        witnesses: Witnesses | None = None,
        facts: Facts | None = None,
        secret: bool = False,
        infer_presence: bool = False,
        id: str | None = None,
        time: datetime | None = None,
        reply_to: str | None = None,
    ) -> str:
        """Record a message: to everyone present, to the people in `to`, or to a channel.

        `facts` states what it claims, which is otherwise read from the text. `secret` marks it
        as not to be passed on. With `infer_presence`, "gotta run, bye" takes the speaker away.
        `time` is when it was sent, and `reply_to` the id of the message that it answers.
        A message with the id of an earlier one is an edit of it, and keeps both.
        """
        _check_text(text, "characters in a message", limits.MESSAGE_CHARACTERS)
        to, bcc = None if to is None else _people(to), _people(bcc)
        action = validated(
            Say,
            speaker=speaker,
            text=text,
            to=to,
            bcc=bcc,
            channel=channel,
            witnesses=witnesses,
            facts=facts or (),
            secret=secret,
            time=time,
            reply_to=reply_to,
        )
        people = (speaker, *(to or ()), *bcc)
        keys = display_names(people)
        stated = with_name(action.speaker, keys)
        # Refused here if it is written as a handle, which only a typed action may use.
        speaker = identified(self.world.log, action.speaker, is_key=action.speaker in keys)
        action = resolved(self.world.log, action, keys)
        audience = self.world.audience_of(action, strict=True)
        if self._is_taken(id := self._id(id)):
            recipients = None if to is None else audience.perceivers
            first = self.world.wording(id)[0]
            check_edit(first, speaker, recipients, channel, same_words=text == first.text)
            if to is None:  # Those who have come since are no part of what the host states.
                warn_of_unreached(first, singled_out(action))
            return self.edit(id, text, facts=None if facts is None else action.facts, secret=secret)
        if facts is None:
            claims, readings = live.claims(
                self.reader, self.world, speaker, text, audience, stated=stated
            )
            action = action.model_copy(update={"facts": claims, "readings": readings})
        if infer_presence and to is None:
            return self.record(
                live.with_presence(self.world, action, audience), id=id, people=people
            )
        return self.record([action], id=id, people=people)

    def say_all(self, messages: Iterable[Mapping[str, Any]]) -> list[str]:
        """Record messages in order, each given as the arguments of `say`, and return their ids.

        A model reads those that share an audience in one call. If one is refused, those before
        it stay recorded.
        """
        listed = list(messages)
        for message in listed:
            try:
                signature(self.say).bind(**message)
            except TypeError as error:
                raise InputError(f"A message is a mapping of `say`'s arguments: {error}.") from None
        ids = []
        with Batching(self.reader) as batching:
            for number, message in enumerate(listed):
                batching.plan(self.world, self._foreseen(islice(listed, number, None)))
                ids.append(self.say(**message))
        return ids

    def _foreseen(self, messages: Iterable[Mapping[str, Any]]) -> Iterator[list[Action]]:
        """Yield each message as an action, for as long as its audience can be foreseen."""
        for message in messages:
            if message.get("infer_presence"):
                return
            fields = {name: message[name] for name in message.keys() & Say.model_fields.keys()}
            fields |= {name: _people(fields[name]) for name in ("to", "bcc") if fields.get(name)}
            is_edit = self._is_taken(self._id(message.get("id")))
            yield (
                []
                if is_edit
                else [validated(Say, **{**fields, "facts": fields.get("facts") or ()})]
            )

    def brief(
        self,
        to: People,
        text: str,
        *,
        secret: bool = False,
        id: str | None = None,
        time: datetime | None = None,
        readers: People | None = None,
    ) -> str:
        """Tell people something as the host. They believe it, and nobody else hears it.

        A document is a briefing with `readers`, who may be told of it and are not taken to know
        it. With the id of an earlier one, `readers` replaces the list.
        """
        _check_text(text, "characters in a message", limits.MESSAGE_CHARACTERS)
        people = tuple(map(self._known, to := _people(to)))
        audience = Audience(frozenset(map(self.world.view().person, people)))
        listed = tuple(looked_up(self.world.log, one) for one in _people(readers))
        action = validated(Brief, to=people, text=text, secret=secret, time=time, readers=listed)
        if self._is_taken(id := self._id(id)):
            check_edit(self.world.standing(id)[0], None, people, None)
            changes = [] if readers is None else self._regrants(id, action.readers)
            self.edit(id, text, secret=secret)
            self.record(changes)
            return id
        facts, _ = live.claims(self.reader, self.world, None, text, audience)
        return self.record([action.model_copy(update={"facts": facts})], id=id, people=to)

    def join(self, channel: str, *people: str, history: bool = False, public: bool = False) -> str:
        """Add people to a channel, creating it if need be. They believe none of its past.

        With `history` they may be told of that past. `public` publishes the channel.
        """
        stated = {"people": people, "history": history, "public": public}
        return self.record([validated(Membership, channel=channel, **stated)], people=people)

    def quit(self, channel: str, *people: str) -> str:
        """Take people out of a channel."""
        action = validated(Membership, channel=channel, people=people, member=False)
        return self.record([action], people=people)

    def publish(self, channel: str, public: bool = True) -> str:
        """Let anyone be told of a channel's messages, past and future, or end that."""
        return self.record([validated(Publish, channel=channel, public=public)])

    def grant(self, id: str, people: People) -> str:
        """Let people be told of a message, story or document. They do not come to believe it."""
        people = _people(people)
        return self.record([validated(Grant, id=id, people=people)], people=people)

    def revoke(self, id: str, people: People) -> str:
        """Bar people from being told of it, whatever let them. What they perceived, they keep."""
        people = _people(people)
        return self.record([validated(Grant, id=id, people=people, granted=False)], people=people)

    def trust(
        self, hearer: str, speaker: People, trusted: bool = True, *, known_to: People = ()
    ) -> str:
        """Have a hearer take a speaker's word, or not, whatever the rules say of the others.

        It holds for what was said before too. Only the hearer and those in `known_to` know of it.
        """
        speakers, others = _people(speaker), _people(known_to)
        witnesses = validated(Witnesses, also=others)
        action = validated(Trust, by=hearer, people=speakers, trusted=trusted, witnesses=witnesses)
        return self.record([action], people=(hearer, *speakers, *others))

    def mute(self, person: People, muted: bool = True) -> str:
        """Refuse all that people say from now on, or end that. They go on perceiving."""
        people = _people(person)
        return self.record([validated(Mute, people=people, muted=muted)], people=people)

    def edit(self, id: str, text: str, *, facts: Facts | None = None, secret: bool = False) -> str:
        """Replace the words of a message or story, for the audience that it had.

        `facts` states what a message now claims, as in `say`. `secret` marks it; a mark stays.
        """
        events = self.world.wording(self._id(id))
        first = events[0]
        if is_narrated(first) or any(event.unless is None for event in events[1:]):
            self.read(text, id=id)
            return id
        _check_text(text, "characters in a message", limits.MESSAGE_CHARACTERS)
        marking = secret and not (first.speech and first.speech.secret)
        if facts is not None:
            stated = validated(Say, speaker="", facts=facts).facts
            if marking or (text, stated) != (first.text, first.facts):
                self.world.reword(id, text, stated, secret=secret)
        elif marking or text != first.text:
            claims = live.claims(
                self.reader, self.world, first.speaker, text, first.audience, first
            )
            self.world.reword(id, text, *claims, secret=secret, reread=self._reread_for)
        return id

    def retract(self, id: str) -> None:
        """Withdraw a message, story or action from every view. `at=` still shows the past."""
        self.world.retract(self._id(id))

    def view(self, *chain: str, at: int | str | datetime | None = None) -> View:
        """Return reality, what Ben believes, what Ben thinks Ana believes, and so on.

        `at` goes back in time: to an earlier value of `now`, to just after an id, or to a time.
        """
        everyone = self.world.view()
        handles = (naming.known_as(everyone, name) for name in chain)
        return naming.named(self.world.view(*handles, at=at))

    def _reread_for(self, person: str, event: Event) -> tuple[Fact, ...]:
        return live.passed_on(self.reader, self.world, person, event)

    def _known(self, name: str) -> str:
        """Return a name as it is recorded, or refuse one that is nobody's."""
        self.world.view().person(name := looked_up(self.world.log, name))
        return name

    def _regrants(self, id: str, readers: tuple[str, ...]) -> list[Action]:
        """Return the grants and revocations that leave a source with just these readers."""
        old = {fold(one): one for one in self.world.log.grants.holders(id, self.now)}
        new = {fold(one): checked(one) for one in readers}
        return [
            Grant(id=id, people=(person,), granted=key in new)
            for key, person in sorted((old | new).items())
            if (key in old) != (key in new)
        ]

    def _reread(self, id: str, text: str, *, infer_presence: bool = True) -> Reading:
        reading = narrated.read(self.reader, self.world, text, id, infer_presence=infer_presence)
        self.world.retell(id, reading.actions)
        return reading

    def _id(self, id: str | None) -> str:
        """Return the caller's id, or else one that nothing has."""
        if id is not None and not isinstance(id, str):
            raise InputError(f"An id is text, not {type(id).__name__}.")
        if not id:
            id = f"#{self.now}"
            while self._is_taken(id):
                id += "+"
        return id

    def _is_taken(self, id: str) -> bool:
        return id in self.world.log.sources


def introduce(recorder: Recorder, people: Iterable[str], source: str) -> list[str]:
    """Make people known without making them present, and return those who were new."""
    known, now = recorder.world.log.people, recorder.now
    people = [looked_up(recorder.world.log, one) for one in people]
    new = list({fold(one): checked(one) for one in people if fold(one) not in known}.values())
    if new:
        limits.enforce("participants", len(known) + len(new), limits.PARTICIPANTS)
        marks = tuple(Mark("person", person) for person in new)
        recorder.world.append(Event(now, now, source, "", Audience(), marks=marks))
    return new


def _people(people: People | None) -> tuple[str, ...]:
    if people is None:
        return ()
    return (
        tuple(people) if isinstance(people, Iterable) and not isinstance(people, str) else (people,)
    )


def _check_text(text: str, what: str, limit: int) -> None:
    if not isinstance(text, str):
        raise InputError(f"Expected text, and got {type(text).__name__}.")
    limits.enforce(what, len(text), limit)


def _checked(action: Action) -> Action:
    if not isinstance(action, BaseModel):
        raise InputError(f"Expected a typed action, and got {type(action).__name__}.")
    return action
