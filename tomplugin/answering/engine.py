"""Putting a question to a standpoint, one mind at a time: facts first, and then wording."""

from dataclasses import replace
from functools import partial

from tomplugin.answering.facts.absences import explained
from tomplugin.answering.facts.accusations import accusers
from tomplugin.answering.facts.attributes import detail
from tomplugin.answering.facts.comparisons import lied, missed, mistaken
from tomplugin.answering.facts.places import contents
from tomplugin.answering.facts.subjects import name_match
from tomplugin.answering.facts.values import attributes_asked
from tomplugin.answering.findings import NO, YES, Finding, Source, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.statements import stated
from tomplugin.answering.wording.changes import repeated, updated
from tomplugin.answering.wording.entailment import on_topic
from tomplugin.answering.wording.hearing import PRESUPPOSED
from tomplugin.answering.wording.phrases import is_about, is_of_another_time
from tomplugin.answering.wording.places import talked_of, where
from tomplugin.answering.wording.quotes import everything, quoted
from tomplugin.beliefs.trusting import heeds
from tomplugin.beliefs.views import View
from tomplugin.english.terms import name_terms
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    Lied,
    Missed,
    Mistaken,
    Moment,
    Not,
    Said,
    Statement,
    Thinks,
    Topic,
    Where,
    Who,
    Worldly,
    subject_of,
)


def evaluate(ask: Ask, standpoint: Standpoint, moment: Moment | None = None) -> Finding:
    """Return what the standpoint has to say. A finding of nothing has a reason."""
    match ask:
        case Thinks(person, about):
            return evaluate(about, standpoint.of(person), moment)
        case Said(person, about):
            return _said(about, replace(standpoint, speaker=standpoint.person(person)), moment)
        case Knows(person, Statement() | Topic() as about, hearing):
            return _knows_that(standpoint, standpoint.of(person), about, hearing=hearing)
        case Knows(person, about, hearing):
            found = _knows(standpoint, inner := standpoint.of(person), about, moment)
            return found if hearing or not isinstance(about, Worldly) else _believed(found, inner)
        case Mistaken(person, about):
            return mistaken(standpoint, standpoint.person(person), about.text)
        case Missed(person, about):
            return missed(standpoint, standpoint.person(person), about.text)
        case Not(about):
            found = evaluate(about, standpoint, moment)
            return replace(found, text=verdict(found.text == NO)) if found.text else found
        case Who():
            return _who(ask, standpoint, moment)
    found = _about_the_world(ask, standpoint, moment)
    if isinstance(ask, Where | Contents | Detail | Statement):
        found = standpoint.heeded(found)
    if found.text is not None or found.reason:
        return found
    known = _about_the_world(ask, standpoint.root, moment) if standpoint.chain else found
    return explained(found, known, standpoint)


