"""What is asked of a structure, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tomplugin.logic.formulas import Atom, Formula

QueryKind: TypeAlias = Literal["VALID?", "WHERE?", "TRUE?"]
State: TypeAlias = list[Atom]
"""The atoms that are true; all others are false."""


class FormulaQuery(NamedTuple):
    """One question. `state` is for `TRUE?`, and `token` is its place in the text, if any."""

    kind: QueryKind
    formula: Formula
    state: tuple[Atom, ...] = ()
    token: int | None = None


class Problem(NamedTuple):
    """A structure with its queries, every name in them known to be declared."""

    atoms: tuple[Atom, ...]
    law: Formula
    observes: Mapping[str, frozenset[Atom]]
    queries: tuple[FormulaQuery, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """The answer to one query."""

    query: QueryKind
    value: bool | list[State]
    """A bool, or for `WHERE?` the states, sorted."""
    counterexample: State | None = None
    """For a failed `VALID?`, a lawful state in which the formula is false."""
    vacuous: bool = False
    """The premises (the law, leading announcements, or the left of `->`) cannot hold."""

    def __bool__(self) -> bool:
        return bool(self.value)

    def __str__(self) -> str:
        if isinstance(self.value, bool):
            text = f"{self.query} {self.value}"
        else:
            count = len(self.value)
            text = f"{self.query} {count:,} state{'' if count == 1 else 's'}"
        if self.counterexample is not None:
            text += f" (counterexample: {braced(self.counterexample)})"
        if self.vacuous:
            text += " (vacuous: the premises are impossible)"
        states = [] if isinstance(self.value, bool) else self.value
        return "\n".join([text, *(f"  {braced(state)}" for state in states)])


@dataclass(frozen=True, slots=True)
class Report:
    """The answers to the queries of one text, in their order."""

    results: list[Result]

    def __str__(self) -> str:
        return "\n".join(map(str, self.results)) or "The structure is well formed; no queries."


def braced(state: State) -> str:
    """A state as SMCDEL text writes it: `{1,3}`."""
    return "{" + ",".join(map(str, state)) + "}"
