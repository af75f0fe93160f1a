"""Words for when something was said. They come from its percept, and from nothing hidden."""

from datetime import datetime

from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.grants import ANYONE
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def timestamp(time: datetime) -> str:
    """Return a time to the minute, in the zone that it was given in, whatever the locale.

    >>> timestamp(datetime(2027, 3, 1, 9, 5))
    'Mon 2027-03-01 09:05'
    """
    return f"{_DAYS[time.weekday()]} {time.isoformat(' ', 'minutes')}"


def as_of(evidence: Percept) -> str:
    """Return when a belief was last known to hold: "as of Maya's message in #general"."""
    if evidence.speaker:
        what = f"{evidence.speaker}'s {'direct ' * evidence.private}message"
    else:
        what = "a briefing" if evidence.is_speech else "when it was last seen"
    where = f" in #{evidence.channel.lstrip('#')}" if evidence.channel else ""
    when = f" on {timestamp(evidence.time)}" if evidence.time else ""
    return f"as of {what}{where}{when}"


def may_be_outdated(view: View, evidence: Percept, question: Percept | None) -> bool:
    """Return whether a hearer may have missed a newer value than `evidence` has, by joining late.

    Only the comings and goings in view decide, and never whether there is such a value.
    """
    lens = view.lens
    if not lens.hearers or ANYONE in lens.hearers:
        return bool(lens.hearers)
    in_a_room = question is None or not (question.channel or question.private)
    for event in lens.backward(lens.log.story, evidence.event):
        if any(mark.kind in ("member", "nonmember") for mark in event.marks):
            return True
        moved = (fact.subject for fact in event.facts if fact.attribute == LOCATION)
        if in_a_room and event.speech is None and not lens.hearers.isdisjoint(moved):
            return True
    return False
