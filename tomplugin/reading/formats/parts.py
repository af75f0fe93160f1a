"""What a document is made of, whatever its format."""

from typing import NamedTuple


class Turn(NamedTuple):
    """One participant's message. Its text speaks for nobody else."""

    speaker: str
    text: str
    to: tuple[str, ...] | None = None
    """The stated audience: `None` when none is stated, empty when it is the speaker alone."""
    bcc: tuple[str, ...] = ()
    manner: str = ""
    """A note beside the speaker's name, such as "entering"."""
    without: tuple[str, ...] = ()
    """Those who are stated not to hear it, as in "(to everyone except Ben)"."""


class Narration(NamedTuple):
    """The words of the document's narrator: a passage of story, or a stage direction."""

    text: str
    direction: bool = False


class Attendance(NamedTuple):
    """A heading that lists who is there."""

    people: tuple[str, ...]


Part = Turn | Narration | Attendance
