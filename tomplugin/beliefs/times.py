"""The times of messages, and the stretch of a log that lies between two of them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from tomplugin.beliefs.events import Event


def instant(time: datetime) -> datetime:
    """Return a time that compares with any other. One without a zone is taken to be in UTC."""
    return time if time.tzinfo else time.replace(tzinfo=UTC)


class Period(NamedTuple):
    """Limits on the times of events. An event with no time is judged by its place in the log."""

    earliest: datetime | None = None
    latest: datetime | None = None
    start: int = 0
    """The first position at which an event with no time counts."""

    def holds(self, event: Event) -> bool:
        """Return whether an event falls in this period."""
        if event.time is None:
            return event.position >= self.start
        time = instant(event.time)
        return (self.earliest or time) <= time <= (self.latest or time)


def around(
    events: Sequence[Event], at: int, chain: Sequence[str], time: datetime, inclusive: bool = False
) -> range:
    """Return the moments after the last message sent before `time`, up to the next message.

    Only the messages that `chain` perceived count, so that hidden ones cannot move a view's cut.
    With `inclusive`, one sent at that very time counts as before it.
    """
    for moment in reversed(range(at)):
        event = events[moment]
        is_first = event.position == moment and event.unless is None
        if event.time and is_first and event.audience.reaches(chain):
            if (sent := instant(event.time)) < time or (inclusive and sent == time):
                return range(moment + 1, at)
            at = moment
    return range(at)