def _about_the_world(ask: Ask, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the answer to a question that names no further mind."""
    match ask:
        case Where():
            found = where(ask, standpoint, moment)
            if ask.level == "person" and not found.text:
                owner = detail("who", f"owns {ask.thing}", standpoint, moment)
                return owner if owner and owner.text else found
            if found.text or found.evidence or moment or ask.by or ask.level:
                return found
            return talked_of(ask.thing, standpoint) or found
        case Contents():
            return contents(ask, standpoint, moment)
        case Detail(asking, text):
            if asking == "who" and not moment and (named := accusers(text, standpoint)):
                return named
            found = _value(asking, text, standpoint, moment)
            is_another = attributes_asked(asking) and is_of_another_time(text, found.evidence)
            return Finding(None, source="sentences") if is_another else found
        case Statement():
            return stated(ask, standpoint)
        case Lied(person, Topic(to)):
            hearer = standpoint.person(to) if standpoint.is_person(to) else None
            found = lied(standpoint, standpoint.person(person), hearer)
            lie = Statement(f"{person} lied to {to}" if to else f"{person} lied")
            return found if found.text else stated(lie, standpoint)
        case Topic(""):
            return everything(standpoint)
        case _:
            found = on_topic(subject_of(ask), standpoint)
            lines = " ".join(event.line for event in found.evidence)
            return replace(found, text=lines) if found.text else found


def _value(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the answer to an open question, from a recorded fact or else from a sentence."""
    recorded = detail(asking, text, standpoint, moment)
    if recorded is None or not (recorded.text or recorded.reason):
        said = quoted(asking, text, standpoint, moment)
        is_read = any(fact.value for event in said.evidence for fact in event.facts)
        return said if recorded is None or (said.text and not is_read) else recorded
    return recorded if moment else updated(recorded, asking, text, standpoint)


def _said(ask: Ask, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what a speaker's words say. A statement was made even if it was later taken back."""
    found = earlier = evaluate(ask, standpoint, moment)
    while isinstance(ask, Statement) and earlier.text != YES and earlier.evidence:
        last = max(earlier.evidence, key=lambda one: one.event)
        if last not in standpoint.events:
            break
        standpoint = replace(standpoint, cut=partial(View.before, percept=last))
        earlier = evaluate(ask, standpoint, moment)
    return earlier if earlier.text == YES else found


def _knows(outer: Standpoint, inner: Standpoint, ask: Ask, moment: Moment | None) -> Finding:
    """Return whether `inner` holds an answer that `outer` has no reason to call wrong."""
    theirs = evaluate(ask, inner, moment)
    if not isinstance(ask, Where | Contents | Detail) and theirs.text in (YES, NO):
        return theirs
    truth = evaluate(ask, outer, moment)
    sources = {one.source for one in (theirs, truth) if one.text}
    source: Source = "beliefs" if sources == {"beliefs"} else "sentences"
    theirs = replace(theirs, source=source, word=None)
    if (
        isinstance(ask, Where | Contents | Detail)
        and not sources
        and not _asks_for_a_value(ask, outer)
    ):
        return _heard_it_all(outer, inner, subject_of(ask))
    is_right = theirs.text and _agree(theirs.text, truth)
    if not is_right and (retold := repeated(truth, subject_of(ask), inner)):
        return retold
    if theirs.text is None:
        return replace(theirs, text=NO) if truth.text or not outer.view.chain else theirs
    evidence = (*theirs.evidence, *truth.evidence)
    if truth.gone or (truth.doubtful and not theirs.doubtful):
        reason = f"{inner.holder} takes it to be {theirs.text!r}, which may no longer be so."
        if truth.hearsay or truth.word:
            return Finding(NO, evidence, reason, source, holds="otherwise")
    if truth.text is None or is_right:
        return replace(theirs, text=YES)
    now = "the latest word is" if truth.word else "it is"
    reason = f"{inner.holder} takes it to be {theirs.text!r}, and {now} {truth.text!r}."
    return Finding(NO, evidence, reason, source, holds="otherwise")


def _agree(value: str, truth: Finding) -> bool:
    """Tell whether a value is a true one, or says as much and more."""
    names = (truth.text or "", *truth.also)
    has_all = bool(truth.word) and set(name_terms(names[0])) <= set(name_terms(value))
    return has_all or any(name_match(value, one) for one in names)


def _asks_for_a_value(ask: Where | Contents | Detail, outer: Standpoint) -> bool:
    """Tell whether a chat would have shown the answer, had anyone given it: a time or an amount."""
    return isinstance(ask, Detail) and bool(attributes_asked(ask.asking)) and outer.has_quotes


def _heard_it_all(outer: Standpoint, inner: Standpoint, topic: str) -> Finding:
    """Return whether `inner` heard of a topic and missed nothing on it, where no answer is read."""
    found = _knows_that(outer, inner, Topic(topic))
    asked = {
        one.position for one in outer.root.passages if is_about(topic, one) and "?" in one.text
    }
    spoken = [one for one in outer.root.passages if one.speaker and "?" not in one.text]
    replies = [one for one in spoken if is_about(topic, one) or one.position - 1 in asked]
    missed_alone = set(inner.passages_missed) - set(outer.passages_missed)
    lost = [one for one in replies if one in missed_alone]
    if found.text == YES and lost:
        return replace(explained(Finding(None), outer.root.quote(YES, lost), inner), text=NO)
    if (
        found.text == YES
        and all(event.text.endswith("?") for event in found.evidence)
        and not replies
    ):
        return replace(found, text=NO, reason="It was only asked about.")
    return found


def _knows_that(
    outer: Standpoint, inner: Standpoint, ask: Statement | Topic, *, hearing: bool = False
) -> Finding:
    """Return whether `inner` holds a statement, or has met a topic, that `outer` does not deny."""

    def held(standpoint: Standpoint) -> Finding:
        if isinstance(ask, Topic):
            return on_topic(ask.text, standpoint)
        return stated(ask, standpoint, PRESUPPOSED)

    theirs, is_granted = held(inner), isinstance(ask, Statement) and ask.granted
    if hearing and isinstance(ask, Statement) and (claim := _unheeded_claim(ask, inner)):
        return claim
    if theirs.text == NO:
        return replace(theirs, holds="otherwise")
    if isinstance(ask, Statement) and not hearing:
        theirs = _believed(theirs, inner)
        if theirs.text == NO:
            return theirs
    truth = held(outer)
    if theirs.text == YES:
        is_later = outer.has_quotes and _last(truth) > _last(theirs) and not is_granted
        is_sure = not truth.hearsay or (_is_heeded(truth, outer) and not _is_heeded(theirs, outer))
        if truth.text == NO and (is_later or (truth.source == "beliefs" and is_sure)):
            reason = f"{inner.holder} believes it, but it is not so."
            evidence = (*theirs.evidence, *truth.evidence)
            source = truth.source if theirs.source == "beliefs" else theirs.source
            return Finding(NO, evidence, reason, source, holds="outdated")
        return theirs
    known = held(outer.root) if outer.chain else truth
    theirs = explained(theirs, known, inner)
    # A participant who never came across the matter cannot tell who else did.
    return replace(theirs, text=NO) if known.text or not outer.asker.chain else theirs


def _believed(found: Finding, inner: Standpoint) -> Finding:
    """Return no in place of a yes that rests only on words which `inner` does not take on trust."""
    heeded = inner.heeded(found)
    return replace(heeded, text=NO) if found.text == YES and not heeded.text else found


def _unheeded_claim(ask: Statement, inner: Standpoint) -> Finding | None:
    """Return yes if a statement was heard from someone whose word is not taken on trust."""
    speakers = {event.speaker for event in inner.events if event.speaker}
    doubted = (one for one in sorted(speakers) if not heeds(inner.view.lens, one))
    claims = (_said(ask, replace(inner, speaker=one), None) for one in doubted)
    return next((claim for claim in claims if claim.text == YES), None)


def _is_heeded(found: Finding, standpoint: Standpoint) -> bool:
    return any(heeds(standpoint.view.lens, event.speaker) for event in found.evidence)


def _last(found: Finding) -> int:
    return max((one.event.position for one in found.evidence), default=-1)


def _who(ask: Who, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the people of whom a question holds, or whether it holds of all or any."""
    findings = {
        person: evaluate(replace(ask.about, person=person), standpoint, moment)
        for person in [*map(standpoint.person, ask.among)] or standpoint.view.people()
    }
    if all(found.text is None for found in findings.values()):
        return explained(Finding(None), Finding(None), standpoint)
    named = {one: found for one, found in findings.items() if (found.text == YES) != ask.negated}
    cited = (event for found in (named or findings).values() for event in found.evidence)
    by_words = any(found.source == "sentences" for found in findings.values())
    if ask.needs:
        others = [one for one in findings if one not in named]
        holds = not others if ask.needs == "all" else bool(named)
        reason = f"It holds of {', '.join(named) or 'nobody'}"
        reason += f", and not of {', '.join(others)}." if named and others else "."
        source: Source = "sentences" if by_words else "beliefs"
        return Finding(verdict(holds), tuple(dict.fromkeys(cited)), reason, source)
    return Finding(
        ", ".join(named) or "nobody",
        tuple(dict.fromkeys(cited)),
        source="sentences" if by_words else "beliefs",
        also=tuple(named),
    )
