"""What a view hands out: events and beliefs, with nothing from outside the view."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.believing import Basis, Ground, doubt, first_sighting
from tomplugin.beliefs.events import Event, Speech
from tomplugin.beliefs.facts import Fact, Kind
from tomplugin.beliefs.lens import Lens

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NOT_SPEECH = Speech(None, reported=True)


@dataclass(frozen=True, slots=True)
class Percept:
    """An event as a view has it: its audience is only what the chain takes it to be."""

    text: str
    speaker: str | None
    facts: tuple[Fact, ...]
    """What happened, or for speech what was claimed."""
    audience: Audience
    is_speech: bool
    reported: bool
    """The text is a narrator's, not the speaker's own words."""
    channel: str | None
    private: bool
    secret: bool
    """Its hearers are not meant to pass it on."""
    event: Event = field(compare=False, repr=False)
    """The host's record, with the whole audience and the ids. Never show it to an agent."""

    @property
    def time(self) -> datetime | None:
        """When it was sent, if the host said."""
        return self.event.time

    @property
    def line(self) -> str:
        """The text with its speaker. Further lines are indented, so none can pose as another's."""
        text = _LINE_BREAK.sub("\n    ", self.text)
        return text if self.reported or not text else f"{self.speaker}: {text}"


def perceive(lens: Lens, event: Event) -> Percept:
    """Return an event that is in view, as the view has it."""
    speech = event.speech or _NOT_SPEECH
    return Percept(
        event.text,
        speech.speaker,
        lens.facts(event),
        lens.shown(event) or Audience(),
        event.speech is not None,
        speech.reported,
        speech.channel,
        speech.private,
        speech.secret,
        event,
    )


@dataclass(frozen=True, slots=True)
class Belief:
    """What a view holds about one attribute of one subject."""

    subject: str
    attribute: str
    value: str | None
    """`None` when the old value is known not to hold, and no new one is known."""
    basis: Basis
    """Seen, told by someone, said by the believer, read on a label, seen to be gone, or
    reported to be this person's belief."""
    kind: Kind | None = field(compare=False, repr=False)
    _lens: Lens = field(compare=False, repr=False)
    _ground: Ground = field(compare=False, repr=False)

    @property
    def evidence(self) -> Percept:
        """The event that this belief comes from."""
        lens = self._lens
        if self.basis == "reported":
            lens = lens._replace(chain=lens.chain[:-1])
        return perceive(lens, first_sighting(lens, self._ground))

    @property
    def confidence(self) -> float:
        """How sure the reader was that the evidence says this, from 0 to 1."""
        return self._ground.fact.confidence

    @property
    def doubtful(self) -> bool:
        """Whether a later message seemed to change this, and no new value could be read."""
        return doubt(self._lens, self._ground) is not None


def believe(lens: Lens, found: Ground) -> Belief:
    """Return the belief that rests on a ground."""
    fact = found.fact
    return Belief(fact.subject, fact.attribute, fact.value, found.basis, fact.kind, lens, found)
