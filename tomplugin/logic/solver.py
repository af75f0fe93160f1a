"""Answers the queries of a problem."""

from collections.abc import Callable

from oxidd.bcdd import BCDDFunction as Diagram

from tomplugin.errors import LimitError
from tomplugin.limits import enforce
from tomplugin.logic.diagrams import Workspace, within_limits
from tomplugin.logic.errors import FormulaError
from tomplugin.logic.formulas import Atom, Formula
from tomplugin.logic.limits import Limits
from tomplugin.logic.queries import FormulaQuery, Problem, Result, State
from tomplugin.logic.semantics import Semantics, variable_order

Locate = Callable[[int, str], FormulaError]


def solve(problem: Problem, limits: Limits, locate: Locate | None = None) -> list[Result]:
    """Answer each query. `locate` places an error in the text that the problem came from."""
    order = _order(problem, limits)

    def work(space: Workspace) -> list[Result]:
        solver = _Solver(problem, order, space, limits, locate)
        return [solver.answer(query) for query in problem.queries]

    return within_limits(work, len(order), limits)


def count_states(problem: Problem, limits: Limits) -> int:
    """How many lawful states satisfy the problem's only query."""
    order = _order(problem, limits)

    def work(space: Workspace) -> int:
        semantics = Semantics(problem, order, space)
        holds, _ = semantics.meaning(problem.queries[0].formula)
        return _count(semantics.law & holds, len(problem.atoms))

    return within_limits(work, len(order), limits)


def _order(problem: Problem, limits: Limits) -> dict[Atom | Formula, int]:
    order = variable_order(problem)
    enforce("variables", len(order), limits.variables)
    return order


def _count(states: Diagram, atoms: int) -> int:
    variables = states.manager.num_vars()
    return states.sat_count(variables) >> (variables - atoms)


class _Solver:
    def __init__(
        self,
        problem: Problem,
        order: dict[Atom | Formula, int],
        space: Workspace,
        limits: Limits,
        locate: Locate | None,
    ) -> None:
        self.semantics = Semantics(problem, order, space)
        self.atoms = [(name, order[name]) for name in problem.atoms]
        self.space = space
        self.limits = limits
        self.locate = locate
        self.listed = 0

    def answer(self, query: FormulaQuery) -> Result:
        law = self.semantics.law
        holds, vacuous = self.semantics.meaning(query.formula)
        if query.kind == "TRUE?":
            return self.at_state(query, holds, vacuous)
        impossible = law.imp(vacuous).valid()
        if query.kind == "WHERE?":
            return Result(query.kind, self.states(law & holds), vacuous=impossible)
        failure = (law & ~holds).pick_cube()
        if failure is None:
            return Result(query.kind, True, vacuous=impossible)
        return Result(query.kind, False, [name for name, number in self.atoms if failure[number]])

    def at_state(self, query: FormulaQuery, holds: Diagram, vacuous: Diagram) -> Result:
        law, true = self.semantics.law, set(query.state)
        values = [(number, name in true) for name, number in self.atoms]
        if law.satisfiable() and not law.eval(values):
            if self.locate and query.token is not None:
                raise self.locate(query.token + 1, "expected a state that keeps the law.")
            raise FormulaError("The state breaks the law.")
        impossible = not law.satisfiable() or vacuous.eval(values)
        return Result(query.kind, holds.eval(values), vacuous=impossible)

    def states(self, wanted: Diagram) -> list[State]:
        count = _count(wanted, len(self.atoms))
        if self.listed + count > self.limits.states:
            size = f"{self.listed + count:,}" if count < 10**15 else "over 10^15"
            raise LimitError(
                f"Too many states to list: {size}, and the limit is {self.limits.states:,}."
            )
        self.listed += count
        found: list[tuple[int, ...]] = []
        waiting: list[tuple[Diagram, int, tuple[int, ...]]] = [(wanted, 0, ())] if count else []
        while waiting:
            self.space.tick()
            node, place, true = waiting.pop()
            if place == len(self.atoms):
                found.append(true)
                continue
            branches = node.cofactors() if node.node_var() == self.atoms[place][1] else None
            high, low = branches or (node, node)
            if low.satisfiable():
                waiting.append((low, place + 1, true))
            if high.satisfiable():
                waiting.append((high, place + 1, (*true, place)))
        return [[self.atoms[place][0] for place in true] for true in sorted(found)]
