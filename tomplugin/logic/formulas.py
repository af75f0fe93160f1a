"""Formulas of dynamic epistemic logic, and the functions that build them.

>>> muddy = atom("Ana is muddy")
>>> claim = announce(muddy, then=knows("Ben", knows("Ana", muddy)))
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from typing import TypeAlias

from tomplugin.logic.errors import FormulaError

Atom: TypeAlias = int | str


class Op(IntEnum):
    """What a formula does with its parts. Those from `KNOWS` on depend on the structure."""

    ATOM = auto()
    NOT = auto()
    AND = auto()  # true when it has no parts
    OR = auto()  # false when it has no parts
    XOR = auto()  # an odd number of parts hold
    ONE_OF = auto()  # exactly one part holds
    IMPLIES = auto()
    IFF = auto()
    FOR_ALL = auto()  # whatever the values of `atoms`, the law notwithstanding
    EXISTS = auto()
    KNOWS = auto()  # `agents` know it if they pool what they observe
    KNOWS_WHETHER = auto()
    COMMON = auto()  # `agents` all know it, know that they do, and so on
    COMMON_WHETHER = auto()
    ANNOUNCE = auto()  # parts: the news, and what then holds; no `agents` means in public
    ANNOUNCE_WHETHER = auto()


class Formula:
    """A statement about atoms and knowledge. Combine formulas with `~`, `&`, `|` and `^`."""

    __slots__ = ("agents", "atoms", "depth", "modal", "op", "parts")

    def __init__(
        self,
        op: Op,
        parts: tuple[Formula, ...] = (),
        agents: tuple[str, ...] = (),
        atoms: tuple[Atom, ...] = (),
    ) -> None:
        self.op = op
        self.parts = parts
        self.agents = agents
        self.atoms = atoms
        depth, modal = 0, op >= Op.KNOWS
        for part in parts:
            if not isinstance(part, Formula):
                raise FormulaError(f"Expected a formula, such as atom('p'), and got {part!r}.")
            modal = modal or part.modal
            if part.depth > depth:
                depth = part.depth
        self.depth: int = depth + 1
        self.modal: bool = modal

    def __invert__(self) -> Formula:
        return self.parts[0] if self.op is Op.NOT else Formula(Op.NOT, (self,))

    def __and__(self, other: Formula) -> Formula:
        return self._joined(Op.AND, other)

    def __or__(self, other: Formula) -> Formula:
        return self._joined(Op.OR, other)

    def __xor__(self, other: Formula) -> Formula:
        return self._joined(Op.XOR, other)

    def implies(self, other: Formula) -> Formula:
        """If this holds, so does `other`."""
        return Formula(Op.IMPLIES, (self, other))

    def iff(self, other: Formula) -> Formula:
        """Both hold, or neither does."""
        return Formula(Op.IFF, (self, other))

    def __bool__(self) -> bool:
        raise TypeError("A formula has no truth value of its own: use ~ & | for not, and, or.")

    def __repr__(self) -> str:
        shown = [*map(repr, self.agents + self.atoms)]
        shown += map(repr, self.parts) if self.depth <= 8 else ["…"]
        return f"{self.op.name.lower()}({', '.join(shown)})"

    def _joined(self, op: Op, other: Formula) -> Formula:
        return Formula(op, (*self.parts, other) if self.op is op else (self, other))


TOP = Formula(Op.AND)
"""The formula that always holds."""
BOTTOM = Formula(Op.OR)
"""The formula that never holds."""


def atom(name: Atom) -> Formula:
    """The basic fact called `name`."""
    return Formula(Op.ATOM, atoms=(name,))


def all_of(formulas: Iterable[Formula]) -> Formula:
    """Every one of `formulas` holds."""
    return Formula(Op.AND, tuple(formulas))


def any_of(formulas: Iterable[Formula]) -> Formula:
    """At least one of `formulas` holds."""
    return Formula(Op.OR, tuple(formulas))


def at_least(count: int, formulas: Iterable[Formula]) -> Formula:
    """`count` or more of `formulas` hold."""
    parts = tuple(formulas)
    if count <= 0 or count > len(parts):
        return TOP if count <= 0 else BOTTOM
    if count in (1, len(parts)):
        return any_of(parts) if count == 1 else all_of(parts)
    # reached[n]: n or more of the parts seen so far hold.
    reached = [TOP]
    for part in reversed(parts):
        with_part = [part if fewer is TOP else all_of([part, fewer]) for fewer in reached]
        either = [any_of(pair) for pair in zip(with_part, reached[1:], strict=False)]
        reached = [TOP, *either, with_part[-1]][: count + 1]
    return reached[count]


def exactly(count: int, formulas: Iterable[Formula]) -> Formula:
    """`count` of `formulas` hold, and no more."""
    parts = tuple(formulas)
    if count == 1 and parts:
        return Formula(Op.ONE_OF, parts)
    return all_of([at_least(count, parts), ~at_least(count + 1, parts)])


def for_all(atoms: Iterable[Atom], formula: Formula) -> Formula:
    """`formula` holds whatever values `atoms` take, even those that the law rules out."""
    return Formula(Op.FOR_ALL, (formula,), atoms=tuple(listed(atoms)))


def exists(atoms: Iterable[Atom], formula: Formula) -> Formula:
    """`formula` holds for some values of `atoms`, even those that the law rules out."""
    return Formula(Op.EXISTS, (formula,), atoms=tuple(listed(atoms)))


def knows(agent: str, formula: Formula) -> Formula:
    """`formula` holds in every state that `agent` cannot rule out."""
    return Formula(Op.KNOWS, (formula,), (agent,))


def knows_whether(agent: str, formula: Formula) -> Formula:
    """`agent` knows `formula`, or knows its negation."""
    return Formula(Op.KNOWS_WHETHER, (formula,), (agent,))


def common_knowledge(agents: Iterable[str], formula: Formula, *, whether: bool = False) -> Formula:
    """`agents` all know `formula`, all know that they do, and so on without end."""
    return Formula(Op.COMMON_WHETHER if whether else Op.COMMON, (formula,), _group(agents))


def distributed_knowledge(
    agents: Iterable[str], formula: Formula, *, whether: bool = False
) -> Formula:
    """`agents` would know `formula` if they pooled what they observe."""
    return Formula(Op.KNOWS_WHETHER if whether else Op.KNOWS, (formula,), _group(agents))


def announce(
    news: Formula, then: Formula, *, to: Iterable[str] | None = None, whether: bool = False
) -> Formula:
    """Once `news` is truthfully announced, `then` holds. False news makes this true.

    With `to`, only those agents hear it; the others see that they learn whether it holds.
    With `whether`, what is announced is the truth value of `news`, whichever it is.
    """
    hearers = () if to is None else _group(to)
    return Formula(Op.ANNOUNCE_WHETHER if whether else Op.ANNOUNCE, (news, then), hearers)


def subformulas(roots: Iterable[Formula], *, modal_only: bool = False) -> Iterator[Formula]:
    """Yield each distinct formula inside `roots` once, in a fixed order."""
    seen: set[Formula] = set()
    waiting = list(roots)
    while waiting:
        formula = waiting.pop()
        if formula not in seen and (formula.modal or not modal_only):
            seen.add(formula)
            waiting += formula.parts
            yield formula


def listed(atoms: Iterable[Atom]) -> Iterable[Atom]:
    """Take a lone name as a list of one, never as its letters."""
    return (atoms,) if isinstance(atoms, str | int) else atoms


def _group(agents: Iterable[str]) -> tuple[str, ...]:
    group = (agents,) if isinstance(agents, str) else tuple(agents)
    if not group:
        raise FormulaError("A group needs at least one agent.")
    return group
