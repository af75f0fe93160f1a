"""Events: what the log holds. Each is stamped with who perceived it, and never changes."""

from datetime import datetime
from typing import Literal, NamedTuple

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.facts import Fact

MarkKind = Literal[
    "person",  # `name` is met for the first time
    "name",  # `name` is a key, and goes by the display name `value`
    "spelling",  # `name` was written as `value` here
    "rewords",  # a view that holds this event does not hold earlier words of its source
    "hiding",  # `name` watches in secret from now on
    "left",  # `name`, whose place was not known, left the place `value`
    "slipped",  # `name` left the place `value` unseen
    "attention",  # `name` stops attending, "noticed" or "unnoticed", or with no value starts again
    "open",  # the container `name` is open, or with no value closed
    "transparent",
    "stash",  # a deed introduces the container `name`, which is not in plain sight
    "member",  # `name` joins the channel `value`
    "nonmember",
    "grant",  # `name` may be told of the source `value`, or with no value of this event's own
    "revoke",
    "history",  # `name` may be told of the earlier messages of the channel `value`
    "public",  # anyone may be told of the channel `name`, or with no value no longer
    "trust",  # `name` takes the word of the person `value`
    "distrust",
    "muted",  # `name` may not speak, or with no value may again
]
TRUSTING = ("trust", "distrust")
NAMING = ("name", "spelling")


class Mark(NamedTuple):
    """A change to the scene that is not a fact to be believed, such as that someone hides."""

    kind: MarkKind
    name: str
    value: str | None = None


class Speech(NamedTuple):
    """What sets a message apart from other events. Its facts are claims."""

    speaker: str | None
    """`None` for the host's briefing."""
    channel: str | None = None
    private: bool = False
    """It went to named people, not to a place or a channel."""
    reported: bool = False
    lie: bool = False
    secret: bool = False
    readings: tuple[tuple[str, tuple[Fact, ...]], ...] = ()
    """What it claims to each perceiver who lacks the context that the others share."""
    reply_to: str | None = None
    """The source that it replies to, or the key of a message in its own source."""
    key: str | None = None


class Event(NamedTuple):
    """One entry of the log. Events sort in the order of the story."""

    position: int
    """Its place in the story. An edit stands where the original stood."""
    moment: int
    """Its place in the log: how many events came before it."""
    source: str
    """The id of the message, document or call that it came from."""
    text: str
    audience: Audience
    facts: tuple[Fact, ...] = ()
    shown: tuple[Fact, ...] = ()
    """What was already so, and is now seen."""
    scans: tuple[str, ...] = ()
    """The places and containers seen whole: what is not shown in them is seen not to be there."""
    marks: tuple[Mark, ...] = ()
    speech: Speech | None = None
    unless: int | None = None
    """The moment of another event. A view that holds that one does not hold this one."""
    supersedes: tuple[int, ...] = ()
    """The moments of the events that this one withdraws."""
    time: datetime | None = None
    """When it was sent, if the host said."""

    @property
    def id(self) -> str:
        """The stable id of this event."""
        return f"{self.source}:{self.moment}"

    @property
    def origin(self) -> int:
        """The moment at which speech was first heard. A repeat of it is later."""
        return self.moment if self.unless is None else self.unless

    @property
    def is_repeat(self) -> bool:
        """Whether this is earlier speech, heard late."""
        return self.speech is not None and self.unless is not None

    @property
    def speaker(self) -> str | None:
        """Who spoke, if this is speech."""
        return self.speech.speaker if self.speech else None

    def facts_for(self, person: str | None) -> tuple[Fact, ...]:
        """Return the facts as `person` understood them, without doubts and reported beliefs."""
        facts = self.reading_of(person)
        for fact in facts:
            if fact.doubted or fact.believer is not None:
                return tuple(fact for fact in facts if fact.is_claim)
        return facts

    def reading_of(self, person: str | None) -> tuple[Fact, ...]:
        """Return all that `person` made of it: facts, doubts and reported beliefs."""
        if self.speech:
            for reader, facts in self.speech.readings:
                if reader == person:
                    return facts
        return self.facts
