"""What a speaker's own words assert."""

import re
from collections.abc import Iterator

from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.views import View
from tomplugin.reading.story.cast import People, Things
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.lexicon import TAGS, VERBS, inflection
from tomplugin.reading.story.splitting import sentences
from tomplugin.reading.story.statements import holder, is_asserted, stated

_REMEMBERED = 12
_TELLING = frozenset(
    verb.split()[0]
    for name in ("exist", "put", "take", "give", "change", "occur", "cost", "alter", "lie", "own")
    for verb in VERBS[name]
)
_SUPPOSING = re.compile(r"\b(if|unless|suppose|supposing|imagine|pretend|assuming|kidding)\b", re.I)
_WORD = re.compile(r"'?[a-z]+")


def claims(speaker: str, text: str, context: View) -> tuple[Fact, ...]:
    """Return what one message asserts. Questions, requests and suppositions assert nothing.

    Only the last few events of `context` are looked at, for what "it" or "the key" means.
    """
    if not _may_assert(text):
        return ()
    recent = context.recent(_REMEMBERED)
    present = sorted(recent[-1].audience.open) if recent else []
    things = Things(People(filter(None, [speaker, *present]), speaker or None))
    for percept in recent:
        for fact in percept.facts:
            if fact.subject not in things.people and fact.kind != "place":
                things.focus = things.add(fact.subject)
                if fact.attribute == LOCATION:
                    things.locations[things.focus] = fact.value
            elif fact.subject not in things.people:
                things.add(fact.subject)
    return tuple(spoken(text, things))


def spoken(text: str, things: Things) -> list[Fact]:
    """Return the facts that quoted words assert, the later of two on one matter winning."""
    found: dict[tuple[str, str], Fact] = {}
    for sentence in sentences(text):
        if "?" in sentence or _SUPPOSING.search(sentence) or not _may_assert(sentence):
            continue
        parsed = clauses(sentence, things.people.names)
        for fact in asserted(parsed, things):
            found[fact.subject, fact.attribute] = fact
    return list(found.values())


def asserted(parsed: list[Clause], things: Things) -> Iterator[Fact]:
    """Yield the facts of clauses that someone says."""
    for clause in parsed:
        if clause.subject is None and clause.verb.form != "past":
            continue
        if clause.subject is None and clause.verb.text == clause.verb.word:
            continue
        if not is_asserted(clause, planned=True) or clause.link in ("when", "once", "until"):
            continue
        if clause.verb.form == "infinitive" or clause.marks & {"yesterday", "ago", "earlier"} and clause.act == "be":
            continue
        facts = _whereabouts(clause, things) or stated(clause, things)
        yield from facts
        own = clause.subject is not None and clause.subject.word in ("i", "we")
        hedged = clause.does("believe") and clause.verb.form != "past" and own
        if hedged or clause.does("know", "locate") or clause.act in ("confirm", "note", "hear"):
            yield from asserted(clause.inner, things)
        elif clause.act == "have" or clause.does("exist"):
            yield from asserted([inner for inner in clause.inner if inner.verb.finite], things)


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
