"""Where someone will look for a thing, which counts what they will see on coming back."""

import re
from dataclasses import replace

from tomplugin.answering.facts.subjects import meant
from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import MODIFIERS, NOUNS, singular
from tomplugin.reading.questions.queries import Where

_LOW = NOUNS["container"] - NOUNS["tall"]
"""What lies on top of one of these is seen by anyone who comes to look inside."""
_IN_SIGHT = re.compile(
    r"\bin (?:plain|full) (?:view|sight)\b|\b(?:right )?(?:beside|next to) the\b"
)
"""Words that put a thing where a seeker cannot miss it."""


def sought(ask: Where, onlooker: Standpoint, seeker: Standpoint) -> Finding | None:
    """Return where the onlooker expects the seeker to look, if not where they believe it is."""
    if found := _standing(ask, onlooker, seeker):
        return found
    subjects = meant(ask.thing, LOCATION, seeker)
    if len(subjects) != 1 or ask.level == "place" or not seeker.view.lens.rules.absences_noticed:
        return None
    view, thing = onlooker.view, subjects[0]
    history = seeker.view.history(thing, LOCATION)
    held = next((belief for belief in reversed(history) if belief.value), None)
    if held is None or held.value is None:
        return None
    actual = view.belief(thing, LOCATION)
    moved = actual and not same(actual.value, held.value)
    if (
        actual
        and moved
        and _shows(actual, view)
        and same(view.place(thing), view.place(held.value))
    ):
        return replace(believed(actual), reason="It is in plain sight there.")
    now, earlier = history[-1], [belief for belief in history[:-1] if belief.value]
    arrivals = [fact for fact in now.evidence.facts if same(fact.subject, seeker.holder)]
    # A place with no name may be a whole house, so coming back to it is no proof of seeing.
    unsure = now.basis == "gone" or (now.kind == "surface" and not _shows(now, view))
    stirs = any(mark.kind == "attention" for mark in now.evidence.event.marks)
    back = stirs or (arrivals and (now.basis == "gone" or arrivals[0].value == HERE))
    if earlier and unsure and back:
        return replace(believed(earlier[-1]), reason="That is where it was last seen.")
    return None


def _standing(ask: Where, onlooker: Standpoint, seeker: Standpoint) -> Finding | None:
    """Return the room of a container that the seeker has stood beside, and was never told of."""
    subjects = meant(ask.thing, LOCATION, onlooker)
    if ask.level != "place" or len(subjects) != 1 or seeker.view.belief(subjects[0], LOCATION):
        return None
    history = onlooker.view.history(subjects[0], LOCATION)
    if not history or history[-1].kind != "place" or seeker.holder is None:
        return None
    actual = history[-1]
    visits = onlooker.view.history(seeker.holder, LOCATION)
    if any(same(one.value, actual.value) for one in visits) and actual.value != HERE:
        return replace(believed(actual), reason="It stands in a room where they have been.")
    return None


def _shows(actual: Belief, view: View) -> bool:
    """Tell whether a thing is in a clear container or on a low one, and that is not put away."""
    holder = actual.value or ""
    outer = view.belief(holder, LOCATION)
    if not holder or (outer and outer.kind in ("container", "person")):
        return False
    *words, head = holder.lower().replace("_", " ").split()
    if actual.kind == "surface":
        return singular(head) in _LOW or bool(_IN_SIGHT.search(actual.evidence.line))
    lens = view.lens
    for event in lens.backward(lens.log.story):
        for mark in event.marks:
            if mark.kind == "transparent" and same(mark.name, holder):
                return bool(mark.value)
    return not MODIFIERS["clear"].isdisjoint(words)
