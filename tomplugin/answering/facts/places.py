"""Where things are, and what containers hold."""

from dataclasses import replace
from difflib import get_close_matches

from tomplugin.answering.facts.subjects import meant, things
from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.standpoint import SUGGESTIONS, Standpoint
from tomplugin.beliefs.believing import is_echo
from tomplugin.beliefs.facts import CONTENTS, HERE, LABEL, LOCATION
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.trusting import heeds
from tomplugin.beliefs.views import View
from tomplugin.english.terms import terms
from tomplugin.reading.questions.queries import Contents, Level, Moment, Where

_MISTYPED = 0.66
"""The likeness in spelling at which a name is suggested: one letter in three may differ."""


def located(ask: Where, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the innermost recorded location, or the one at the level that is asked for."""
    subjects = meant(ask.thing, LOCATION, standpoint)
    if len(subjects) > 1:
        return _unnamed(ask.thing, subjects, standpoint)
    subject, view = subjects[0] if subjects else ask.thing, standpoint.view.at_their_word()
    if standpoint.speaker or not (view.chain or view.belief(subject, LOCATION)):
        said = claimed(subject, LOCATION, standpoint, moment)
        if said.text or standpoint.speaker:
            return said
    if moment or ask.by:
        found = at_moment(past_locations(ask, subject, standpoint), moment)
    else:
        found = _at_level(subject, view, ask.level)
        if not (found.text or ask.level == "person" or standpoint.is_person(subject)):
            found = _recalled(subject, view, ask.level) or found
    return found if found.text or subjects else _unnamed(ask.thing, subjects, standpoint)


def past_locations(ask: Where, subject: str, standpoint: Standpoint) -> list[Finding]:
    """Return each location that was recorded for a subject, oldest first."""
    view = standpoint.view.at_their_word()
    history = [belief for belief in view.history(subject, LOCATION) if belief.value]
    if ask.by:
        history = _handled_by(standpoint.person(ask.by), history)
    if ask.level != "person":  # a thing on its way from one spot to the next has not been put yet
        history = [belief for belief in history if belief.kind != "person"] or history
    found = (_at_level(subject, view.until(belief.evidence), ask.level) for belief in history)
    return [one for one in found if one.text]


def contents(ask: Contents, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what is in a container or place, or what its label promises."""
    holders = meant(ask.container, CONTENTS, standpoint)
    if len(holders) != 1:
        return _unnamed(ask.container, holders, standpoint)
    holder, view = holders[0], standpoint.view
    if ask.supposed and (label := view.belief(holder, LABEL)):
        return believed(label)
    if standpoint.speaker:
        return claimed(holder, CONTENTS, standpoint, moment)
    if not (moment or ask.supposed):
        found = _inside(holder, view, ask.people, standpoint.people)
        return found if found.text or ask.people else _emptied(holder, standpoint)
    stages: list[Finding] = []
    for event in standpoint.events:
        if any(same(holder, name) for fact in event.facts for name in (fact.subject, fact.value)):
            stage = _inside(holder, view.until(event), ask.people, standpoint.people)
            if stage.text and stage.text not in [last.text for last in stages[-1:]]:
                stages.append(stage)
    return at_moment(stages, moment or Moment("first"))


def at_moment(stages: list[Finding], moment: Moment | None) -> Finding:
    """Return the first of a run of values, the one before the last, or the last."""
    if moment and moment.relation == "first":
        stages = stages[:1]
    elif moment:
        stages = stages[:-1] or stages
    return stages[-1] if stages else Finding(None)


def claimed(subject: str, attribute: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what was said of something, by the standpoint's speaker or else by anyone."""
    claims = [
        Finding(fact.value, (event,), hearsay=not standpoint.speaker, word=fact.value)
        for event in standpoint.events
        if event.is_speech and standpoint.speaker in (None, event.speaker)
        for fact in event.facts
        if same(fact.subject, subject) and same(fact.attribute, attribute)
        if fact.value or not moment
        if standpoint.speaker or not is_echo(standpoint.view.lens, event.event, fact)
    ]
    if standpoint.view.lens.hearers:  # A shared agent passes on what others said, perhaps late.
        own = standpoint.view.chain[:1]
        claims = [one for one in claims if one.evidence[0].speaker not in own] or claims
    if not standpoint.speaker:  # A word that is not taken on trust replaces no briefing.
        lens = standpoint.view.lens
        claims = [one for one in claims if heeds(lens, one.evidence[0].speaker)] or claims
    found = at_moment(claims, moment)
    if found.evidence and found.text is None:
        return replace(found, reason="It was last said to be no longer so.", gone=True)
    if found.hearsay and not moment:
        hearers = (standpoint.view.of(one) for one in sorted(found.evidence[0].audience.open))
        held = filter(None, (one.at_their_word().belief(subject, attribute) for one in hearers))
        doubts = (one.doubtful and same(one.value, found.text) for one in held)
        return replace(found, doubtful=any(doubts))
    return found


def _unnamed(phrase: str, candidates: list[str], standpoint: Standpoint) -> Finding:
    """Return why a phrase names no one thing: it fits several, or looks mistyped."""
    if candidates:
        options = " or ".join(map(repr, candidates[:SUGGESTIONS]))
        return Finding(None, reason=f"{phrase!r} could be {options}.")
    known = {fold(name): name for name in (*things(standpoint), *standpoint.people)}
    for key in get_close_matches(fold(phrase), sorted(known), n=1, cutoff=_MISTYPED):
        if known[key] in standpoint.people and phrase.istitle():
            standpoint.person(phrase)  # refuses the mistyped name, with a suggestion
        return Finding(None, reason=f"{phrase!r} is not on record. Did you mean {known[key]!r}?")
    return Finding(None)


def _emptied(holder: str, standpoint: Standpoint) -> Finding:
    """Return "nothing" for a container from which all that was put in has been taken."""
    for event in reversed(standpoint.events):
        for fact in event.facts if not event.is_speech else ():
            now = standpoint.view.belief(fact.subject, LOCATION)
            if now and fact.attribute == LOCATION and same(fact.value, holder):
                return Finding("nothing", (now.evidence,), "What was in it has been taken out.")
    return Finding(None)


def _at_level(subject: str, view: View, level: Level | None) -> Finding:
    """Return the container, room or person around a subject, or with no level the nearest."""
    belief = view.belief(subject, LOCATION)
    if belief is None:
        return Finding(None)
    if belief.value is None:
        return believed(belief)
    path = view.path(subject)
    steps = [belief, *filter(None, (view.belief(inner, LOCATION) for inner in path[:-1]))]
    for depth, step in enumerate(steps):
        if level is None or level == step.kind or (level == "container" and step.kind != "place"):
            evidence = tuple(dict.fromkeys(one.evidence for one in steps[: depth + 1]))
            around = tuple(name for name in path[depth + 1 :] if name != HERE)
            return replace(believed(belief, around), text=step.value, evidence=evidence)
    return Finding(None, (belief.evidence,), f"No {level} is known for it, only {path[-1]!r}.")


def _recalled(subject: str, view: View, level: Level | None) -> Finding | None:
    """Return the container known before being told only the room, or the other way round."""
    now = view.belief(subject, LOCATION)
    if level is None or now is None or now.basis not in ("told", "said"):
        return None
    for belief in reversed(view.history(subject, LOCATION)[:-1]):
        found = _at_level(subject, view.until(belief.evidence), level)
        if found.text:
            room = view.place(found.text)
            agrees = level == "place" or room is None or same(room, now.value)
            return replace(found, evidence=(*found.evidence, now.evidence)) if agrees else None
    return None


def _handled_by(person: str, history: list[Belief]) -> list[Belief]:
    """Return the moves whose sentence names the person, or all if none does."""
    own = set(terms(person))
    return [belief for belief in history if own & set(terms(belief.evidence.line))] or history


def _inside(holder: str, view: View, want_people: bool, people: list[str]) -> Finding:
    """Return the things or the people that are believed to be in a holder."""
    if want_people:
        there = [one for one in people if any(same(holder, name) for name in view.path(one))]
        grounds = filter(None, (view.belief(one, LOCATION) for one in there))
        evidence = tuple(dict.fromkeys(belief.evidence for belief in grounds))
        return Finding(", ".join(there) or None, evidence)
    belief = view.belief(holder, CONTENTS)
    if belief is None:
        return Finding(None)
    if belief.value is None:
        return Finding("nothing", (belief.evidence,), "It was seen to be empty.")
    held = [name for name in belief.value.split(", ") if name not in people]
    return replace(believed(belief, tuple(held)), text=", ".join(held) or None)
