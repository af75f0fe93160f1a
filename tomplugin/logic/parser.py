"""Parses the SMCDEL input language.

Formulas are read by operator precedence on an explicit stack, so that nesting is bounded by
`Limits` and never by Python's own stack.
"""

from enum import IntEnum
from typing import NamedTuple, cast

from tomplugin.limits import enforce
from tomplugin.logic.formulas import BOTTOM, TOP, Atom, Formula, Op, atom
from tomplugin.logic.limits import Limits
from tomplugin.logic.queries import FormulaQuery, Problem, QueryKind
from tomplugin.logic.tokens import END, Tokens, is_name

_ATOM_DIGITS = 18


class _Binding(IntEnum):
    BRACKET = 0
    LOOSE = 1  # K, Kw and the quantifiers take everything to their right
    ARROW = 2
    JUNCTION = 3
    TIGHT = 4


class _Open(NamedTuple):
    """An operator that waits for its last part, or a bracket that waits for its `closer`."""

    binding: _Binding
    op: Op | None
    parts: list[Formula]
    agents: tuple[str, ...] = ()
    atoms: tuple[Atom, ...] = ()
    closer: str = ""


_INFIX = {
    **dict.fromkeys(("&", "∧"), (_Binding.JUNCTION, Op.AND)),
    **dict.fromkeys(("|", "∨"), (_Binding.JUNCTION, Op.OR)),
    **dict.fromkeys(("->", "→"), (_Binding.ARROW, Op.IMPLIES)),
    "iff": (_Binding.ARROW, Op.IFF),
}
_NEGATIONS = frozenset({"~", "¬", "not", "Not"})
_LISTS = {"AND": Op.AND, "OR": Op.OR, "XOR": Op.XOR, "ONEOF": Op.ONE_OF}
_QUANTIFIERS = {"Forall": Op.FOR_ALL, "ForAll": Op.FOR_ALL, "Exists": Op.EXISTS}
_PREFIX_KNOWING = {"K": Op.KNOWS, "Kw": Op.KNOWS_WHETHER}
_GROUP_KNOWING = {
    "comknow that": Op.COMMON,
    "comknow whether": Op.COMMON_WHETHER,
    "distknow that": Op.KNOWS,
    "distknow whether": Op.KNOWS_WHETHER,
}
_CLOSERS = {"[": "]", "<": ">"}
_NOT = _Open(_Binding.TIGHT, Op.NOT, [])


def parse(tokens: Tokens, limits: Limits) -> Problem:
    """Read a whole SMCDEL text, refusing names that it does not declare."""
    return _Parser(tokens, limits).problem()


