"""The grammar of questions.

A question is an optional asking phrase ("in which room") and a clause. A clause is either a
person, a verb of the mind and another clause, or something about the world.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tomplugin import limits
from tomplugin.errors import QuestionError
from tomplugin.reading.questions import patterns as p
from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.frames import Framed, split_moment, unframe
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    Level,
    Lied,
    Missed,
    Mistaken,
    Moment,
    Not,
    ParsedQuestion,
    Said,
    Statement,
    Thinks,
    Topic,
    Where,
    Who,
    Worldly,
    subject_of,
)

QUESTION_CHARACTERS = 10_000
_CORE_CHARACTERS = 2_500
"""The most that is parsed: the question without the statement that it may quote."""
_SHOWN = 80
"""The most characters of a question that an error repeats."""
_SHORT_SUBJECT = 6
"""The most words from which a time is split off. In more, it is part of what is asked about."""


def read_question(question: str, is_person: Callable[[str], bool]) -> ParsedQuestion:
    """Read a question, or raise `QuestionError`. `is_person` tells names from other phrases.

    >>> read_question("Where will Ben look for the key?", {"Ben"}.__contains__).ask
    Thinks(person='Ben', about=Where(thing='the key', level=None, by=None))
    """
    limits.enforce("characters in a question", len(question), QUESTION_CHARACTERS)
    framed = unframe(question, is_person)
    limits.enforce("characters in a question", len(framed.core), _CORE_CHARACTERS)
    parser = _QuestionParser(framed, is_person)
    ask = parser.question()
    if ask is None or not _is_whole(ask):
        shown = " ".join(question.split())
        shown = shown if len(shown) <= _SHOWN else f"{shown[: _SHOWN - 3]}..."
        raise QuestionError(
            f"Cannot read the question {shown!r}. Ask where something is, or what someone "
            "thinks or knows; other questions need a model."
        )
    for person in reversed(framed.viewpoints):
        ask = Thinks(person, ask)
    moment = parser.moment or split_moment(f" {framed.setting}", past=parser.past)[1]
    return ParsedQuestion(ask, moment, parser.polar, framed.options or parser.options)


def read_statement(statement: str, is_person: Callable[[str], bool]) -> Ask:
    """Read a statement, which may itself be about minds: "Ben thinks that the key is lost"."""
    limits.enforce("characters in a statement", len(statement), _CORE_CHARACTERS)
    text = " ".join(statement.replace("’", "'").split()).rstrip(".!")
    return _QuestionParser(Framed(text), is_person).clause("", text, strict=True)


def read_matter(matter: str, is_person: Callable[[str], bool]) -> Ask:
    """Read what can follow "know": a statement, a question, a thing, or "about" a topic."""
    limits.enforce("characters in a statement", len(matter), _CORE_CHARACTERS)
    text = " ".join(matter.replace("’", "'").split()).rstrip(".!?")
    topic = text.removeprefix("about ")
    return _QuestionParser(Framed(text), is_person).known(topic, topic != text)


@dataclass
class _QuestionParser:
    framed: Framed
    is_person: Callable[[str], bool]
    moment: Moment | None = None
    past: bool = False
    polar: bool = False
    last: str | None = None
    depth: int = 0
    options: tuple[str, ...] = ()

    def question(self) -> Ask | None:
        core = re.sub(r"^(wh\w+)'s\b", r"\1 is", self.framed.core, flags=re.I)
        core = re.sub(rf"^(where) {w.ADVERB}", r"\1", core, flags=re.I)
        if p.SECOND_QUESTION.search(core) and not p.ON_A_TOPIC.match(core):
            raise QuestionError("That is more than one question. Ask one at a time.")
        for everyday, plain in p.EVERYDAY:
            if found := everyday.fullmatch(core):
                core = found.expand(plain)
        if (opinion := p.ROLE_OPINION.fullmatch(core)) and (person := self._person(opinion, False)):
            return Said(person, Detail("who", "is good" if opinion["trust"] else "is evil"))
        if (wish := p.WISH.fullmatch(core)) and (person := self._person(wish, True)):
            return Detail("what", f"{person} wants")
        if (stale := p.OUTDATED.fullmatch(core)) and (person := self._person(stale, True)):
            return Mistaken(person, Topic(stale["topic"] or ""))
        if (suspects := p.WHO_SUSPECTS.fullmatch(core)) and self._person(suspects, True):
            return Detail("who", suspects["clause"])
        if (who := p.WHO.fullmatch(core)) and (ask := self._who(who["clause"])):
            return ask
        if (away := p.WHILE_AWAY.fullmatch(core)) and (person := self._person(away, False)):
            return Missed(person, Topic(""))
        direct = p.EMBEDDED.fullmatch(core)
        if direct and (self.framed.indirect or not p.INVERTED.fullmatch(core)):
            asking, clause = direct["asking"].lower(), direct["clause"]
            minded = self._minded(asking, clause, strict=not self.framed.indirect)
            return minded or self._decided(self._world(asking, clause))
        parts = p.INVERTED.fullmatch(core)
        if parts is None:
            return None
        return self._inverted((parts["asking"] or "").lower(), parts["auxiliary"], parts["clause"])

    def _inverted(self, asking: str, auxiliary: str, clause: str) -> Ask | None:
        self.past = bool(re.fullmatch(w.PAST, auxiliary, re.I))
        self.polar = not asking
        if asking == "what" and (label := p.LABEL.fullmatch(clause)):
            return Contents(label["a"] or label["b"], supposed=True)
        mind = p.MIND.fullmatch(clause)
        if asking and mind and p.NEGATED.search(f"{auxiliary} {mind['helpers']}"):
            is_gap = asking == "what" and (mind["know"] or mind["perceive"])
            person = self._person(mind, False)
            if is_gap and person:
                return _gap(person, mind["rest"])
            if person and asking != "why":
                return None
        if not asking and (ask := self._group(clause) or self._looks_in(clause)):
            return ask
        if ask := self._minded(asking, clause, strict=False):
            return ask
        acts = p.ACTS.fullmatch(clause) if auxiliary.lower() in ("will", "would") else None
        if acts and p.PRACTICAL.fullmatch(asking) and (person := self._person(acts, True)):
            return Thinks(person, Detail(asking, p.TRAILING.sub("", acts["rest"]).strip()))
        if asking:
            keep = auxiliary.lower() not in ("do", "does", "did")
            return self._decided(self._world(asking, f"{auxiliary} {clause}" if keep else clause))
        judged = p.JUDGED.fullmatch(clause)
        if judged and (mistaken := p.MISTAKEN.fullmatch(judged["claim"])):
            return self._mistaken(judged["person"], mistaken)
        clause = re.sub(r"^it (?:true|the case) that ", "", clause, flags=re.I)
        return self._decided(self._world("", _uninverted(auxiliary, clause)))

    def _group(self, clause: str) -> Ask | None:
        """Read a yes-or-no question about several minds: "do Ana and Ben know"."""
        mind = p.MIND.fullmatch(re.sub(r"^both | (?:both|all)(?= )", "", clause, count=1))
        if mind is None or self.is_person(mind["person"]):
            return None
        whole = p.EVERYONE.fullmatch(mind["person"])
        among = () if whole else tuple(re.split(r",? (?:and|or) |, ", mind["person"]))
        if not (whole or (len(among) > 1 and any(map(self.is_person, among)))):
            return None
        ask = self._who(mind.string[mind.end("person") :].strip())
        is_any = bool(whole and whole["any"]) or " or " in mind["person"]
        return ask and replace(ask, among=among, needs="any" if is_any else "all")

    def _looks_in(self, clause: str) -> Ask | None:
        """Read "will Ben look for the key in the box" as whether he thinks that it is there."""
        seek = p.LOOKS_IN.fullmatch(clause)
        if seek and (person := self._person(seek, True)) and " or " not in clause:
            return Thinks(person, Statement(f"{seek['thing']} is {seek['place']}"))
        return None

    def _mistaken(self, person: str, mistaken: re.Match[str]) -> Ask:
        rest = mistaken["rest"] or ""
        if mistaken["right"]:
            return Knows(person, self.known(rest, about=False))
        return Mistaken(person, Topic(rest))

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
        if isinstance(ask, Detail) and re.search(r"\bdo\b", ask.text):
            return None  # what someone does turns on what they want
        if isinstance(ask, Statement) and p.EMBEDDED.fullmatch(ask.text):
            return None  # "is what she says true"
        return None if isinstance(ask, Detail) and ask.asking == "why" else ask

    def _who(self, clause: str) -> Who | None:
        lied = p.LIED.fullmatch(f"? {clause}")
        if lied and re.fullmatch(rf"\?(?: (?:{w.AUXILIARY}|{w.ADVERB}|been))*", lied["person"]):
            return Who(Lied("", Topic(lied["to"] or "")))
        if said := p.WHO_SAID.fullmatch(clause):
            return Who(Said("", Statement(said["rest"])))
        if (mistaken := p.MISTAKEN.fullmatch(clause)) and not mistaken["right"]:
            return Who(Mistaken("", Topic(mistaken["rest"] or "")))
        mind = p.MIND.fullmatch(f"? {clause}")
        if not mind or mind["person"] != "?" or mind["say"]:
            return None
        ask = self._attitude("", "", mind, strict=True)
        negated = isinstance(ask, Not)
        ask = ask.about if isinstance(ask, Not) else ask
        return Who(ask, negated) if isinstance(ask, Thinks | Knows) else None

    def _minded(self, asking: str, text: str, *, strict: bool) -> Ask | None:
        if (mind := p.MIND.fullmatch(text)) and (person := self._person(mind, strict)):
            if self.depth and (mind["perceive"] or mind["say"]) and not asking:
                return None  # "Ana saw a fox" is one more thing that happened
            if self.depth and not asking and p.NO_BELIEF.match(text, mind.end("helpers")):
                return None
            if asking == "why" and not mind["think"]:
                return None
            if asking == "what" and mind["ignore"]:
                return _gap(person, mind["rest"])
            self._note_first(mind)
            return self._attitude(asking, person, mind, strict=strict)
        if p.WHERE.fullmatch(asking) and (seek := p.SEEK.fullmatch(text)):
            journey = not (seek["thing"] or self.depth) and re.search(r" (go|head)\b", text)
            thing = seek["thing"] or "it"
            if not (journey or re.match(w.ADVERB + "|after|before|when", thing, re.I)) and (
                person := self._person(seek, strict)
            ):
                thing, self.moment = split_moment(thing, past=self.past, seeking=True)
                return Thinks(person, replace(self._where(asking, thing), seeking=True))
        if (opinion := p.OPINION.fullmatch(text)) and (person := self._person(opinion, True)):
            return Thinks(person, self._topic(opinion["rest"]))
        return None

    def _note_first(self, mind: re.Match[str]) -> None:
        if re.search(w.FIRST, mind["helpers"], re.I):
            self.moment = Moment("first")

    def _person(self, match: re.Match[str], strict: bool) -> str | None:
        name = match["person"]
        if name in ("him", "her") and self.depth:
            return name  # "does Ana expect him to": someone else, whom only the view can tell
        if re.fullmatch(w.PRONOUN, name, re.I):
            return self.last or self._antecedent()
        if not self.is_person(name):
            named = self.depth == 0 or all(word[0].isupper() for word in name.split())
            named = named or (" " not in name and not p.ANYONE.fullmatch(name))
            named &= name.lower() not in ("the", "a", "an", "his", "her", "their", "to")
            words = name.split()
            runs_on = any(self.is_person(" ".join(words[:n])) for n in range(1, len(words) - 1))
            runs_on &= not re.fullmatch(r"(?:[A-Z]\S* )*[A-Z]\S*'s \w+", name)
            if strict or not named or runs_on or p.NOT_A_NAME.search(name):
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
            ask = Knows(person, Statement(self.framed.information, granted=True))
        else:
            hearing = bool(p.HEARING.match(mind.string, mind.end("helpers")))
            ask = Knows(person, self.known(about[1] if about else rest, bool(about)), hearing)
        negated = bool(p.NEGATED.search(mind["helpers"])) != bool(mind["ignore"])
        return Not(ask) if negated and not asking else ask

    def _topic(self, text: str) -> Ask:
        """Read what follows "about", which may name a further mind."""
        self.depth += 1
        limits.enforce("people in a chain", self.depth, limits.CHAIN_DEPTH)
        opinion = p.OPINION.fullmatch(text)
        # A name that nobody has is a mistake to report, and no part of the topic.
        if opinion and (person := self._person(opinion, not opinion["person"].istitle())):
            return Thinks(person, self._topic(opinion["rest"]))
        mind = p.MIND.fullmatch(re.sub(r"^(?:what|how) ", "", text, flags=re.I))
        if mind and mind["think"] and (person := self._person(mind, True)):
            return self._attitude("what", person, mind, strict=True)
        return self._held_by(Topic(text))

    def _held_by(self, ask: Topic | Detail) -> Ask:
        """Find a mind inside a phrase: "the topics that Ana thinks came up"."""
        for found in p.INNER_MIND.finditer(ask.text):
            before = ask.text[: found.start()].split()
            for length in (3, 2, 1):
                if self.is_person(name := " ".join(before[-length:])):
                    rest = " ".join(before[:-length]) + ask.text[found.end() :]
                    return Thinks(name, replace(ask, text=rest.strip()))
        return ask

    def known(self, text: str, about: bool) -> Ask:
        """Read what follows "know": that, whether, a question, or a thing."""
        if embedded := p.EMBEDDED.fullmatch(text):
            return self.clause(embedded["asking"].lower(), embedded["clause"], strict=True)
        if whether := re.fullmatch(r"(?:whether|if)(?: or not)? (.+?)(?: or not)?", text, re.I):
            inner = self.clause("", whether[1], strict=True)
            return Detail("whether", inner.text) if isinstance(inner, Statement) else inner
        if place := re.fullmatch(
            r"the (?:\w+ )?(?:location|whereabouts) of (.+)|(.+)'s (?:location|whereabouts)", text
        ):
            return Where(place[1] or place[2])
        is_clause = re.search(rf" (?:{w.AUXILIARY}|costs)", text, re.I)
        if not (about or is_clause) and (change := p.A_CHANGE.fullmatch(text)):
            return Statement(f"{change['thing']} changed")
        if not (about or is_clause) and p.THING.fullmatch(text):
            return Detail("what", text)
        return Topic(text) if about else self.clause("", text, strict=True)

    def _world(self, asking: str, text: str) -> Ask:
        if not asking:
            return self._statement(text)
        timeless, moment = split_moment(text, past=self.past)
        ask: Ask | None = None
        if p.WHERE.fullmatch(asking):
            ask = self._where(asking, timeless)
        elif asking == "who" and (holder := p.HOLDER.fullmatch(timeless)):
            if not re.match(r"\w+(?:ed|en)\b", holder["thing"]):
                ask = Where(p.TRAILING.sub("", holder["thing"]), "person")
        elif asking in ("what", "who") and (contents := p.CONTENTS.fullmatch(timeless)):
            container = p.TRAILING.sub("", contents["a"] or contents["b"])
            ask = Contents(container, asking == "who", bool(contents["supposed"]))
        elif asking == "what" and self.depth and re.fullmatch(r"to find(?: inside| there)?", text):
            ask = Contents("it")
        if ask is None and len(timeless.split()) > _SHORT_SUBJECT:
            return self._held_by(Detail(asking, text))
        self.moment = moment or self.moment
        if not timeless and asking == "what":
            return Topic("")
        return ask or Detail(asking, timeless, self.past and not self.depth)

    def _statement(self, text: str) -> Ask:
        if (lied := p.LIED.fullmatch(text)) and (person := self._person(lied, True)):
            return Lied(person, Topic(lied["to"] or ""))
        if self.polar and (either := p.ALTERNATIVES.fullmatch(text)):
            self.options = tuple(re.split(r",? or |, ", either["options"]))
        return Statement(text)

    def _where(self, asking: str, text: str) -> Where:
        text = re.sub(
            rf"^(?:(?:{w.AUXILIARY}|{w.ADVERB}|that|{w.PRONOUN}|to|find) )+", "", text, flags=re.I
        )
        by = None
        if (put := p.PUT.fullmatch(text)) and (by := self._person(put, True)):
            text = put["thing"]
        text = re.sub(r" (?:will|would|might|should|must)(?: \w+ly)? be\b", " be", text, flags=re.I)
        text = p.OCCASION.sub("", text)
        return Where(p.TRAILING.sub("", text), _level(asking), by)


def _gap(person: str, rest: str) -> Missed | None:
    """Read the end of "what did Ben miss about the launch"."""
    found = p.GAP.fullmatch(re.sub(r" of$", "", rest))
    return Missed(person, Topic(found["topic"] or "")) if found else None


def _is_whole(ask: Ask) -> bool:
    """Refuse a question that names no thing, or that holds a mind which was not understood."""
    while not isinstance(ask, Worldly):
        ask = ask.about
    if not isinstance(ask, Where | Contents):
        return not isinstance(ask, Statement) or bool(ask.text.strip())
    thing = subject_of(ask)
    return bool(thing.strip()) and not re.search(rf"(?<!the)(?: {w.THINK}| {w.SEEK} for)", thing)


def _level(asking: str) -> Level | None:
    if re.search(w.CONTAINER, asking):
        return "container"
    return "place" if re.search(r"\broom\b", asking) else None


def _uninverted(auxiliary: str, clause: str) -> str:
    """Turn "is" and "the key in the box" back into a statement, as nearly as it matters."""
    if re.fullmatch("is|are|was|were", auxiliary, re.I):
        return re.sub(rf"(?= (?:not )?{w.INSIDE})", f" {auxiliary.lower()}", clause, count=1)
    return clause
