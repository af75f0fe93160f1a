"""Turns a formula into the decision diagram of the states in which it holds."""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram
from oxidd.util import BooleanOperator

from tomplugin.logic.diagrams import Workspace
from tomplugin.logic.formulas import Atom, Formula, Op, subformulas
from tomplugin.logic.queries import Problem
from tomplugin.logic.recursion import Recursion, unwound

_ANNOUNCEMENTS = (Op.ANNOUNCE, Op.ANNOUNCE_WHETHER)
_JOINS: dict[Op, Callable[[Diagram, Diagram], Diagram]] = {
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.IMPLIES: Diagram.imp,
    Op.IFF: Diagram.equiv,
}


def variable_order(problem: Problem) -> dict[Atom | Formula, int]:
    """Number the atoms, and the announcements that need a variable for their outcome.

    Branching on each outcome would double the work at every such announcement. Its variable
    sits just after the last atom it speaks of: further away, the law's diagram explodes.
    """
    rank: dict[Atom | Formula, float] = {name: place for place, name in enumerate(problem.atoms)}
    for formula in subformulas((query.formula for query in problem.queries), modal_only=True):
        if formula.op is Op.ANNOUNCE_WHETHER or (formula.op is Op.ANNOUNCE and formula.agents):
            rank[formula] = 0.5 + max(_ranks(formula.parts[0], rank), default=0)
    return {key: number for number, key in enumerate(sorted(rank, key=rank.__getitem__))}


def _ranks(formula: Formula, rank: dict[Atom | Formula, float]) -> Iterable[float]:
    return (rank[name] for part in subformulas([formula]) for name in part.atoms)


class _Situation(NamedTuple):
    """The states still possible, and the outcomes so far that only some agents were told."""

    law: Diagram
    private: tuple[tuple[Diagram, tuple[str, ...]], ...] = ()


class Semantics:
    """The meaning of formulas on one structure."""

    def __init__(self, problem: Problem, order: dict[Atom | Formula, int], space: Workspace):
        self._problem = problem
        self._order = order
        self._space = space
        self._variables = {key: space.manager.var(number) for key, number in order.items()}
        self._plain: dict[Formula, Diagram] = {}
        self._unobserved: dict[tuple[str, ...], Diagram] = {}
        self.law = unwound(self._holds(problem.law, _Situation(space.true)))

    def meaning(self, formula: Formula) -> tuple[Diagram, Diagram]:
        """Where `formula` holds, and where it does so only because a leading premise fails."""
        situation = _Situation(self.law)
        premises = []
        while formula.op in _ANNOUNCEMENTS or formula.op is Op.IMPLIES:
            news = unwound(self._holds(formula.parts[0], situation))
            premises.append((formula, news))
            if formula.op is not Op.IMPLIES:
                situation = self._after(formula, news, situation)
            formula = formula.parts[1]
        holds, vacuous = unwound(self._holds(formula, situation)), self._space.false
        for premise, news in reversed(premises):
            holds = self._before(premise, news, holds)
            vacuous = self._before(premise, news, vacuous)
        return holds, vacuous

    def _holds(self, formula: Formula, situation: _Situation) -> Recursion[Diagram]:
        op = formula.op
        if op in _ANNOUNCEMENTS:
            news = yield self._holds(formula.parts[0], situation)
            then = yield self._holds(formula.parts[1], self._after(formula, news, situation))
            return self._before(formula, news, then)
        parts = []
        for part in formula.parts:
            known = self._plain.get(part)
            parts.append((yield self._holds(part, situation)) if known is None else known)
        self._space.tick()
        if op >= Op.KNOWS:
            return self._knowledge(formula, parts[0], situation)
        result = self._connective(formula, parts)
        if not formula.modal:
            self._plain[formula] = result
        return result

    def _connective(self, formula: Formula, parts: list[Diagram]) -> Diagram:
        op, space = formula.op, self._space
        if op is Op.NOT:
            return ~parts[0]
        if op is Op.ATOM:
            return self._variables[formula.atoms[0]]
        if not parts:
            return space.true if op is Op.AND else space.false
        if op in _JOINS:
            return space.fold(_JOINS[op], parts)
        if op is Op.ONE_OF:
            none, one = space.true, space.false
            for part in reversed(parts):
                space.tick()
                none, one = none & ~part, part.ite(none, one)
            return one
        bound = self._cube(formula.atoms)
        return parts[0].forall(bound) if op is Op.FOR_ALL else parts[0].exists(bound)

    def _knowledge(self, formula: Formula, fact: Diagram, situation: _Situation) -> Diagram:
        know = self._known if formula.op in (Op.KNOWS, Op.KNOWS_WHETHER) else self._common
        result = know(formula.agents, fact, situation)
        if formula.op in (Op.KNOWS_WHETHER, Op.COMMON_WHETHER):
            result |= know(formula.agents, ~fact, situation)
        return result

    def _known(self, agents: tuple[str, ...], fact: Diagram, situation: _Situation) -> Diagram:
        hidden = self._unobserved.get(agents)
        if hidden is None:
            seen = frozenset().union(*(self._problem.observes[agent] for agent in agents))
            hidden = self._cube(name for name in self._problem.atoms if name not in seen)
            self._unobserved[agents] = hidden
        for outcome, hearers in situation.private:
            if not any(agent in hearers for agent in agents):
                hidden &= outcome
        return situation.law.apply_forall(BooleanOperator.IMP, fact, hidden)

    def _common(self, agents: tuple[str, ...], fact: Diagram, situation: _Situation) -> Diagram:
        previous, current = None, fact
        while current != previous:
            previous = current
            for agent in agents:
                self._space.tick()
                current &= self._known((agent,), current, situation)
        return current

    def _after(self, announcement: Formula, news: Diagram, situation: _Situation) -> _Situation:
        self._space.tick()
        outcome = self._variables.get(announcement)
        if outcome is None:
            return _Situation(situation.law & news, situation.private)
        told = ((outcome, announcement.agents),) if announcement.agents else ()
        return _Situation(situation.law & outcome.equiv(news), situation.private + told)

    def _before(self, premise: Formula, news: Diagram, then: Diagram) -> Diagram:
        """Where `premise` holds, given where its conclusion holds afterwards."""
        self._space.tick()
        outcome = self._variables.get(premise)
        if outcome is not None:
            then = outcome.equiv(news).apply_exists(BooleanOperator.AND, then, outcome)
        return then if premise.op is Op.ANNOUNCE_WHETHER else news.imp(then)

    def _cube(self, atoms: Iterable[Atom]) -> Diagram:
        cube = self._space.true
        for name in sorted(atoms, key=self._order.__getitem__, reverse=True):
            cube &= self._variables[name]
        return cube