class _Parser:
    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        self.tokens = tokens
        self.items = tokens.items
        self.limits = limits
        self.at = 0
        self.values: dict[str, Formula] = {"Top": TOP, "Bot": BOTTOM}
        self.observes: dict[str, frozenset[Atom]] = {}
        self.shared: dict[tuple[object, ...], Formula] = {}

    def problem(self) -> Problem:
        self.expect("VARS")
        atoms = [self.declaration()]
        while self.accept(","):
            atoms.append(self.declaration())
            enforce("variables", len(atoms), self.limits.variables)
        self.expect("LAW", "',' or 'LAW'")
        law = self.formula()
        self.expect("OBS", "a connective or 'OBS'")
        self.observation()
        while is_name(self.items[self.at]):
            self.observation()
        queries: list[FormulaQuery] = []
        while self.items[self.at] != END:
            queries.append(self.query("a connective" if queries else "an agent"))
        return Problem(tuple(sorted(atoms)), law, self.observes, tuple(queries))

    def declaration(self) -> int:
        number = self.number()
        if str(number) in self.values:
            raise self.tokens.error(self.at - 1, f"variable {number} is listed twice.")
        self.values[str(number)] = atom(number)
        return number

    def observation(self) -> None:
        name = self.items[self.at]
        if not is_name(name):
            raise self.tokens.expected(self.at, "an agent's name")
        if name in self.observes:
            raise self.tokens.error(self.at, f"agent {name[:40]} is listed twice.")
        self.at += 1
        self.expect(":")
        self.observes[name] = frozenset(self.atoms() if self.items[self.at].isdigit() else ())

    def query(self, otherwise: str) -> FormulaQuery:
        start, kind = self.at, self.items[self.at]
        if kind not in ("VALID?", "WHERE?", "TRUE?"):
            raise self.tokens.expected(start, f"{otherwise}, 'VALID?', 'WHERE?' or 'TRUE?'")
        self.at += 1
        state: tuple[Atom, ...] = ()
        if kind == "TRUE?":
            self.expect("{", "a state such as {1,2}")
            state = () if self.items[self.at] == "}" else self.atoms()
            self.expect("}", "',' or '}'")
        return FormulaQuery(cast(QueryKind, kind), self.formula(), state, start)

    def formula(self) -> Formula:
        stack: list[_Open] = []
        value = self.operand(stack)
        while True:
            token = self.items[self.at]
            if token in _INFIX:
                self.at += 1
                self.infix(stack, value, *_INFIX[token])
                value = self.operand(stack)
                continue
            value = self.reduce(stack, value, _Binding.LOOSE)
            if not stack:
                enforce("levels of nesting", value.depth, self.limits.nesting)
                return value
            value = self.inside_bracket(stack, value)

    def operand(self, stack: list[_Open]) -> Formula:
        """Push prefix operators and opening brackets, up to the next atom or constant."""
        while True:
            token = self.items[self.at]
            if token in self.values:
                self.at += 1
                return self.values[token]
            if token.isdigit():
                return self.values[str(self.atom())]
            stack.append(self.prefix(token))
            if len(stack) > self.limits.nesting:
                enforce("levels of nesting", len(stack), self.limits.nesting)

    def prefix(self, token: str) -> _Open:
        if token in self.observes or is_name(token) or self.at_bracketed_group():
            return self.knowing()
        self.at += 1
        if token in _NEGATIONS:
            return _NOT
        if token == "(":
            return _Open(_Binding.BRACKET, None, [], closer=")")
        if token in _LISTS:
            self.expect("(")
            return _Open(_Binding.BRACKET, _LISTS[token], [], closer=")")
        if token in _QUANTIFIERS:
            return _Open(_Binding.LOOSE, _QUANTIFIERS[token], [], atoms=self.atoms())
        if token in _PREFIX_KNOWING:
            return _Open(_Binding.LOOSE, _PREFIX_KNOWING[token], [], (self.agent(),))
        if token in _CLOSERS:
            self.refuse_in_law(self.at - 1)
            hearers = self.agents() if is_name(self.items[self.at]) else ()
            op = Op.ANNOUNCE_WHETHER if self.accept("?") else Op.ANNOUNCE
            self.expect("!", "'!' or '?!'")
            return _Open(_Binding.BRACKET, op, [], hearers, closer=_CLOSERS[token])
        raise self.tokens.expected(self.at - 1, "a formula")

    def knowing(self) -> _Open:
        bracketed = self.accept("(")
        agents = self.agents()
        self.at += bracketed
        verb = self.items[self.at]
        self.at += 1
        if verb in _GROUP_KNOWING:
            return _Open(_Binding.TIGHT, _GROUP_KNOWING[verb], [], agents)
        if bracketed or len(agents) > 1:
            raise self.tokens.expected(self.at - 1, "'comknow' or 'distknow', then that or whether")
        if verb == "knows that":
            return _Open(_Binding.TIGHT, Op.KNOWS, [], agents)
        if verb != "knows whether":
            raise self.tokens.expected(self.at - 1, "'knows that' or 'knows whether'")
        if not self.at_bracketed_group() and self.accept("("):
            return _Open(_Binding.BRACKET, Op.KNOWS_WHETHER, [], agents, closer=")")
        return _Open(_Binding.TIGHT, Op.KNOWS_WHETHER, [], agents)

    def infix(self, stack: list[_Open], left: Formula, binding: _Binding, op: Op) -> None:
        left = self.reduce(stack, left, _Binding.TIGHT)
        if binding is _Binding.JUNCTION and stack and stack[-1][:2] == (binding, op):
            stack[-1].parts.append(left)
        else:
            stack.append(_Open(binding, op, [self.reduce(stack, left, binding)]))

    def reduce(self, stack: list[_Open], value: Formula, binding: _Binding) -> Formula:
        """Give `value` to the waiting operators that bind at least as tightly as `binding`."""
        while stack and stack[-1].binding >= binding:
            _, op, parts, agents, atoms, _ = stack.pop()
            assert op is not None
            value = self.make(op, (*parts, value), agents, atoms)
        return value

    def inside_bracket(self, stack: list[_Open], value: Formula) -> Formula:
        """Go on after `value`, which is complete, inside the innermost bracket."""
        _, op, parts, agents, _, closer = stack[-1]
        parts.append(value)
        takes_list = op is not None and closer == ")"
        if takes_list and self.accept(","):
            return self.operand(stack)
        if not self.accept(closer):
            comma = ", ','" if takes_list else ""
            raise self.tokens.expected(self.at, f"a connective{comma} or '{closer}'")
        stack.pop()
        if op is None:
            return value
        if op is Op.KNOWS_WHETHER:
            each = tuple(Formula(op, (part,), agents) for part in parts)
            return each[0] if len(each) == 1 else Formula(Op.AND, each)
        if takes_list:
            return self.make(op, tuple(parts))
        announcement = _Open(_Binding.TIGHT, op, parts, agents)
        stack += [announcement] if closer == "]" else [_NOT, announcement, _NOT]
        return self.operand(stack)

    def make(
        self,
        op: Op,
        parts: tuple[Formula, ...],
        agents: tuple[str, ...] = (),
        atoms: tuple[Atom, ...] = (),
    ) -> Formula:
        """Build a formula. Repeats become one object, so that they are worked out once."""
        key = (op, parts, agents, atoms)
        formula = self.shared.get(key)
        if formula is None:
            formula = self.shared[key] = Formula(op, parts, agents, atoms)
        return formula

    def at_bracketed_group(self) -> bool:
        if self.items[self.at] != "(":
            return False
        ahead = self.at + 1
        while is_name(self.items[ahead]):
            if self.items[ahead + 1] != ",":
                return self.items[ahead + 1] == ")"
            ahead += 2
        return False

    def agents(self) -> tuple[str, ...]:
        names = [self.agent()]
        while self.accept(","):
            names.append(self.agent())
        return tuple(names)

    def agent(self) -> str:
        name = self.items[self.at]
        if name not in self.observes:
            if not is_name(name):
                raise self.tokens.expected(self.at, "an agent's name")
            following = self.items[self.at + 1]
            if self.observes:
                raise self.tokens.expected(self.at, "a formula or an agent listed under OBS")
            if "know" not in following and following not in (",", ")") and not self.after_k():
                raise self.tokens.expected(self.at, "a formula")
            self.refuse_in_law(self.at)
        self.at += 1
        return name

    def after_k(self) -> bool:
        return self.items[self.at - 1] in _PREFIX_KNOWING

    def refuse_in_law(self, index: int) -> None:
        if not self.observes:
            raise self.tokens.error(index, "the law cannot speak of knowledge or announcements.")

    def atoms(self) -> tuple[Atom, ...]:
        numbers = [self.atom()]
        while self.accept(","):
            numbers.append(self.atom())
        return tuple(numbers)

    def atom(self) -> int:
        number = self.number()
        if str(number) not in self.values:
            raise self.tokens.expected(self.at - 1, "a variable listed under VARS")
        return number

    def number(self) -> int:
        token = self.items[self.at]
        if not (token.isdigit() and token.isascii()):
            raise self.tokens.expected(self.at, "a variable (a whole number)")
        if len(token) > _ATOM_DIGITS:
            raise self.tokens.expected(self.at, f"a number of at most {_ATOM_DIGITS} digits")
        self.at += 1
        return int(token)

    def accept(self, token: str) -> bool:
        if self.items[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str, what: str = "") -> None:
        if not self.accept(token):
            raise self.tokens.expected(self.at, what or f"'{token}'")
