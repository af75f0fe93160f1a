"""Putting a question to a standpoint, one mind at a time: facts first, and then wording."""

from dataclasses import replace

from tomplugin.answering.facts.absences import explained
from tomplugin.answering.facts.attributes import detail
from tomplugin.answering.facts.comparisons import lied, missed, mistaken
from tomplugin.answering.facts.places import contents
from tomplugin.answering.facts.subjects import name_match
from tomplugin.answering.findings import NO, YES, Finding, Source, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.statements import stated
from tomplugin.answering.wording.hearing import PRESUPPOSED, heard
from tomplugin.answering.wording.places import talked_of, where
from tomplugin.answering.wording.quotes import everything, quoted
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
    subject_of,
)


def evaluate(ask: Ask, standpoint: Standpoint, moment: Moment | None = None) -> Finding:
    """Return what the standpoint has to say. A finding of nothing has a reason."""
    match ask:
        case Thinks(person, about):
            return evaluate(about, standpoint.of(person), moment)
        case Said(person, about):
            return evaluate(about, replace(standpoint, speaker=standpoint.person(person)), moment)
        case Knows(person, about):
            return _knows(standpoint, standpoint.of(person), about, moment)
        case Mistaken(person, about):
            return mistaken(standpoint, standpoint.person(person), about.text)
        case Missed(person):
            return missed(standpoint, standpoint.person(person))
        case Not(about):
            found = evaluate(about, standpoint, moment)
            return replace(found, text=verdict(found.text == NO)) if found.text else found
        case Who():
            return _who(ask, standpoint, moment)
    found = _about_the_world(ask, standpoint, moment)
    if found.text is not None or found.reason:
        return found
    known = _about_the_world(ask, standpoint.root, moment) if standpoint.chain else found
    return explained(found, known, standpoint)


def _about_the_world(ask: Ask, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the answer to a question that names no further mind."""
    match ask:
        case Where():
            found = where(ask, standpoint, moment)
            if found.text or found.evidence or moment or ask.by or ask.level:
                return found
            return talked_of(ask.thing, standpoint) or found
        case Contents():
            return contents(ask, standpoint, moment)
        case Detail(asking, text):
            return detail(asking, text, standpoint, moment) or quoted(
                asking, text, standpoint, moment
            )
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
            found = heard(subject_of(ask), standpoint)
            lines = " ".join(event.line for event in found.evidence)
            return replace(found, text=lines) if found.text else found


def _knows(outer: Standpoint, inner: Standpoint, ask: Ask, moment: Moment | None) -> Finding:
    """Return whether `inner` holds an answer that `outer` has no reason to call wrong."""
    if isinstance(ask, Statement | Topic):
        return _knows_that(outer, inner, ask)
    theirs = evaluate(ask, inner, moment)
    if not isinstance(ask, Where | Contents | Detail) and theirs.text in (YES, NO):
        return theirs
    truth = evaluate(ask, outer, moment)
    by_facts = all(one.text is None or one.source == "beliefs" for one in (theirs, truth))
    decided = (by_facts and truth.text) or (theirs.text and (by_facts or theirs.text == truth.text))
    if isinstance(ask, Where | Contents | Detail) and not decided:
        return _knows_that(outer, inner, Topic(subject_of(ask)))
    if theirs.text is None:
        return replace(theirs, text=NO) if truth.text or not outer.view.chain else theirs
    if truth.text is None or any(name_match(theirs.text, one) for one in (truth.text, *truth.also)):
        return replace(theirs, text=YES)
    reason = f"{inner.holder} takes it to be {theirs.text!r}, and it is {truth.text!r}."
    return Finding(NO, (*theirs.evidence, *truth.evidence), reason, theirs.source)


def _knows_that(outer: Standpoint, inner: Standpoint, ask: Statement | Topic) -> Finding:
    """Return whether `inner` has come across a statement or topic that `outer` does not deny."""

    def held(standpoint: Standpoint) -> Finding:
        if isinstance(ask, Topic):
            return heard(ask.text, standpoint)
        return stated(ask, standpoint, PRESUPPOSED)

    theirs = held(inner)
    if theirs.text == NO:
        return theirs
    truth = held(outer)
    if theirs.text == YES:
        if truth.text == NO and truth.source == "beliefs" and not truth.hearsay:
            reason = f"{inner.holder} believes it, but it is not so."
            return Finding(NO, (*theirs.evidence, *truth.evidence), reason)
        return theirs
    known = held(outer.root) if outer.chain else truth
    theirs = explained(theirs, known, inner)
    # A participant who never came across the matter cannot tell who else did.
    return replace(theirs, text=NO) if known.text or not outer.asker.chain else theirs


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
