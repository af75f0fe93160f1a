"""Questions that set one person's view against another: gaps, false beliefs and lies."""

from tomplugin.answering.findings import NO, YES, Finding, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.comparing import false_beliefs
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import same
from tomplugin.english.terms import name_terms
from tomplugin.narration import statement


def missed(outer: Standpoint, person: str) -> Finding:
    """Return the lines of the outer standpoint that the person did not perceive."""
    if person == outer.holder:
        return Finding(None, reason=f"{person} cannot know what {person} did not perceive.")
    events = tuple(event for event in outer.events if person not in event.audience.perceivers)
    return Finding(" ".join(event.line for event in events) or "nothing", events)


def mistaken(outer: Standpoint, person: str, topic: str) -> Finding:
    """Say whether the person believes something about the topic that the standpoint denies."""
    theirs, wanted = outer.of(person).view, set(name_terms(topic))
    for wrong in false_beliefs(outer.view):
        if wrong.person == person and (not wanted or wanted & set(name_terms(wrong.subject))):
            grounds = (view.belief(wrong.subject, wrong.attribute) for view in (theirs, outer.view))
            evidence = tuple(belief.evidence for belief in grounds if belief)
            held = statement(Fact(wrong.subject, wrong.attribute, wrong.believed))
            return Finding(YES, evidence, f"{person} believes that {held}, which is not so.")
    on_topic = (one for one in theirs.beliefs() if wanted & set(name_terms(one.subject)))
    evidence = tuple(belief.evidence for belief in on_topic)
    return Finding(NO, evidence, f"No belief of {person} is known to be false.")


def lied(outer: Standpoint, person: str, hearer: str | None = None) -> Finding:
    """Say whether the person claimed something against what they had seen for themselves."""
    found = Finding(None)
    for event in outer.events:
        if hearer and hearer not in event.audience.perceivers:
            continue
        theirs = outer.of(person).view.before(event)
        for fact in event.facts if event.speaker == person and event.is_speech else ():
            belief = theirs.belief(fact.subject, fact.attribute)
            if belief and belief.value and belief.basis == "seen":
                true = theirs.path(fact.subject) if fact.attribute == LOCATION else [belief.value]
                is_lie = not any(same(fact.value, value) for value in true)
                found = Finding(verdict(is_lie), (belief.evidence, event))
                if is_lie:
                    return found
    return found
