"""A scenario: who is there, what each alone knows, and how turns are taken."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from tomplugin import limits
from tomplugin.agents._log.labels import HOST
from tomplugin.beliefs.names import checked, fold, unknown
from tomplugin.beliefs.rules import resolve
from tomplugin.errors import InputError

FORMAT = 1
TURNS = 100_000

Order = Literal["round_robin", "addressed", "model"]


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else () if value in ("", None) else (value,)


_Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.MESSAGE_CHARACTERS),
]
_Name = Annotated[str, AfterValidator(checked)]
_Texts = Annotated[tuple[_Text, ...], BeforeValidator(_listed)]
_Names = Annotated[tuple[_Name, ...], BeforeValidator(_listed)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Alteration(_Part):
    """A real change, such as a thing's new `location`."""

    subject: _Name
    attribute: _Name = "location"
    value: _Name


class ScriptStep(_Part):
    """One turn of a script: a change, then words, then a move. An empty one passes."""

    say: _Texts = ()
    """The words, or several from which the seed picks one."""
    to: _Names = ()
    channel: _Name | None = None
    secret: bool = False
    change: Alteration | None = None
    enter: _Name | None = None
    leave: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, data: Any) -> Any:
        return {"say": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.to or self.secret) and not self.say:
            raise InputError("`to` and `secret` need something to `say`.")
        if "to" in self.model_fields_set and not self.to:
            raise InputError("`to` names nobody. Leave it out to speak aloud.")
        if "channel" in self.model_fields_set and (self.to or not (self.channel and self.say)):
            raise InputError("`channel` needs a name and something to `say`, and no `to`.")
        if self.enter and self.leave:
            raise InputError("A step can `enter` or `leave`, not both.")
        return self


class Persona(_Part):
    """One participant. Nobody else is given any of this, apart from the name."""

    name: _Name
    persona: str = ""
    place: _Name | None = None
    knows: _Texts = ()
    secrets: _Texts = ()
    script: Annotated[tuple[ScriptStep, ...], BeforeValidator(_listed)] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class Happening(_Part):
    """The narrator's words before a turn, which those at the scene perceive."""

    turn: int = Field(ge=1)
    narrate: _Text


class Scenario(_Part):
    """All that a group chat starts from."""

    version: int = FORMAT
    title: str = ""
    setting: str = ""
    """Everyone is told this, wherever they are."""
    places: _Names = ()
    """People start in the first, unless they have a `place`."""
    people: tuple[Persona, ...] = Field(min_length=1, max_length=limits.PARTICIPANTS)
    channels: dict[_Name, _Names] = {}
    """The members of each. Nobody else knows of it."""
    events: Annotated[tuple[Happening, ...], BeforeValidator(_listed)] = ()
    order: Order = "round_robin"
    turns: int | None = Field(None, ge=0, le=TURNS)
    seed: int = 0
    rules: str = "default"
    tools: bool = True
    """Whether models get the tools to look into their view and to act."""

    @property
    def names(self) -> tuple[str, ...]:
        """The participants, in the order listed."""
        return tuple(person.name for person in self.people)

    @property
    def length(self) -> int:
        """The stated number of turns, or else a round for each step of the longest script."""
        rounds = max(len(person.script) for person in self.people) or 3
        return rounds * len(self.people) if self.turns is None else self.turns

    def person(self, name: str) -> Persona:
        """Return a participant by name."""
        for person in self.people:
            if fold(person.name) == fold(name):
                return person
        raise unknown(name, self.names)

    def channels_of(self, name: str) -> tuple[str, ...]:
        """Return the channels of which a participant is a member."""
        return tuple(one for one, some in self.channels.items() if fold(name) in map(fold, some))

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("version", FORMAT)) != str(FORMAT):
            raise InputError(f"Its `version` is not {FORMAT}, the one that this tomplugin reads.")
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        resolve(self.rules)
        taken = {fold(HOST)}
        for name in (*self.names, *self.places):
            if fold(name) in taken:
                raise InputError(
                    f"The name {name!r} is taken. Each person and place needs its own."
                )
            taken.add(fold(name))
        if len(set(map(fold, self.channels))) < len(self.channels):
            raise InputError("Two channels have the same name.")
        for channel, members in self.channels.items():
            if not [self.person(member) for member in members]:
                raise InputError(f"The channel {channel!r} has no members.")
        for person in self.people:
            for place in (person.place, *(step.enter for step in person.script)):
                if place is not None and fold(place) not in map(fold, self.places):
                    raise InputError(f"{unknown(place, self.places, 'place')} List it in `places`.")
            for step in person.script:
                for hearer in step.to:
                    self.person(hearer)
                own = map(fold, self.channels_of(person.name))
                if step.channel and fold(step.channel) not in own:
                    raise InputError(f"List {person.name} in `channels`, under {step.channel!r}.")
        return self
