"""Knowledge structures built in Python, with named atoms and agents."""

from collections.abc import Iterable, Mapping
from typing import cast

from tomplugin.limits import enforce
from tomplugin.logic.errors import FormulaError
from tomplugin.logic.formulas import TOP, Atom, Formula, listed, subformulas
from tomplugin.logic.limits import DEFAULT_LIMITS, Limits
from tomplugin.logic.queries import FormulaQuery, Problem, Result, State
from tomplugin.logic.solver import count_states, solve
from tomplugin.logic.writer import write


class Structure:
    """What may be the case (`atoms`, `law`) and which atoms each agent observes.

    All of this is common knowledge. List related atoms side by side: their order is the order
    of the decision diagram.

    >>> from tomplugin.logic import atom, knows_whether
    >>> room = Structure(["rain"], observes={"Ana": ["rain"], "Ben": []})
    >>> room.valid(knows_whether("Ana", atom("rain"))).value
    True
    """

    def __init__(
        self,
        atoms: Iterable[Atom],
        observes: Mapping[str, Iterable[Atom]],
        law: Formula = TOP,
        *,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.atoms = tuple(listed(atoms))
        self.observes = {agent: frozenset(listed(seen)) for agent, seen in observes.items()}
        self.law = law
        self.limits = limits
        self._declared = frozenset(self.atoms)
        if len(self._declared) < len(self.atoms):
            raise FormulaError("An atom is listed twice.")
        for seen in self.observes.values():
            self._require_atoms(seen)
        self._require_names(law)
        if law.modal:
            raise FormulaError("The law cannot speak of knowledge or announcements.")

    def valid(self, formula: Formula) -> Result:
        """Whether `formula` holds in every lawful state; if not, with a counterexample."""
        return self._answer(FormulaQuery("VALID?", formula))

    def holds(self, formula: Formula, state: Iterable[Atom]) -> Result:
        """Whether `formula` holds where the atoms in `state` are true and the others false."""
        return self._answer(FormulaQuery("TRUE?", formula, tuple(listed(state))))

    def where(self, formula: Formula = TOP) -> list[State]:
        """The lawful states in which `formula` holds."""
        return cast(list[State], self._answer(FormulaQuery("WHERE?", formula)).value)

    def count(self, formula: Formula = TOP) -> int:
        """How many lawful states satisfy `formula`, without listing them."""
        return count_states(self._problem(FormulaQuery("WHERE?", formula)), self.limits)

    def source(self, *, valid: Iterable[Formula] = (), where: Iterable[Formula] = ()) -> str:
        """This structure as SMCDEL text, with `VALID?` and then `WHERE?` queries."""
        queries = [FormulaQuery("VALID?", formula) for formula in valid]
        queries += [FormulaQuery("WHERE?", formula) for formula in where]
        return write(self._problem(*queries), self.limits)

    def _answer(self, query: FormulaQuery) -> Result:
        return solve(self._problem(query), self.limits)[0]

    def _problem(self, *queries: FormulaQuery) -> Problem:
        for query in queries:
            self._require_names(query.formula)
            self._require_atoms(query.state)
        return Problem(self.atoms, self.law, self.observes, queries)

    def _require_names(self, formula: Formula) -> None:
        if not isinstance(formula, Formula):
            raise FormulaError(f"Expected a formula, such as atom('p'), and got {formula!r}.")
        enforce("levels of nesting", formula.depth, self.limits.nesting)
        for part in subformulas([formula]):
            self._require_atoms(part.atoms)
            for agent in part.agents:
                if agent not in self.observes:
                    raise FormulaError(f"The structure has no agent {agent!r}.")

    def _require_atoms(self, atoms: Iterable[Atom]) -> None:
        for name in atoms:
            if name not in self._declared:
                raise FormulaError(f"The structure has no atom {name!r}.")
