"""Statements: properties of people, joined by connectives and nested under knowing."""

import re

from tomplugin.limits import enforce
from tomplugin.logic.english.scene import WORLD, PuzzleScene
from tomplugin.logic.english.subjects import Context, none_of, read_subject, starts_with_subject
from tomplugin.logic.english.traits import read_trait, thing_key
from tomplugin.logic.errors import PuzzleError
from tomplugin.logic.formulas import (
    Formula,
    all_of,
    any_of,
    common_knowledge,
    distributed_knowledge,
    knows,
    knows_whether,
)

CLAUSE_DEPTH = 100

_ADVERB = r"(?:(?:now|still|already|also|then|yet|all|both|each|finally|really|actually) ){0,2}"
_MODAL = r"(?:can|could|does|do|did|will|would|is|are|am|was|were)"
_KNOWING = (
    rf"{_ADVERB}(?:{_MODAL} )?{_ADVERB}(?P<no>not )?{_ADVERB}(?:(?:be )?able to )?"
    r"(?:knows?|knew|(?<!s )tell|deduces?|infers?|concludes?|determine|(?:work|figure)s? out"
    r"|(?:be )?(?:sure|certain|aware))(?: now| yet| for (?:sure|certain))? "
)
_KNOWS = re.compile(
    rf"(?P<pooled>together |jointly )?{_KNOWING}"
    r"(?:(?P<whether>whether(?: or not)?|if) |that )?(?P<fact>.+?)(?(whether)(?: or not)?)"
)
_KNOWING_VERB = re.compile(r"\b(?:knows?|knew|knowledge|tell|deduce|infer|sure|certain|aware)")
_DENIED = re.compile(r"it is (?:false|not (?:true|the case|so)) that (.+)", re.IGNORECASE)
_AFFIRMED = re.compile(r"it is (?:true|the case) that (.+)", re.IGNORECASE)
_COMMON = re.compile(
    r"it is (?:now )?(?P<no>not )?common(?: knowledge|ly known)"
    r"(?: (?:among|between|to) (?P<group>.+?))? (?:that|(?P<whether>whether)) (?P<fact>.+)",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(r"if (.+?)(?:,? then|,) (.+)", re.IGNORECASE)
_CONNECTIVE = re.compile(
    r"(?P<comma>[,;])? (?P<word>and|but|or|nor|if and only if) (?P<that>that )?"
)
_PAIRED = re.compile(r"\b(?:(?P<neither>neither)|either|both) ", re.IGNORECASE)
_VERB = r"(?:is|are|was|were|has|have|had|does|do|did|can|knows?|\w+(?:s|ed))"
_COPULA = r"(?:is|are|am|was|were)"
_OWNED = (
    re.compile(rf"(?:own )?(?P<thing>.+?) (?P<phrase>{_COPULA} .+)"),
    re.compile(rf"(?:own )?(?P<thing>\S+) (?P<phrase>{_VERB}\b.*)"),
)
_IMPERSONAL = re.compile(r"(?:the \w|it |there )", re.IGNORECASE)
_WHICH = (
    re.compile(r"(?:the |what )?(?:colou?r|value|state) (?:of )?(?P<owner>.+?)(?: is)?"),
    re.compile(r"(?:which|what)(?: colou?r)? (?P<thing>\S+) (?P<owner>.+?)(?: is)? \S+"),
    re.compile(r"(?P<owner>(?:.+'s?|his|her|their|my)(?: own)? \w+)(?:'s)? colou?r"),
)
_NEEDS_CONTEXT = re.compile(
    r"\b(?:i|me|my\w*|he|she|they|him\w*|his|her\w*|their|them\w*|else|\w*others?)\b", re.IGNORECASE
)


class Statements:
    """Reads statements about one scene."""

    def __init__(self, scene: PuzzleScene) -> None:
        self.scene = scene
        self._read: dict[tuple[str, Context], Formula] = {}
        self._depth = 0

    def read(self, text: str, context: Context) -> Formula:
        """The formula that `text` states."""
        # Nested quantifiers read the same words once for each person, so the reading is kept.
        context = context if _NEEDS_CONTEXT.search(text) else Context()
        key = (text, context)
        if key not in self._read or not self.scene.settled:
            self._depth += 1
            enforce("clauses inside one another", self._depth, CLAUSE_DEPTH)
            self.scene.spend()
            self._read[key] = self._statement(text, context)
            self._depth -= 1
        return self._read[key]

    def _statement(self, text: str, context: Context) -> Formula:
        if found := _DENIED.fullmatch(text):
            return ~self.read(found[1], context)
        if found := _AFFIRMED.fullmatch(text):
            return self.read(found[1], context)
        if found := _CONDITIONAL.fullmatch(text):
            return self.read(found[1], context).implies(self.read(found[2], context))
        if (joined := self._joined(text, context)) is not None:
            return joined
        if found := _COMMON.fullmatch(text):
            group = self.group(found["group"], context) if found["group"] else self.scene.everyone
            fact = self.read(found["fact"], context)
            common = common_knowledge(group, fact, whether=bool(found["whether"]))
            return ~common if found["no"] else common
        subject = read_subject(text, self.scene, context)
        if subject is None and _IMPERSONAL.match(text):
            return self._owned(WORLD, text[0].lower() + text[1:])
        if subject is None or not subject.rest:
            raise PuzzleError(f"{text[:60]!r} is not a statement about someone")
        if subject.possessive:
            return subject.join([self._owned(person, subject.rest) for person in subject.people])
        if (found := _KNOWS.fullmatch(subject.rest)) and found["pooled"]:
            fact = self.read(found["fact"], context)
            pooled = distributed_knowledge(subject.people, fact, whether=bool(found["whether"]))
            return ~pooled if found["no"] else pooled
        return subject.join([self._of(person, subject.rest, context) for person in subject.people])

    def group(self, text: str, context: Context) -> tuple[str, ...]:
        """The people that the whole of `text` names."""
        subject = read_subject(text, self.scene, context)
        if subject is None or subject.rest or subject.join is not all_of:
            raise PuzzleError(f"{text[:60]!r} does not say exactly who is meant")
        return subject.people

    def _joined(self, text: str, context: Context) -> Formula | None:
        """Read whole statements joined by a connective, if that is what `text` is."""
        cuts = [cut for cut in _CONNECTIVE.finditer(text) if self._divides(cut)]
        cuts = [cut for cut in cuts if cut["comma"] or cut["word"] == "but"] or cuts
        if not cuts:
            return None
        starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), None]
        parts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        if not starts_with_subject(parts[0], self.scene) or cuts[0]["word"] == "nor":
            parts[0] = re.sub(r"(?i)^(?:either|neither|both) ", "", parts[0])
        formulas = [self.read(part, context) for part in parts]
        return _connected([cut["word"] for cut in cuts], formulas)

    def _divides(self, cut: re.Match[str]) -> bool:
        left, right = cut.string[: cut.start()], cut.string[cut.end() :]
        opens = starts_with_subject(right, self.scene) or _IMPERSONAL.match(right)
        if cut["that"] or not opens or not re.search(r" [a-z]", _CONNECTIVE.split(left)[0]):
            return False
        last = left.rsplit(" ", 1)[-1].casefold()
        listed = any(last == name.casefold() for name in self.scene.listed)
        if listed or not left.rsplit(" ", 1)[-1][:1].islower():
            return False  # inside a list of names
        # "Ana knows that p and q" keeps q inside, unless q is about knowing too.
        apart = cut["comma"] or cut["word"] == "but" or _KNOWING_VERB.search(right)
        return bool(apart or not _KNOWING_VERB.search(left))

    def _of(self, person: str, phrase: str, context: Context) -> Formula:
        """That the verb phrase holds of `person`."""
        self.scene.spend()
        cuts = [
            cut
            for cut in _CONNECTIVE.finditer(phrase)
            if _KNOWS.fullmatch(phrase, cut.end()) or (cut["that"] and _KNOWS.fullmatch(phrase))
        ]
        if cuts and not cuts[0]["that"]:
            parts = [phrase[: cuts[0].start()], phrase[cuts[0].end() :]]
            enforce("clauses inside one another", len(cuts), CLAUSE_DEPTH)
            return _connected([cuts[0]["word"]], [self._of(person, p, context) for p in parts])
        found = _KNOWS.fullmatch(phrase)
        if not found:
            return self._property(person, phrase)
        inner = context.under(person)
        if which := self._which(found["fact"], inner):
            known = all_of(knows_whether(person, fact) for fact in which)
        else:
            fact = self.read(re.sub(r"\b(and|or|but) that ", r"\1 ", found["fact"]), inner)
            known = (knows_whether if found["whether"] else knows)(person, fact)
        return ~known if found["no"] else known

    def _which(self, text: str, context: Context) -> list[Formula]:
        """The facts that settle "the colour of her hat" or "which card Ben drew"."""
        for pattern in _WHICH:
            found = pattern.fullmatch(text)
            if found and (owner := read_subject(found["owner"], self.scene, context)):
                thing = thing_key(found.groupdict().get("thing") or owner.rest or "?")
                traits = self.scene.basic_traits(thing)
                if self.scene.settled and not traits:
                    raise PuzzleError(f"the puzzle does not say how a {thing[:40]} can be")
                facts = [self.scene.fact(who, trait) for who in owner.people for trait in traits]
                return facts or [all_of([])]
        return []

    def _owned(self, owner: str, text: str) -> Formula:
        for pattern in _OWNED:
            if found := pattern.fullmatch(text):
                return self._property(owner, found["phrase"], found["thing"])
        raise PuzzleError(f"{text[:60]!r} has no verb that is understood")

    def _property(self, owner: str, phrase: str, thing: str = "") -> Formula:
        """A property, or several: "is tired and hungry", "is tired but did not pay"."""
        paired = _PAIRED.search(phrase)
        cuts = list(_CONNECTIVE.finditer(phrase))
        parts = re.split(r",? (?:and|but|or|nor) ", _PAIRED.sub("", phrase) if cuts else phrase)
        copula = re.match(rf"{_COPULA}(?P<no> not)? ", parts[0])
        formulas: list[Formula] = []
        for part in parts:
            if formulas and not re.match(rf"{_VERB} ", part):
                if not copula or copula["no"]:
                    raise PuzzleError(f"it is not clear what {part[:40]!r} goes with")
                part = f"is {part}"
            trait, holds = read_trait(part, thing)
            fact = self.scene.fact(owner, trait)
            formulas.append(fact if holds else ~fact)
        if paired and paired["neither"]:
            return none_of(formulas)
        return _connected([cut["word"] for cut in cuts], formulas) if cuts else formulas[0]


def _connected(connectives: list[str], parts: list[Formula]) -> Formula:
    kinds = {word.replace("but", "and") for word in connectives}
    if len(kinds) > 1 or ("if and only if" in kinds and len(parts) != 2):
        raise PuzzleError("it mixes connectives; put a comma before the main one")
    if "if and only if" in kinds:
        return parts[0].iff(parts[1])
    return all_of(parts) if "and" in kinds else any_of(parts) if "or" in kinds else none_of(parts)
