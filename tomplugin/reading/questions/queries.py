"""Queries: what a question asks, with its minds peeled off one at a time."""

from dataclasses import dataclass, field
from typing import Literal

Level = Literal["container", "place", "person"]


@dataclass(frozen=True)
class Where:
    """Where is the key? In which room? Who has it? Where did Ana put it?"""

    thing: str
    level: Level | None = None
    by: str | None = None
    seeking: bool = field(default=False, compare=False, repr=False)
    """It asks where someone will look, and not only what they believe."""


@dataclass(frozen=True)
class Contents:
    """What is in the box? Who is in the hall? With `supposed`: what should be in it?"""

    container: str
    people: bool = False
    supposed: bool = False


@dataclass(frozen=True)
class Detail:
    """Any other open question: `asking` is "how much", and `text` is "the guitar cost"."""

    asking: str
    text: str
    past: bool = False
    """It asks what happened, and not how things stand."""


@dataclass(frozen=True)
class Statement:
    """Is this so?"""

    text: str
    granted: bool = False
    """The question presents it as information that was given."""


@dataclass(frozen=True)
class Topic:
    """Anything about this."""

    text: str


@dataclass(frozen=True)
class Thinks:
    """The inner question, put to the person's view."""

    person: str
    about: "Ask"


@dataclass(frozen=True)
class Knows:
    """Does the person have the right answer to the inner question?"""

    person: str
    about: "Ask"
    hearing: bool = False
    """To have heard it is enough, believed or not."""


@dataclass(frozen=True)
class Said:
    """The inner question, put to the person's own words."""

    person: str
    about: "Ask"


@dataclass(frozen=True)
class Mistaken:
    """Does the person hold a false belief about this, or about anything?"""

    person: str
    about: Topic


@dataclass(frozen=True)
class Lied:
    """Did the person claim something that they took to be false? `about` names the hearer."""

    person: str
    about: Topic


@dataclass(frozen=True)
class Missed:
    """What went on that the person did not perceive?"""

    person: str
    about: Topic


@dataclass(frozen=True)
class Not:
    """The opposite of a yes-or-no question."""

    about: "Ask"


@dataclass(frozen=True)
class Who:
    """Of whom does this hold? The person in `about` is left empty."""

    about: Thinks | Knows | Mistaken | Said | Lied
    negated: bool = False
    among: tuple[str, ...] = ()
    """The people who are asked about, if not everyone."""
    needs: Literal["all", "any"] | None = None
    """Answer yes or no, by whether it holds of all of them or of any."""


Worldly = Where | Contents | Detail | Statement | Topic
Ask = Worldly | Thinks | Knows | Said | Mistaken | Lied | Missed | Not | Who


@dataclass(frozen=True)
class Moment:
    """A time other than now. A bare "before" is before the latest change."""

    relation: Literal["first", "before", "after"]
    event: str | None = None


@dataclass(frozen=True)
class ParsedQuestion:
    """A question as read."""

    ask: Ask
    moment: Moment | None = None
    polar: bool = False
    """It can be answered by yes or no."""
    options: tuple[str, ...] = ()
    """Choices written into the question itself."""

    @property
    def is_factual(self) -> bool:
        """It asks where something is or what is in it, which needs no insight into anyone."""
        return isinstance(self.ask, Where | Contents)


def peel(ask: Ask) -> tuple[tuple[str, ...], Ask]:
    """Split off the chain: "Ana thinks that Ben thinks X" gives `("Ana", "Ben")` and X."""
    chain = []
    while isinstance(ask, Thinks):
        chain.append(ask.person)
        ask = ask.about
    return tuple(chain), ask


def wording(ask: Ask, moment: Moment | None = None) -> str:
    """Word a query as a direct question, as one about the world is put to a model."""
    be, when = "is", ""
    now = "" if moment else " now"  # without it, small models give the first place mentioned
    if moment and (moment.relation != "after" or moment.event):
        be = "was"
        when = " at the beginning" if moment.relation == "first" else f" {moment.relation}"
        when += f" {moment.event}" if moment.event else ""
    match ask:
        case Where(thing, "person"):
            return f"Who {'had' if when else 'has'} {thing}{when}?"
        case Where(thing, level, by):
            where = {None: "Where", "place": "In which room"}.get(level, "In which container")
            asked = f"did {by} put {thing}" if by else f"{be} {thing}{now}"
            return f"{where} {asked}{when}?"
        case Contents(container, people, supposed):
            verb = "should be" if supposed else be
            when = when or ("" if supposed else now)
            return f"{'Who' if people else 'What'} {verb} in {container}{when}?"
        case Detail("whether", text) | Statement(text):
            return f"Is it true that {text.rstrip('.')}?"
        case Detail(asking, text):
            return f"{asking.capitalize()} {_inverted(text)}{when}?"
        case Topic(text):
            return f"What is known about {text}?"
        case _:
            return wording(ask.about, moment)


def _inverted(clause: str) -> str:
    """Turn "the code is" into "is the code"."""
    rest, _, last = clause.rpartition(" ")
    return f"{last} {rest}" if rest and last in ("is", "are", "was", "were") else clause


def subject_of(ask: Ask) -> str:
    """Return the words that say what a query is about, without its minds."""
    match ask:
        case Where(thing):
            return thing
        case Contents(container):
            return container
        case Detail(_, text) | Statement(text) | Topic(text):
            return text
        case _:
            return subject_of(ask.about)
