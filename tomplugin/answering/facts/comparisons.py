"""Questions that set one person's view against another: gaps, false beliefs and lies."""

import re

from tomplugin.answering.facts.attributes import NOW, qualifier, recorded
from tomplugin.answering.facts.gaps import missed_events, stale_beliefs
from tomplugin.answering.facts.values import attribute_terms
from tomplugin.answering.findings import NO, YES, Finding, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import name_terms, terms
from tomplugin.narration import statement

_NOT_OF_NOW = re.compile(
    r"['’]ll\b|\b(?:will|shall|won['’]t|would|should|might|going to|gonna|about to|heading|headed"
    r"|on my way|off to|plan\w*|intend\w*|tomorrow|tonight|later|soon|next \w+|from \d"
    r"|in (?:an?|\d+|five|ten) (?:min|hour|sec|bit)\w*)\b",
    re.I,
)
"""Marks a plan or a promise, which says nothing false about how things stand."""


def missed(outer: Standpoint, person: str, topic: str = "") -> Finding:
    """Return the lines of the outer standpoint that the person did not get, on a topic or any."""
    if person == outer.holder:
        return Finding(None, reason=f"{person} cannot know what {person} did not perceive.")
    events = tuple(missed_events(outer.view, person))
    if not topic:
        return Finding(" ".join(event.line for event in events) or "nothing", events)
    if not any(_touches(event, topic) for event in outer.events):
        return Finding(None, reason=f"No line names {topic}.", source="sentences")
    events = tuple(event for event in events if _touches(event, topic))
    return Finding(" ".join(one.line for one in events) or "nothing", events, source="sentences")


def _touches(event: Percept, topic: str) -> bool:
    """Tell whether an event's words or facts are about a topic."""
    return set(terms(topic)) - NOW <= set(terms(event.line)) or any(
        _is_on(topic, fact.subject, fact.attribute) for fact in event.facts
    )


def _is_on(topic: str, subject: str, attribute: str) -> bool:
    """Tell whether a topic covers a fact. "The audit date" is not every date, nor every audit."""
    wanted, own = set(name_terms(topic)), name_terms(subject)
    named = wanted - {*attribute_terms(attribute), *NOW}
    if not named:
        return bool(wanted)
    return any(word in named and qualifier(topic, word) in (None, *own, *NOW) for word in own)


def mistaken(outer: Standpoint, person: str, topic: str) -> Finding:
    """Return whether the person has a stale belief about the topic."""
    theirs, wanted = outer.of(person).view.at_their_word(), set(name_terms(topic))
    for wrong in stale_beliefs(outer):
        key = wrong.subject, wrong.attribute
        is_whereabouts = wrong.attribute == LOCATION and wrong.subject in outer.people
        if wrong.person == person and (_is_on(topic, *key) if wanted else not is_whereabouts):
            own = theirs.belief(*key)
            evidence = (*([own.evidence] if own else ()), *recorded(key, outer, None).evidence)
            held = statement(Fact(*key, wrong.believed))
            return Finding(YES, evidence, f"{person} believes that {held}, and not {wrong.actual}.")
    on_topic = (one for one in theirs.beliefs() if wanted & set(name_terms(one.subject)))
    evidence = tuple(belief.evidence for belief in on_topic)
    return Finding(NO, evidence, f"No belief of {person} is known to be false.")


def lied(outer: Standpoint, person: str, hearer: str | None = None) -> Finding:
    """Return whether the person claimed something against what they had seen for themselves."""
    found = Finding(None)
    for event in outer.events:
        if hearer and hearer not in event.audience.perceivers:
            continue
        theirs = outer.of(person).view.before(event)
        for fact in event.facts if event.speaker == person and event.is_speech else ():
            belief = theirs.belief(fact.subject, fact.attribute)
            if _is_plan(event.text, fact):
                found = found if found.text else Finding(NO, (event,), "That was only a plan.")
            elif belief and belief.value and belief.basis == "seen":
                true = theirs.path(fact.subject) if fact.attribute == LOCATION else [belief.value]
                is_lie = not any(same(fact.value, value) for value in true)
                found = Finding(verdict(is_lie), (belief.evidence, event))
                if is_lie:
                    return found
    return found


def _is_plan(text: str, fact: Fact) -> bool:
    """Tell whether each sentence that gives a fact's value speaks of the future."""
    value = set(terms(fact.value or ""))
    giving = [one for one in sentences(text) if value & set(terms(one))] or [text]
    return all(map(_NOT_OF_NOW.search, giving))
