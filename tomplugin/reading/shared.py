"""What a message's whole audience shares, which is all that it may be read with."""

from typing import NamedTuple, Self

from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.views import View

REMEMBERED = 60
"""How many lines back a message can refer to a subject in other words."""


class SharedLine(NamedTuple):
    """An earlier line, with what it stated. A narrator or the host is no `speaker`."""

    speaker: str | None
    text: str
    facts: tuple[Fact, ...]


class Shared(NamedTuple):
    """The latest lines that everyone in an audience perceived, and the people that all know of."""

    lines: list[SharedLine]
    people: frozenset[str]
    hearers: frozenset[str]

    @classmethod
    def of(cls, context: View, speaker: str) -> Self:
        """Return the end of a view that is already limited to what an audience shares."""
        recent = context.recent(REMEMBERED)
        lines = [SharedLine(None if p.reported else p.speaker, p.text, p.facts) for p in recent]
        # Only open perceivers: the name of a secret watcher must not change a reading.
        people = context.lens.common.union(*{percept.audience.open for percept in recent})
        return cls(lines, people | {speaker} if speaker else people, context.lens.common)

    def facts(self) -> list[Fact]:
        """Return what the lines stated, newest first."""
        stated = (fact for line in reversed(self.lines) for fact in reversed(line.facts))
        return [fact for fact in stated if fact.is_claim and fact.value != HERE]
