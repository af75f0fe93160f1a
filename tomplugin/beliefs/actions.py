"""Actions: what a reader, a planner or a host says happened. The world turns them into events."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tomplugin.beliefs.facts import Fact, Kind


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Witnesses(_Frozen):
    """Corrections to the usual audience of an action, which is everyone at its place."""

    only: tuple[str, ...] | None = None
    """These perceive it, with the actor, and nobody else does by being there."""
    also: tuple[str, ...] = ()
    """These openly perceive it too, wherever they are."""
    without: tuple[str, ...] = ()
    """These do not perceive it, and the others know that."""
    missed: tuple[str, ...] = ()
    """These do not perceive it, while the others think that they do."""
    secret: tuple[str, ...] = ()
    """These perceive it, and the others do not know that."""
    aware: tuple[tuple[str, str], ...] = ()
    """Pairs of a perceiver and a secret watcher of whom that perceiver knows."""


class _Action(_Frozen):
    text: str | None = None
    """The words that the audience gets: `None` for a plain description, "" for no line at all."""
    witnesses: Witnesses | None = None


class Enter(_Action):
    """People arrive, leaving wherever they were, and see who and what is visible there."""

    action: Literal["enter"] = "enter"
    people: tuple[str, ...] = Field(min_length=1)
    place: str | None = None
    """By default the place that they last left, or else where the conversation is."""
    secretly: bool = False
    """They hide there, as secret watchers of all that follows, until they enter openly."""
    destination_seen: bool = False
    """Those left behind get this text and learn the place, not only that they left."""
    carrying: tuple[str, ...] = ()
    """Things brought along in plain sight, which then lie in the place."""


class Leave(_Action):
    """People go away from wherever they are, to no known place."""

    action: Literal["leave"] = "leave"
    people: tuple[str, ...] = Field(min_length=1)
    place: str | None = None
    """Where they were, used only for someone whose place is not yet known."""
    secretly: bool = False
    """The others go on thinking that they are there."""


class Change(_Action):
    """An attribute really takes a value. With `location`, a thing is put, moved or taken."""

    action: Literal["change"] = "change"
    subject: str
    attribute: str
    value: str | None
    by: str | None = None
    place: str | None = None
    """By default where `by` is, or else where the value or the subject is."""
    kind: Kind | None = None
    """What a new location is. One never met before is a closed container, at this place."""
    visible: bool = False
    """Whether those who come later see it. A location follows its container instead."""


def change_fields(fact: Fact) -> dict[str, Any]:
    """Return the fields of the `Change` that makes a fact so."""
    return {name: part for name, part in fact._asdict().items() if name in Change.model_fields}


class Container(_Action):
    """A container is introduced, opened or closed. What it then shows, those there see."""

    action: Literal["container"] = "container"
    name: str
    by: str | None = None
    place: str | None = None
    open: bool | None = None
    transparent: bool | None = None
    label: str | None = None
    """What it is marked as holding, which is believed by those who know no better."""


class Look(_Action):
    """Someone looks into a container, or over a place. Only the looker sees what is there."""

    action: Literal["look"] = "look"
    by: str
    target: str


class Attend(_Action):
    """People stop perceiving what goes on around them (asleep, distracted), or start again."""

    action: Literal["attend"] = "attend"
    people: tuple[str, ...] = Field(min_length=1)
    attentive: bool
    noticed: bool = False
    """The others can tell, so they do not count on these people perceiving anything."""


class Say(_Action):
    """Someone speaks or writes. `facts` are claims: they never change reality."""

    action: Literal["say"] = "say"
    speaker: str
    facts: tuple[Fact, ...] = ()
    to: tuple[str, ...] | None = None
    """Exactly these hear it, wherever they are. By default, everyone with the speaker."""
    bcc: tuple[str, ...] = ()
    channel: str | None = None
    reported: bool = False
    """`text` is a narrator's sentence about the speech, not the speaker's own words."""
    lie: bool = False
    """The speaker is known not to mean it. Hearers cannot tell."""
    secret: bool = False
    """Its hearers are not meant to pass it on."""
    readings: tuple[tuple[str, tuple[Fact, ...]], ...] = ()
    """What it claims to each perceiver who lacks the context that the others share."""
    time: datetime | None = None
    """When it was sent."""
    reply_to: str | None = None
    """The id of the message that it replies to, which the log need not hold."""
    key: str | None = None
    """What the `reply_to` of another message calls it, when both are recorded under one id."""


class Brief(_Action):
    """The host tells these people something, and nobody else. `facts` are claims."""

    action: Literal["brief"] = "brief"
    to: tuple[str, ...] = Field(min_length=1)
    facts: tuple[Fact, ...] = ()
    secret: bool = False
    """Its hearers are not meant to pass it on."""
    time: datetime | None = None
    readers: tuple[str, ...] = ()
    """These may be told of it, and are not taken to know it."""


class CatchUp(_Action):
    """People are told all that `by` heard said openly since they last left, or from the start."""

    action: Literal["catch_up"] = "catch_up"
    people: tuple[str, ...] = Field(min_length=1)
    by: str


class Happen(_Action):
    """Anything else, understood or not. `facts` really hold from now on."""

    action: Literal["happen"] = "happen"
    facts: tuple[Fact, ...] = ()
    by: str | None = None
    place: str | None = None
    """By default where `by` is, or else where the conversation is."""


class Membership(_Action):
    """People join or quit a channel, in sight of its members. The first join creates it."""

    action: Literal["membership"] = "membership"
    channel: str
    people: tuple[str, ...] = Field(min_length=1)
    member: bool = True
    history: bool = False
    """Those who join may be told of the channel's earlier messages, until they quit."""
    public: bool = False
    """The channel becomes public, as by `Publish`."""


class Publish(_Action):
    """Anyone may be told of a channel's messages, past and future. Or that ends."""

    action: Literal["publish"] = "publish"
    channel: str
    public: bool = True


class Grant(_Action):
    """People may be told of a message, story or document from now on, or may no longer be."""

    action: Literal["grant"] = "grant"
    id: str
    people: tuple[str, ...] = Field(min_length=1)
    granted: bool = True


class Trust(_Action):
    """Someone takes the word of these people, or does not, on all that they said or will say.

    Only that person knows of it, unless `witnesses` adds others.
    """

    action: Literal["trust"] = "trust"
    by: str
    people: tuple[str, ...] = Field(min_length=1)
    trusted: bool = True


class Mute(_Action):
    """People may not speak anywhere from now on, or may again. They go on perceiving."""

    action: Literal["mute"] = "mute"
    people: tuple[str, ...] = Field(min_length=1)
    muted: bool = True


Action = Annotated[
    Enter
    | Leave
    | Change
    | Container
    | Look
    | Attend
    | Say
    | Brief
    | CatchUp
    | Happen
    | Membership
    | Publish
    | Grant
    | Trust
    | Mute,
    Field(discriminator="action"),
]
"""Any typed action, as `Tracker.record` and `act` take them."""
