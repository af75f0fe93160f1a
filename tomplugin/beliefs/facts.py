"""Facts: a subject, an attribute and a value."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from tomplugin.tuples import unpacks_as

LOCATION = "location"
CONTENTS = "contents"
LABEL = "label"

HERE = "here"
"""The place of a conversation or story that names none."""

Kind = Literal["place", "container", "surface", "person"]


@unpacks_as(5)
class Fact(NamedTuple):
    """One attribute of one subject. Within a view, a newer value replaces the older one.

    Locations nest: the key is in the box, and the box is in the hall. A value of `None` says
    that the old value no longer holds. As a tuple, a fact is its first five fields.
    """

    subject: str
    attribute: str
    value: str | None
    kind: Kind | None = None
    """What the value of a location is. Containers hide what they hold; surfaces show it."""
    visible: bool = False
    """Whether anyone who sees the subject sees this too, as with a broken window."""
    confidence: Annotated[float, Field(ge=0, le=1)] = 1.0
    """How sure the reader was that the words say this, from 0 to 1."""
    doubted: bool = False
    """Speech only casts doubt on the value held so far, which stands. It gives no value."""
    believer: str | None = None
    """Speech only reports that this person believes the value."""

    @property
    def is_claim(self) -> bool:
        """Whether this says how things are, and is neither a doubt nor a reported belief."""
        return not self.doubted and self.believer is None
