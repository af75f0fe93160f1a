"""Facts: a subject, an attribute and a value."""

from typing import Literal, NamedTuple

LOCATION = "location"
CONTENTS = "contents"
LABEL = "label"

HERE = "here"
"""The place of a conversation or story that names none."""

Kind = Literal["place", "container", "surface", "person"]


class Fact(NamedTuple):
    """One attribute of one subject. Within a view, a newer value replaces the older one.

    Locations nest: the key is in the box, and the box is in the hall. A value of `None` says
    that the old value no longer holds.
    """

    subject: str
    attribute: str
    value: str | None
    kind: Kind | None = None
    """What the value of a location is. Containers hide what they hold; surfaces show it."""
    visible: bool = False
    """Whether anyone who sees the subject sees this too, as with a broken window."""
