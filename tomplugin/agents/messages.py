"""The messages that a host puts in `messages`: speech, narration, and changes of audience."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain_core.messages import HumanMessage

from tomplugin.agents._log.content import check_size, is_storable
from tomplugin.agents._log.labels import HOST, LABEL, MessageLabel
from tomplugin.beliefs.actions import (
    Action,
    Enter,
    Grant,
    Leave,
    Membership,
    Mute,
    Publish,
    Trust,
    Witnesses,
)
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import checked
from tomplugin.beliefs.people import Person, display_names
from tomplugin.errors import InputError
from tomplugin.narration import describe, listed
from tomplugin.validation import validated

Content = str | list[str | dict[str, Any]]
Names = str | Iterable[str]


def say(
    speaker: str,
    content: Content,
    *,
    to: Names | None = None,
    bcc: Names = (),
    channel: str | None = None,
    secret: bool = False,
    facts: Iterable[Fact] | None = None,
    id: str | None = None,
    time: datetime | None = None,
    reply_to: str | None = None,
) -> HumanMessage:
    """Return a message from `speaker`: for everyone present, for `to` alone, or for a `channel`.

    Those in `bcc` get it without the others knowing. `content` is text or content blocks.
    `facts` replaces what would be read from the text, and `secret` marks it as not to be passed
    on. `time` is when it was sent, and `reply_to` the id of the message that it answers. Sending
    a message with the `id` of an earlier one edits that one.

    >>> say("Ana", "The code is 4412.", to=["Ben"]).name
    'Ana'
    """
    if to is not None and channel is not None:
        raise InputError("A message goes `to` people or to a `channel`, not both.")
    to, bcc = None if to is None else names(to), names(bcc)
    label = {
        "to": to,
        "bcc": bcc,
        "names": display_names((speaker, *(to or ()), *bcc)),
        "channel": channel if channel is None else name(channel),
        "reply_to": reply_to,
        "facts": None if facts is None else tuple(facts),
    }
    return _message(name(speaker), content, id, secret=secret, time=time, **label)


def narrate(text: str, *, id: str | None = None) -> HumanMessage:
    """Return a piece of the host's story. Each participant gets the lines that they perceive.

    The narrator is trusted: never put a user's words here.
    """
    if not _text(text).strip():
        raise InputError("There is nothing to narrate: the text is empty.")
    return _message(HOST, text, id, kind="narrate")


def brief(
    people: Names,
    text: str,
    *,
    secret: bool = False,
    id: str | None = None,
    time: datetime | None = None,
    readers: Names | None = None,
) -> HumanMessage:
    """Return the host's private note to one participant, or to several who know of each other.

    They believe what it states. A briefing alone does not wake an agent. A document is a briefing
    with `readers`, who may be told of it and are not taken to know it.
    """
    to, readers = _some(people), None if readers is None else names(readers)
    label = {"to": to, "readers": readers, "names": display_names((*to, *(readers or ())))}
    return _message(HOST, _text(text), id, kind="brief", secret=secret, time=time, **label)


def act(*actions: Action, id: str | None = None, people: Names = ()) -> HumanMessage:
    """Return a message that records typed actions, with no English to be read.

    An action holds only the key of a `Person`. Those in `people` bring their names too.
    """
    if not actions:
        raise InputError("`act` needs at least one action.")
    actions = validated(MessageLabel, actions=actions).actions
    label = {"kind": "act", "actions": actions, "names": display_names(names(people))}
    return _message(HOST, " ".join(map(describe, actions)), id, **label)


def enter(people: Names, place: str | None = None, *, id: str | None = None) -> HumanMessage:
    """Return a message by which people arrive: at `place`, or else at the conversation."""
    return _by(people, Enter, id, place=place and name(place))


def leave(people: Names, *, id: str | None = None) -> HumanMessage:
    """Return a message by which people go. They then get only what is sent to them by name."""
    return _by(people, Leave, id)


def join(
    channel: str, *people: str, history: bool = False, public: bool = False, id: str | None = None
) -> HumanMessage:
    """Return a message that adds people to a channel or team. The first one creates it.

    With `history` they may be told of its past. `public` publishes the channel.
    """
    return _by(people, Membership, id, channel=name(channel), history=history, public=public)


def quit_channel(channel: str, *people: str, id: str | None = None) -> HumanMessage:
    """Return a message that takes people out of a channel."""
    return _by(people, Membership, id, channel=name(channel), member=False)


def publish(channel: str, public: bool = True, *, id: str | None = None) -> HumanMessage:
    """Return a message that lets anyone be told of a channel's messages, or ends that."""
    action = validated(Publish, channel=name(channel), public=public)
    text = f"The channel {channel} is {'public' if public else 'private'}."
    return _message(HOST, text, id, kind="act", actions=(action,))


