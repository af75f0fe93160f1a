"""Writes a problem as text that the SMCDEL program accepts."""

import re
import unicodedata
from collections.abc import Iterable

from tomplugin.limits import enforce
from tomplugin.logic.formulas import Atom, Formula, Op
from tomplugin.logic.limits import Limits
from tomplugin.logic.queries import FormulaQuery, Problem
from tomplugin.logic.recursion import Recursion, unwound
from tomplugin.logic.tokens import is_name

_INFIX = {Op.AND: " & ", Op.OR: " | ", Op.IMPLIES: " -> ", Op.IFF: " iff "}
_LISTS = {Op.XOR: "XOR", Op.ONE_OF: "ONEOF"}
_QUANTIFIERS = {Op.FOR_ALL: "Forall", Op.EXISTS: "Exists"}
_MARKS = {Op.ANNOUNCE: "!", Op.ANNOUNCE_WHETHER: "?!"}
_VERBS = ("knows", "comknow", "distknow")


def write(problem: Problem, limits: Limits) -> str:
    """The problem in SMCDEL's language. Named atoms are numbered, with their names in comments."""
    return _Writer(problem, limits).text()


def atom_numbers(atoms: tuple[Atom, ...]) -> dict[Atom, int]:
    """Keep the numbers if all atoms have one; otherwise count from 1."""
    numbers: dict[Atom, int] = {n: n for n in atoms if isinstance(n, int) and n >= 0}
    return numbers if len(numbers) == len(atoms) else {n: i for i, n in enumerate(atoms, 1)}


def _identifiers(agents: Iterable[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    taken: set[str] = set()
    for agent in agents:
        stem = re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", agent))
        stem = stem if is_name(stem) and stem not in _VERBS else f"agent{stem}"
        name, suffix = stem, 1
        while name in taken:
            suffix += 1
            name = f"{stem}{suffix}"
        taken.add(name)
        chosen[agent] = name
    return chosen


def _one_line(name: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(name))


class _Writer:
    def __init__(self, problem: Problem, limits: Limits) -> None:
        self.problem = problem
        self.limits = limits
        self.numbers = atom_numbers(problem.atoms)
        self.names = _identifiers(problem.observes)
        self.written: dict[Formula, str] = {}

    def text(self) -> str:
        problem = self.problem
        lines = [f"-- {n}: {_one_line(name)}" for name, n in self.numbers.items() if name != n]
        lines += [f"-- {new}: {_one_line(old)}" for old, new in self.names.items() if old != new]
        variables, law = list(self.numbers.values()), unwound(self.formula(problem.law))
        observed = {self.names[agent]: self.list(seen) for agent, seen in problem.observes.items()}
        observed = observed or {"nobody": ""}
        if not variables or not all(observed.values()):
            # SMCDEL wants every agent to observe something. An atom that is always false tells
            # them nothing, and never shows in a state.
            blank = max(variables, default=0) + 1
            lines.append(f"-- {blank}: always false, for those who observe nothing")
            variables.append(blank)
            law = f"~{blank}" if law == "Top" else f"{law} & ~{blank}"
            observed = {name: seen or str(blank) for name, seen in observed.items()}
        lines += [f"VARS {','.join(map(str, variables))}", f"LAW {law}"]
        lines.append("OBS " + " ".join(f"{name}:{seen}" for name, seen in observed.items()))
        return "\n".join([*lines, *map(self.query, problem.queries)])

    def query(self, query: FormulaQuery) -> str:
        state = f" {{{self.list(query.state)}}}" if query.kind == "TRUE?" else ""
        return f"{query.kind}{state} {unwound(self.formula(query.formula))}"

    def list(self, atoms: Iterable[Atom]) -> str:
        return ",".join(map(str, sorted({self.numbers[name] for name in atoms})))

    def formula(self, formula: Formula) -> Recursion[str]:
        if formula not in self.written:
            parts = []
            for part in formula.parts:
                parts.append((yield self.formula(part)))
            enforce("characters of SMCDEL text", sum(map(len, parts)), self.limits.characters)
            self.written[formula] = self.joined(formula, *parts)
        return self.written[formula]

    def joined(self, formula: Formula, *parts: str) -> str:
        op, agents = formula.op, ",".join(self.names[agent] for agent in formula.agents)
        if op is Op.ATOM:
            return self.list(formula.atoms)
        if op is Op.NOT:
            return f"~({parts[0]})" if formula.parts[0].op >= Op.KNOWS else f"~{parts[0]}"
        if not parts:
            return "Top" if op is Op.AND else "Bot"
        if op in _INFIX:
            return parts[0] if len(parts) == 1 else f"({_INFIX[op].join(parts)})"
        if op in _LISTS:
            return f"{_LISTS[op]}({', '.join(parts)})"
        if op in _QUANTIFIERS:
            bound = self.list(formula.atoms)
            return f"({_QUANTIFIERS[op]} {bound} {parts[0]})" if bound else parts[0]
        if op in _MARKS:
            return f"[{f'{agents} {_MARKS[op]}'.strip()} {parts[0]}] {parts[1]}"
        verb = "knows" if len(formula.agents) == 1 else "distknow"
        verb = "comknow" if op in (Op.COMMON, Op.COMMON_WHETHER) else verb
        link = "that" if op in (Op.KNOWS, Op.COMMON) else "whether"
        fact = f"({parts[0]})" if formula.parts[0].op >= Op.KNOWS else parts[0]
        return f"{agents} {verb} {link} {fact}"
