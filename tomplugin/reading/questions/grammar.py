"""The grammar of questions.

A question is an optional asking phrase ("in which room") and a clause. A clause is either a
person, a verb of the mind and another clause, or something about the world.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tomplugin import limits
from tomplugin.errors import QuestionError
from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.frames import Framed, split_moment, unframe
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    Level,
    Moment,
    Not,
    Query,
    Said,
    Statement,
    Thinks,
    Topic,
    Where,
    Who,
)

QUESTION_CHARACTERS = 10_000


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


_NAME = r"(?P<person>[^\s,]+(?: [^\s,]+){0,4}?)"
_HELPERS = rf"(?P<helpers>(?: (?:{w.AUXILIARY}|{w.ADVERB}|{w.FIRST}|not|\w+n't|going to|to|be))*)"
_ASKING = r"(?:(?:in|at|on|inside|under) )?(?:where|when|whose|whom|who|what|which|how|why)\b"
_INVERTED = _pattern(
    rf"(?:(?P<asking>{_ASKING}(?: [\w-]+){{0,5}}?) )?"
    rf"(?P<auxiliary>{w.AUXILIARY}|won't|\w+n't) (?P<clause>.+)"
)
_EMBEDDED = _pattern(
    rf"(?P<asking>how (?:much|many|long|old|far)|what (?:time|day|date|colou?r)"
    rf"|(?:in )?(?:which|what) (?:{w.PLACE}|{w.CONTAINER})|{_ASKING}) (?P<clause>.+)"
)
_MIND = _pattern(
    rf"(?:that )?{_NAME}{_HELPERS} (?:(?P<think>{w.THINK})|(?P<know>{w.KNOW})"
    rf"|(?P<perceive>{w.PERCEIVE})|(?P<ignore>{w.IGNORE})|(?P<say>{w.SAY}))(?P<rest>(?:,? .*)?)"
)
_SEEK = _pattern(
    rf"(?:that )?{_NAME}{_HELPERS} {w.SEEK}(?: (?:{w.ADVERB}|first|in|and look))*"
    rf"(?: {w.FETCH})? (?P<thing>.+)"
)
_OPINION = _pattern(rf"{_NAME}'s? {w.OPINION}(?: (?:is|was|are))? {w.ABOUT} (?P<rest>.+)")
_WHO = _pattern(
    r"(?:who(?: else| all)?|which (?:people|characters|participants|of them)"
    r"|(?:list|name) (?:\w+ ){1,3}who) (?P<clause>.+)"
)
_PUT = _pattern(rf"(?:that )?{_NAME}{_HELPERS} {w.PUT} (?P<thing>.+)")
_TRAILING = _pattern(rf"(?:,? (?:{w.ADVERB}|{w.LIE}|in|at|to|is|are|was|were|has|have|had))+$")
_HOLDER = _pattern(r"(?:has|have|had|holds|(?:is )?(?:holding|carrying))(?: got)? (?P<thing>.+)")
_CONTENTS = _pattern(
    rf"(?:(?:there|is|are|was|were|will|would|be|to|find|see|(?P<supposed>should|supposed)"
    rf"|{w.ADVERB}|{w.PRONOUN}) )*(?:in|inside|within)(?: of)? (?P<a>.+)"
    r"|(?P<b>.+?)(?: to| will)? (?:contains?|contained|holds?|has in it|has inside)"
)
_WHERE = _pattern(
    rf"where|(?:\w+ )?(?:which|what) (?:{w.PLACE}|{w.CONTAINER})|(?:in|inside|under) which \w+"
)
_LABEL = _pattern(
    rf"the (?:label|sign|tag|sticker) (?:on (?P<a>.+) {w.SAY}.*|{w.SAY}.* in(?:side)? (?P<b>.+))"
)
_ACTS = _pattern(rf"{_NAME}{_HELPERS} {w.ACT}(?P<rest>(?: .+)?)")
_PRACTICAL = _pattern(r"where|when|how much|(?:\w+ )?(?:which|what) \w+")
_INNER_MIND = _pattern(rf" {w.THINK}|'s? {w.OPINION} {w.ABOUT}")
_NOT_A_NAME = _pattern(rf"{w.AUXILIARY}|\b(?:that|who|which|what|where|when|how|about|of|and)\b")


def read_question(question: str, is_person: Callable[[str], bool]) -> Query:
    """Read a question, or raise `QuestionError`. `is_person` tells names from other phrases.

    >>> read_question("Where will Ben look for the key?", {"Ben"}.__contains__).ask
    Thinks(person='Ben', about=Where(thing='the key', level=None, by=None))
    """
    limits.enforce("characters in a question", len(question), QUESTION_CHARACTERS)
    framed = unframe(question, is_person)
    parser = _Parser(framed, is_person)
    ask = parser.question()
    if ask is None:
        shown = " ".join(question.split())
        shown = shown if len(shown) <= 80 else f"{shown[:77]}..."
        raise QuestionError(
            f"Cannot read the question {shown!r}. Ask where something is, or what someone "
            "thinks or knows; other questions need a model."
        )
    for person in reversed(framed.viewpoints):
        ask = Thinks(person, ask)
    moment = parser.moment or split_moment(f" {framed.setting}", past=parser.past)[1]
    return Query(ask, moment, parser.polar, framed.options)


def read_statement(statement: str, is_person: Callable[[str], bool]) -> Ask:
    """Read a statement, which may itself be about minds: "Ben thinks that the key is lost"."""
    limits.enforce("characters in a statement", len(statement), QUESTION_CHARACTERS)
    text = " ".join(statement.replace("’", "'").split()).rstrip(".!")
    return _Parser(Framed(text), is_person).clause("", text, strict=True)


@dataclass
class _Parser:
    framed: Framed
    is_person: Callable[[str], bool]
    moment: Moment | None = None
    past: bool = False
    polar: bool = False
    last: str | None = None
    depth: int = 0

    def question(self) -> Ask | None:
        core = re.sub(r"^(wh\w+)'s\b", r"\1 is", self.framed.core, flags=re.I)
        core = re.sub(rf"^(where) {w.ADVERB}", r"\1", core, flags=re.I)
        if (who := _WHO.fullmatch(core)) and (ask := self._who(who["clause"])):
            return ask
        if not (parts := _INVERTED.fullmatch(core)):
            direct = _EMBEDDED.fullmatch(core)
            return (
                self._decided(self._world(direct["asking"].lower(), direct["clause"]))
                if direct
                else None
            )
        asking, auxiliary, clause = (
            (parts["asking"] or "").lower(),
            parts["auxiliary"],
            parts["clause"],
        )
        self.past = bool(re.fullmatch(w.PAST, auxiliary, re.I))
        self.polar = not asking
        if asking == "what" and (label := _LABEL.fullmatch(clause)):
            return Contents(label["a"] or label["b"], supposed=True)
        if ask := self._minded(asking, clause, strict=False):
            return ask
        if re.fullmatch("will|would", auxiliary, re.I) and (acts := _ACTS.fullmatch(clause)):
            if _PRACTICAL.fullmatch(asking) and (person := self._person(acts, True)):
                return Thinks(person, Detail(asking, _TRAILING.sub("", acts["rest"]).strip()))
        if not asking:
            clause = re.sub(r"^it (?:true|the case) that ", "", clause, flags=re.I)
            return self._decided(Statement(_uninverted(auxiliary, clause)))
        keep = not re.fullmatch("do|does|did", auxiliary, re.I)
        return self._decided(self._world(asking, f"{auxiliary} {clause}" if keep else clause))

    def clause(self, asking: str, text: str, *, strict: bool) -> Ask:
        """Read a clause. With `strict`, only a known person has a mind."""
        self.depth += 1
        limits.enforce("people in a chain", self.depth, limits.CHAIN_DEPTH)
        text = text.strip(" ,")
        return self._minded(asking, text, strict=strict) or self._world(
            asking, re.sub(r"^that ", "", text, flags=re.I)
        )

    def _decided(self, ask: Ask) -> Ask | None:
        """Refuse a question about the world that turns on feelings, motives or meanings."""
        if isinstance(ask, Detail | Statement) and re.search(w.UNDECIDED, self.framed.core, re.I):
            return None
        return None if isinstance(ask, Detail) and ask.asking == "why" else ask

    def _who(self, clause: str) -> Ask | None:
        mind = _MIND.fullmatch(f"? {clause}")
        if not mind or mind["person"] != "?" or mind["say"]:
            return None
        ask = self._attitude("", "", mind, strict=True)
        negated = isinstance(ask, Not)
        ask = ask.about if isinstance(ask, Not) else ask
        return Who(ask, negated) if isinstance(ask, Thinks | Knows) else None

    def _minded(self, asking: str, text: str, *, strict: bool) -> Ask | None:
        if (mind := _MIND.fullmatch(text)) and (person := self._person(mind, strict)):
            if self.depth and (mind["perceive"] or mind["say"]) and not asking:
                return None  # "Ana saw a fox" is one more thing that happened
            self._note_first(mind)
            return self._attitude(asking, person, mind, strict=strict)
        if _WHERE.fullmatch(asking) and (seek := _SEEK.fullmatch(text)):
            thing = seek["thing"]
            if not re.match(w.ADVERB + "|after|before|when", thing, re.I) and (
                person := self._person(seek, strict)
            ):
                thing, self.moment = split_moment(thing, past=self.past, seeking=True)
                return Thinks(person, self._where(asking, thing))
        if (opinion := _OPINION.fullmatch(text)) and (person := self._person(opinion, True)):
            return Thinks(person, self._topic(opinion["rest"]))
        return None

    def _note_first(self, mind: re.Match[str]) -> None:
        if re.search(w.FIRST, mind["helpers"], re.I):
            self.moment = Moment("first")

    def _person(self, match: re.Match[str], strict: bool) -> str | None:
        name = match["person"]
        if re.fullmatch(w.PRONOUN, name, re.I):
            return self.last or self._antecedent()
        if not self.is_person(name):
            named = self.depth == 0 or all(word[0].isupper() for word in name.split())
            if strict or not named or _NOT_A_NAME.search(name):
                return None
        self.last = name
        return name

    def _antecedent(self) -> str | None:
        tokens = self.framed.setting.split()
        spans = (tokens[i : i + n] for i in range(len(tokens)) for n in (3, 2, 1))
        names = (*self.framed.viewpoints, *map(" ".join, spans))
        return next(filter(self.is_person, names), None)

    def _attitude(self, asking: str, person: str, mind: re.Match[str], *, strict: bool) -> Ask:
        rest = mind["rest"].strip(" ,")
        about = re.fullmatch(rf"(?:anything |something )?{w.ABOUT} (.+)", rest, re.I)
        ask: Ask
        if mind["say"]:
            inner = self._topic(about[1]) if about else self.clause(asking, rest, strict=True)
            return Said(person, inner)
        if mind["think"] or asking:
            inner = self._topic(about[1]) if about else self.clause(asking, rest, strict=strict)
            ask = Thinks(person, inner)
        elif self.framed.information:
            ask = Knows(person, Statement(self.framed.information))
        else:
            ask = Knows(person, self._known(about[1] if about else rest, bool(about)))
        negated = bool(re.search(r"\bnot\b|n't", mind["helpers"], re.I)) != bool(mind["ignore"])
        return Not(ask) if negated and not asking else ask

    def _topic(self, text: str) -> Ask:
        """Read what follows "about", which may name a further mind."""
        self.depth += 1
        limits.enforce("people in a chain", self.depth, limits.CHAIN_DEPTH)
        if (opinion := _OPINION.fullmatch(text)) and (person := self._person(opinion, True)):
            return Thinks(person, self._topic(opinion["rest"]))
        mind = _MIND.fullmatch(re.sub(r"^(?:what|how) ", "", text, flags=re.I))
        if mind and mind["think"] and (person := self._person(mind, True)):
            return self._attitude("what", person, mind, strict=True)
        return self._held_by(Topic(text))

    def _held_by(self, ask: Topic | Detail) -> Ask:
        """Find a mind inside a phrase: "the topics that Ana thinks came up"."""
        for found in _INNER_MIND.finditer(ask.text):
            before = ask.text[: found.start()].split()
            for length in (3, 2, 1):
                if self.is_person(name := " ".join(before[-length:])):
                    rest = " ".join(before[:-length]) + ask.text[found.end() :]
                    return Thinks(name, replace(ask, text=rest.strip()))
        return ask

    def _known(self, text: str, about: bool) -> Ask:
        """Read what follows "know": that, whether, a question, or a thing."""
        if embedded := _EMBEDDED.fullmatch(text):
            return self.clause(embedded["asking"].lower(), embedded["clause"], strict=True)
        if whether := re.fullmatch(r"(?:whether|if)(?: or not)? (.+?)(?: or not)?", text, re.I):
            inner = self.clause("", whether[1], strict=True)
            return Detail("whether", inner.text) if isinstance(inner, Statement) else inner
        if place := re.fullmatch(
            r"the (?:\w+ )?(?:location|whereabouts) of (.+)|(.+)'s (?:location|whereabouts)", text
        ):
            return Where(place[1] or place[2])
        if not about and re.fullmatch(r"(?:the|\S+'s) \S+(?: \S+(?<!ed))?", text, re.I):
            return Detail("what", text)
        return Topic(text) if about else self.clause("", text, strict=True)

    def _world(self, asking: str, text: str) -> Ask:
        if not asking:
            return Statement(text)
        timeless, moment = split_moment(text, past=self.past)
        ask: Ask | None = None
        if _WHERE.fullmatch(asking):
            ask = self._where(asking, timeless)
        elif asking == "who" and (holder := _HOLDER.fullmatch(timeless)):
            if not re.match(r"\w+(?:ed|en)\b", holder["thing"]):
                ask = Where(_TRAILING.sub("", holder["thing"]), "person")
        elif asking in ("what", "who") and (contents := _CONTENTS.fullmatch(timeless)):
            container = _TRAILING.sub("", contents["a"] or contents["b"])
            ask = Contents(container, asking == "who", bool(contents["supposed"]))
        if ask is None and len(timeless.split()) > 6:
            return self._held_by(Detail(asking, text))  # here a time is part of the subject
        self.moment = moment or self.moment
        return ask or (
            Detail(asking, timeless, self.past and not self.depth) if timeless else Topic("")
        )

    def _where(self, asking: str, text: str) -> Where:
        text = re.sub(
            rf"^(?:(?:{w.AUXILIARY}|{w.ADVERB}|that|{w.PRONOUN}|to|find) )+", "", text, flags=re.I
        )
        by = None
        if (put := _PUT.fullmatch(text)) and (by := self._person(put, True)):
            text = put["thing"]
        text = re.sub(r" (?:will|would|might|should|must)(?: \w+ly)? be\b", " be", text, flags=re.I)
        return Where(_TRAILING.sub("", text), _level(asking), by)


def _level(asking: str) -> Level | None:
    if re.search(w.CONTAINER, asking):
        return "container"
    return "place" if re.search(r"\broom\b", asking) else None


def _uninverted(auxiliary: str, clause: str) -> str:
    """Turn "is" and "the key in the box" back into a statement, as nearly as it matters."""
    if re.fullmatch("is|are|was|were", auxiliary, re.I):
        return re.sub(rf"(?= (?:not )?{w.INSIDE})", f" {auxiliary.lower()}", clause, count=1)
    return clause
