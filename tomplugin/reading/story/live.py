"""What a plain sentence, or quoted speech in a story, asserts."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import GRAMMAR, TAGS, VERBS, inflection
from tomplugin.english.splitting import sentences
from tomplugin.reading.story.cast import People
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.locations import holder
from tomplugin.reading.story.statements import is_asserted, stated
from tomplugin.reading.story.things import Things

_REMEMBERED = 12
_TELLING = frozenset(
    verb.split()[0]
    for name in ("exist", "put", "take", "give", "change", "occur", "cost", "alter", "lie", "own")
    for verb in VERBS[name]
)
_SUPPOSING = re.compile(r"\b(if|unless|suppose|supposing|imagine|pretend|assuming|kidding)\b", re.I)
_DISOWNING = re.compile(r"\b(but|though|although|wrong\w*|lie[ds]?|lying|false\w*)\b", re.I)
_WHERE = re.compile(r"(?:where(?:['’]s| is| are)|seen) (?:my|the|our|your) ([\w -]{1,40})\?", re.I)
_WORD = re.compile(r"'?[a-z]+")


def claims(speaker: str, text: str, context: View) -> tuple[Fact, ...]:
    """Return what one message asserts, as the default reader reads it."""
    from tomplugin.reading.keyfree import KeyFreeReader  # which is built on this module

    return KeyFreeReader().claims(speaker, text, context)


def things_in(speaker: str, people: Iterable[str], stated: Sequence[Fact]) -> Things:
    """Return the things that a speaker can refer to, after these facts."""
    things = Things(People(filter(None, [speaker, *sorted(people)]), speaker or None))
    for fact in stated[-_REMEMBERED:]:
        if fact.subject not in things.people and fact.kind != "place":
            things.focus = things.add(fact.subject)
            if fact.attribute == LOCATION:
                things.locations[things.focus] = fact.value
        elif fact.subject not in things.people:
            things.add(fact.subject)
    return things


def spoken(text: str, things: Things) -> list[Fact]:
    """Return the facts that quoted words assert, the later of two on one matter winning."""
    found: dict[tuple[str, str], Fact] = {}
    if asked := _WHERE.search(text):
        things.focus = things.add(asked[1])
    for sentence in sentences(text):
        if "?" in sentence or _SUPPOSING.search(sentence) or not _may_assert(sentence):
            continue
        parsed = [c for c in clauses(sentence, things.people.names) if not _is_idle(c)]
        if not _DISOWNING.search(sentence):
            parsed = [part for clause in parsed for part in _hearsay(clause) or [clause]]
        for fact in asserted(parsed, things):
            found[fact.subject, fact.attribute] = fact
    return list(found.values())


def asserted(parsed: list[Clause], things: Things) -> Iterator[Fact]:
    """Yield the facts of clauses that someone says."""
    for clause in parsed:
        timed = clause.link in ("when", "once", "until") or clause.verb.form == "infinitive"
        if timed or not is_asserted(clause, planned=True):
            for _, noun in clause.phrases:
                things.notice(noun)
            if clause.negated and clause.subject:
                things.notice(clause.subject, handled=True)
            continue
        yield from _whereabouts(clause, things) or stated(clause, things)
        own = clause.subject is not None and clause.subject.word in ("i", "we")
        hedged = clause.does("believe") and clause.verb.form != "past" and own
        if hedged or clause.does("know", "locate") or clause.act in ("confirm", "note", "hear"):
            yield from asserted(clause.inner, things)
        elif clause.does("exist", "own") and not clause.marks & {"wrong", "false", "sure"}:
            yield from asserted([inner for inner in clause.inner if inner.verb.finite], things)


def _is_idle(clause: Clause) -> bool:
    """Whether a clause is a request, or a question that lacks its mark."""
    verb, subject = clause.verb, clause.subject
    if subject is None or subject.start > verb.start:
        inverted = (
            any(noun.start < verb.start for noun in clause.nouns()) or "there" in clause.marks
        )
        done = verb.form == "past" and verb.text != verb.word
        return not (inverted or done or (verb.word == "be" and clause.link == "but"))
    asks = clause.link in GRAMMAR["question"] and not clause.relative
    return asks or "please" in clause.marks or (subject.word == "you" and verb.text == verb.word)


def _hearsay(clause: Clause) -> list[Clause]:
    """What the speaker passes on, in "Ben says that the review has moved"."""
    third = clause.subject is not None and clause.subject.word not in ("i", "we", "you")
    plain = clause.act in ("say", "tell", "mention", "announce", "text", "email")
    return clause.inner if third and plain and is_asserted(clause) else []


def _whereabouts(clause: Clause, things: Things) -> list[Fact]:
    if clause.act != "be" or clause.objects or not (people := things.people.of(clause.subject)):
        return []
    found = holder(clause, things)
    if found and things.is_place(found[1]) and (place := things.name(found[1])):
        return [Fact(person, LOCATION, place, "place") for person in people]
    return []


def _may_assert(text: str) -> bool:
    for word in _WORD.findall(text.lower().replace("’", "'")):
        if TAGS.get(word) in ("be", "have") or word == "'s":
            return True
        if (verb := inflection(word)) and verb.lemma in _TELLING:
            return True
    return False
