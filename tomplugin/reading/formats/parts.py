"""What a document is made of, whatever its format."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from tomplugin.tuples import unpacks_as


@unpacks_as(6)
class Turn(NamedTuple):
    """One participant's message, which speaks for nobody else. As a tuple, its first six fields."""

    speaker: str
    text: str
    to: tuple[str, ...] | None = None
    """The stated audience: `None` when none is stated, empty when it is the speaker alone."""
    bcc: tuple[str, ...] = ()
    manner: str = ""
    """A note beside the speaker's name, such as "entering"."""
    without: tuple[str, ...] = ()
    """Those who are stated not to hear it, as in "(to everyone except Ben)"."""
    channel: str | None = None
    """The channel that it is posted in. `to` then holds the members at that moment."""
    time: datetime | None = None
    id: str | None = None
    reply_to: str | None = None
    """The `id` of the turn that it answers."""
    own_words: str | None = None
    """The text less what it quotes, if it quotes anything. Claims are read from this alone."""
    exported: bool = False
    """A program recorded its names, so they are exact, and none of them is a narrator's."""
    posted: bool = False
    """It was typed in a chat program, where "[Private]" is a label and hides nothing."""

    @property
    def is_remote(self) -> bool:
        """Whether it was sent to its audience, and so shows nothing of where its speaker is."""
        return self.channel is not None or (self.exported and self.to is not None)


class Narration(NamedTuple):
    """The words of the document's narrator: a passage of story, or a stage direction."""

    text: str
    direction: bool = False


class Attendance(NamedTuple):
    """A heading that lists who is there."""

    people: tuple[str, ...]


class Notice(NamedTuple):
    """A chat's own record that people joined or left it."""

    people: tuple[str, ...]
    way: Literal["in", "out", "unsure"]
    """With "unsure", they get nothing until they next post. Readers get only "in" and "out"."""
    text: str = ""
    channel: str | None = None
    by: str | None = None
    """Who did it, and so was a member."""


Part = Turn | Narration | Attendance | Notice
"""One piece of a parsed document."""


class Document(NamedTuple):
    """The parts of a text, with warnings about what was left out or guessed."""

    parts: Sequence[Part]
    warnings: Sequence[str] = ()


def left_out(places: Sequence[str], reason: str) -> list[str]:
    """Return one warning for all the messages that were left out for a reason, if there are any."""
    others = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
    return [f"Left out, {reason}: {places[0]}{others}."] if places else []
