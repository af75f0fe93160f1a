"""The form of a model's reply. It is flat, since providers differ in the schemas they accept."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    field_validator,
    model_validator,
)

from tomplugin.beliefs.facts import Fact, Kind
from tomplugin.beliefs.names import checked

_LONGEST_VALUE = 2_000

Name = Annotated[str, AfterValidator(lambda name: checked(name, "person or thing"))]
Value = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST_VALUE)
]
Deed = Literal[
    "enter",
    "leave",
    "happen",
    "say",
    "think",
    "container",
    "look",
    "distracted",
    "attentive",
    "recap",
]


def _compact(schema: dict[str, Any]) -> None:
    """Drop what costs tokens and tells the model nothing: the prompt explains each field."""
    schema.pop("description", None)
    for field in schema["properties"].values():
        for form in (field, field.get("items", {}), *field.get("anyOf", ())):
            for key in ("title", "default", "minLength", "maxLength"):
                form.pop(key, None)


class _Form(BaseModel):
    # A misspelt "only" must not pass as the default audience, so unknown fields are refused.
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, json_schema_extra=_compact
    )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: each for key, each in data.items() if each is not None or key == "value"}


class Triple(_Form):
    """A fact as a model writes it."""

    subject: Name
    attribute: Name
    value: Value | None
    kind: Kind | None = None
    visible: bool = False

    @field_validator("value", mode="before")
    @classmethod
    def _worded(cls, value: Any) -> Any:
        return ("yes" if value else "no") if isinstance(value, bool) else value

    def as_fact(self) -> Fact:
        """Return the engine's form of it."""
        return Fact(self.subject, self.attribute.lower(), self.value, self.kind, self.visible)


class Spotted(_Form):
    """Someone knows of a secret watcher."""

    by: Name
    watcher: Name


class Step(_Form):
    """One thing that happens in a numbered line. `prompts/read_document.txt` gives the meanings."""

    line: int
    do: Deed
    who: list[Name] = []
    words: str | None = None
    before: int | None = None
    place: Name | None = None
    thing: Name | None = None
    result: str | None = None
    facts: list[Triple] = []
    to: list[Name] | None = None
    lie: bool = False
    secretly: bool = False
    noticed: bool = False
    open: bool | None = None
    transparent: bool | None = None
    label: Value | None = None
    only: list[Name] | None = None
    also: list[Name] = []
    absent: list[Name] = []
    missed: list[Name] = []
    watching: list[Name] = []
    spotted: list[Spotted] = []

    @property
    def people(self) -> list[str]:
        """Everyone whom the step names."""
        lists = (self.who, self.to, self.only, self.also, self.absent, self.missed, self.watching)
        pairs = [name for each in self.spotted for name in (each.by, each.watcher)]
        return [name for names in lists for name in names or ()] + pairs


class Steps(_Form):
    """The reply for a piece of a document."""

    steps: list[Step]


class Claims(_Form):
    """The reply for a live message."""

    facts: list[Triple]


class NumberedTriple(Triple):
    """A fact, with the number of the message that states it."""

    message: int


class NumberedClaims(_Form):
    """The reply for messages that are read together."""

    facts: list[NumberedTriple]


class Contradictions(_Form):
    """The reply for pairs of statements."""

    contradicted: list[int]
