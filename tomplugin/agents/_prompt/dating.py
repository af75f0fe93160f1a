"""Words for when something was said. They come from its percept, and from nothing hidden."""

from datetime import datetime

from tomplugin.beliefs.percepts import Percept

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
    where = f" in #{evidence.channel}" if evidence.channel else ""
    when = f" on {timestamp(evidence.time)}" if evidence.time else ""
    return f"as of {what}{where}{when}"
