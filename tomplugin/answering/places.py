"""Where things are, and what containers hold."""

from dataclasses import replace
from difflib import get_close_matches

from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.placings import placings
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.subjects import head, likeness, meant, things
from tomplugin.answering.terms import is_negative, terms
from tomplugin.answering.values import place_after
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import CONTENTS, HERE, LABEL, LOCATION
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.views import View
from tomplugin.reading.questions.queries import Contents, Level, Moment, Where

_RECENT = 200
"""How many events back a sentence that gave no fact can still overrule one that did."""


def where(ask: Where, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Answer with the innermost location, or with the level that is asked for."""
    subjects = meant(ask.thing, LOCATION, standpoint)
    if len(subjects) > 1:
        return _unnamed(ask.thing, subjects, standpoint)
    subject, view = subjects[0] if subjects else ask.thing, standpoint.view.at_their_word()
    if standpoint.speaker or not (view.chain or view.belief(subject, LOCATION)):
        said = claimed(subject, LOCATION, standpoint, moment)
        if said.text or standpoint.speaker:
            return said
    if moment or ask.by:
        found = at_moment(_stages(ask, subject, standpoint), moment)
    else:
        found = _now(ask, subject, standpoint)
    return found if found.text or subjects else _unnamed(ask.thing, subjects, standpoint)


def talked_of(thing: str, standpoint: Standpoint) -> Finding | None:
    """Return the last place that a turn gave for something of which no location is on record."""
    wanted = set(terms(thing))
    for passage in reversed(standpoint.passages):
        is_stated = not (passage.text.endswith("?") or is_negative(passage.text))
        is_on_it = passage.speaker and is_stated and wanted <= passage.terms
        if is_on_it and (place := place_after(thing, passage.text)):
            return standpoint.quote(place, [passage])
    return None


def _now(ask: Where, subject: str, standpoint: Standpoint) -> Finding:
    view = standpoint.view.at_their_word()
    found = _located(subject, view, ask.level)
    if ask.level == "person" or standpoint.is_person(subject):
        return found
    if found.text is None:
        found = _recalled(subject, view, ask.level) or _handled(ask, standpoint) or found
    if ask.level == "place":
        return found
    latest = [found, *placings(ask.thing, view.recent(_RECENT))][-1]
    outdated = found.evidence and (found.text or found.gone) and _when(latest) <= _when(found)
    return found if outdated or likeness(latest.text or "", found.text or "") else latest


def _stages(ask: Where, subject: str, standpoint: Standpoint) -> list[Finding]:
    view = standpoint.view.at_their_word()
    history = [belief for belief in view.history(subject, LOCATION) if belief.value]
    if ask.by:
        history = _handled_by(standpoint.person(ask.by), history)
    if ask.level != "person":  # a thing on its way from one spot to the next has not been put yet
        history = [belief for belief in history if belief.kind != "person"] or history
    stages = [_located(subject, view.until(belief.evidence), ask.level) for belief in history]
    stages = [stage for stage in stages if stage.text]
    if ask.level in (None, "container") and not ask.by:
        for unread in placings(ask.thing, standpoint.events):
            if not any(likeness(unread.text or "", stage.text or "") for stage in stages):
                stages.append(unread)
        stages.sort(key=_when)
    return stages


def _when(found: Finding) -> Event:
    return found.evidence[0].event


def contents(ask: Contents, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Answer with what is in a container or place, or with what its label promises."""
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
    """Pick the first of a run of values, the one before the last, or the last."""
    if moment and moment.relation == "first":
        stages = stages[:1]
    elif moment:
        stages = stages[:-1] or stages
    return stages[-1] if stages else Finding(None)


def claimed(subject: str, attribute: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what was said of something, by the standpoint's speaker or else by anyone."""
    claims = [
        Finding(fact.value, (event,), hearsay=not standpoint.speaker)
        for event in standpoint.events
        if event.is_speech and standpoint.speaker in (None, event.speaker)
        for fact in event.facts
        if same(fact.subject, subject) and same(fact.attribute, attribute) and fact.value
    ]
    return at_moment(claims, moment)


def _unnamed(phrase: str, candidates: list[str], standpoint: Standpoint) -> Finding:
    if candidates:
        options = " or ".join(map(repr, candidates[:8]))
        return Finding(None, reason=f"{phrase!r} could be {options}.")
    known = {fold(name): name for name in (*things(standpoint), *standpoint.people)}
    for key in get_close_matches(fold(phrase), sorted(known), n=1, cutoff=0.66):
        if known[key] in standpoint.people and phrase.istitle():
            standpoint.person(phrase)  # refuses the mistyped name, with a suggestion
        return Finding(None, reason=f"{phrase!r} is not on record. Did you mean {known[key]!r}?")
    return Finding(None)


def _emptied(holder: str, standpoint: Standpoint) -> Finding:
    """Answer "nothing" for a container out of which all that was put in has since been taken."""
    for event in reversed(standpoint.events):
        for fact in event.facts if not event.is_speech else ():
            now = standpoint.view.belief(fact.subject, LOCATION)
            if now and fact.attribute == LOCATION and same(fact.value, holder):
                return Finding("nothing", (now.evidence,), "What was in it has been taken out.")
    return Finding(None)


def _located(subject: str, view: View, level: Level | None) -> Finding:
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
    """Being told only the room leaves the container as it was, and the other way round."""
    now = view.belief(subject, LOCATION)
    if level is None or now is None or now.basis not in ("told", "said"):
        return None
    for belief in reversed(view.history(subject, LOCATION)[:-1]):
        found = _located(subject, view.until(belief.evidence), level)
        if found.text:
            room = view.place(found.text)
            agrees = level == "place" or room is None or same(room, now.value)
            return replace(found, evidence=(*found.evidence, now.evidence)) if agrees else None
    return None


def _handled(ask: Where, standpoint: Standpoint) -> Finding | None:
    """A thing whose room was never stated is in the room where it was last seen in use."""
    if ask.level != "place":
        return None
    for event in reversed(standpoint.events):
        if not event.is_speech and head(ask.thing) in terms(event.text):
            then = standpoint.view.until(event)
            rooms = {then.place(person) for person in event.audience.open} - {None, HERE}
            if len(rooms) == 1:
                return Finding(rooms.pop(), (event,), "It was in use there.", "sentences")
    return None


def _handled_by(person: str, history: list[Belief]) -> list[Belief]:
    own = set(terms(person))
    return [belief for belief in history if own & set(terms(belief.evidence.line))] or history


def _inside(holder: str, view: View, want_people: bool, people: list[str]) -> Finding:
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