def grant(
    message_id: str, people: Names, *, by: str | None = None, id: str | None = None
) -> HumanMessage:
    """Return a message that lets people be told of an earlier one, or of a document.

    With `by`, it is refused unless that person wrote the earlier one as a direct message.
    """
    return _granting(message_id, people, True, by, id)


def revoke(
    message_id: str, people: Names, *, by: str | None = None, id: str | None = None
) -> HumanMessage:
    """Return a message that bars people from being told of an earlier one, until a `grant`."""
    return _granting(message_id, people, False, by, id)


def trust(
    hearer: str,
    speaker: Names,
    trusted: bool = True,
    *,
    known_to: Names = (),
    id: str | None = None,
) -> HumanMessage:
    """Return a message by which a hearer takes a speaker's word, or does not.

    It holds for what was said before too. Only the hearer and those in `known_to` know of it.
    """
    hearer, speakers, others = name(hearer), _some(speaker), names(known_to)
    witnesses = Witnesses(also=others)
    action = validated(Trust, by=hearer, people=speakers, trusted=trusted, witnesses=witnesses)
    text = f"{hearer} {'trusts' if trusted else 'distrusts'} {listed(speakers)}."
    label = {"actions": (action,), "names": display_names((hearer, *speakers, *others))}
    return _message(HOST, text, id, kind="act", **label)


def mute(people: Names, muted: bool = True, *, id: str | None = None) -> HumanMessage:
    """Return a message after which people's words are refused and their agents take no turn.

    They go on perceiving. `muted=False` ends it.
    """
    return _by(people, Mute, id, muted=muted)


def retract(message_id: str, *, id: str | None = None) -> HumanMessage:
    """Return a message that takes an earlier one out of every view and every later prompt."""
    text = f"Message {message_id} is retracted."
    return _message(HOST, text, id, kind="retract", target=_text(message_id))


def name(value: object) -> str:
    """Return `value` if it can be a name: one line of text, and not too long."""
    if not isinstance(value, str):
        raise InputError(f"A name is text, not {type(value).__name__}.")
    return value if isinstance(value, Person) else checked(value, "person, place or channel")


def names(people: Names) -> tuple[str, ...]:
    """Return one name or several as a tuple."""
    if isinstance(people, str) or not isinstance(people, Iterable):
        return (name(people),)
    return tuple(dict.fromkeys(name(person) for person in people))


def _granting(
    source: str, people: Names, granted: bool, by: str | None, id: str | None
) -> HumanMessage:
    people, by = _some(people), by if by is None else name(by)
    action = Grant(id=_text(source), people=people, granted=granted)
    text = f"{listed(people)} may {'' if granted else 'not '}be told of message {source}."
    label = {"actions": (action,), "by": by, "names": display_names((*people, by))}
    return _message(HOST, text, id, kind="act", **label)


def _by(people: Names, kind: type[Action], id: str | None, **fields: Any) -> HumanMessage:
    people = _some(people)
    return act(validated(kind, people=people, **fields), id=id, people=people)


def _some(people: Names) -> tuple[str, ...]:
    if listed := names(people):
        return listed
    raise InputError("Name at least one person.")


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"Expected text, not {type(value).__name__}.")
    return value


def _message(speaker: str, content: Content, id: str | None, **fields: Any) -> HumanMessage:
    label = validated(MessageLabel, **fields)
    if not isinstance(content, list) or not all(isinstance(b, str | dict) for b in content):
        content = _text(content)
    try:
        check_size(content, is_document=label.kind == "narrate")
        if not is_storable(content):
            raise InputError("A message holds something that is not valid Unicode text.")
    except InputError as error:
        error.message_id, error.message_ids = id, (id,) if id else ()
        raise
    return HumanMessage(
        content,
        name=str(speaker),
        id=str(uuid4()) if id is None else _text(id),
        additional_kwargs={LABEL: label.dump()},
    )
