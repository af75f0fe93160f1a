"""Time stamps as people's programs write them, and the order that they put messages in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tomplugin.beliefs.times import instant
from tomplugin.reading.formats.parts import Part, Turn

DATE = re.compile(r"(?<![\d:])(\d{1,4})([-/.年]) ?(\d{1,2})(?:\2|月) ?(\d{1,4})(?![\d:])")
"""A date in figures, in any order and any script. Its second group is the separator."""

_CLOCK = re.compile(r"(?<!\d)(\d{1,2})(?:[:.]| ?h ?)(\d\d)(?:[:.](\d\d))?")
_ZONE = re.compile(r"(?:Z|UTC|GMT|[+-]\d\d:?\d\d)$")
_MORNING = re.compile(r"a\.? ?m|ص|上午|早上|凌晨|清晨|午前|오전|vorm|morgens|ÖÖ|π\.?μ|\bSA\b", re.I)
_AFTERNOON = re.compile(r"p\.? ?m|م|下午|晚上|傍晚|午後|오후|nachm|abends|ÖS|μ\.?μ|\bCH\b", re.I)
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{4}", re.I)
_RELATIVE = re.compile("today|yesterday", re.I)
_NUMBER = re.compile(r"\d{1,19}(?:\.\d+)?")
_UNDATED = datetime(1, 1, 2)
"""The day given to a stamp with no date, which can order messages but is no time for them."""
_FIRST_EPOCH = 1e8
"""A smaller number is an offset or an index, and not seconds since 1970."""
_LAST_EPOCH = 1e11
"""A larger number counts thousandths of a second, or smaller units still."""
_Item = TypeVar("_Item")


class Times(NamedTuple):
    """The time of each stamp, or `None`, with a warning if any was guessed or not understood."""

    times: list[datetime | None]
    warnings: list[str]


def read_times(stamps: Sequence[object], *, month_first: bool | None = None) -> Times:
    """Return the times of a file's stamps, which all have day and month in the same order.

    That is the order in which every date exists, and then that in which they run one way. If
    both orders do, `month_first` decides; without it, a twelve-hour clock does, with a warning.
    """
    texts = ["" if stamp is None else str(stamp).strip() for stamp in stamps]
    by_day = {text: _time(text, month_first=False) for text in set(texts)}
    by_month = {
        text: _time(text, month_first=True) if _is_ambiguous(text) else time
        for text, time in by_day.items()
    }
    days, months = [by_day[text] for text in texts], [by_month[text] for text in texts]
    warnings = []
    if days != months and _doubts(days) != _doubts(months):
        month_first = _doubts(months) < _doubts(days)
    elif days != months and month_first is None:
        example = next(text for text in texts if by_day[text] != by_month[text])
        month_first = example.upper().endswith("M")
        first = "month" if month_first else "day"
        warnings.append(f"Dates such as {example!r} can be read two ways: the {first} came first.")
    times = months if month_first else days
    if unread := [text for text, time in zip(texts, times, strict=True) if text and not time]:
        warnings.append(f"Times such as {unread[0][:40]!r} were not understood, and were left out.")
    return Times(times, warnings)


def in_order(
    items: Sequence[_Item], times: Sequence[datetime | None], *, sort: bool
) -> list[tuple[_Item, datetime | None]]:
    """Return items oldest first, each with its time if that has a date.

    A list that runs newest first is reversed. Without `sort` nothing else is moved, since a
    local clock goes back with the seasons and on journeys.
    """
    timed = list(zip(items, times, strict=True))
    known = [instant(time) for time in times if time]
    rises, falls = _steps(known)
    dated = all(time.year > _UNDATED.year for time in known)
    past_midnight = not dated and falls and known[0] - known[-1] > timedelta(hours=12)
    if falls > (rises if sort and dated else 9 * rises) and not past_midnight:
        timed.reverse()
    if sort and dated and known:
        latest, keys = min(known), []
        for _, time in timed:
            latest = instant(time) if time else latest
            keys.append(latest)
        timed = [timed[index] for index in sorted(range(len(timed)), key=keys.__getitem__)]
    return [(item, time if time and time.year > _UNDATED.year else None) for item, time in timed]


def timed(parts: Sequence[Part], times: Sequence[datetime | None], *, sort: bool) -> list[Part]:
    """Return parts oldest first, as `in_order` does, with their times set."""
    return [
        part._replace(time=time) if isinstance(part, Turn) else part
        for part, time in in_order(parts, times, sort=sort)
    ]


def _is_ambiguous(text: str) -> bool:
    date = DATE.search(text)
    return date is not None and len(date[1]) < 3 and date[2] in "-/"


def _doubts(times: list[datetime | None]) -> tuple[int, int]:
    return times.count(None), min(_steps([instant(time) for time in times if time]))


def _steps(instants: list[datetime]) -> tuple[int, int]:
    """Return how often the time rises from one message to the next, and how often it falls."""
    pairs = list(pairwise(instants))
    return sum(one < other for one, other in pairs), sum(one > other for one, other in pairs)


def _time(text: str, *, month_first: bool) -> datetime | None:
    if not 0 < len(text) < 80 or _RELATIVE.search(text):
        return None
    with suppress(ValueError, OverflowError):
        if _NUMBER.fullmatch(text):
            return _counted(float(text))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if _MONTH.search(text):
            from dateutil import parser

            return parser.parse(text, ignoretz=not _ZONE.search(text))
        return _in_figures(text, month_first=month_first)
    return None


def _counted(number: float) -> datetime:
    if number < _FIRST_EPOCH:
        return _UNDATED + timedelta(microseconds=number * 100)
    while number > _LAST_EPOCH:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _in_figures(text: str, *, month_first: bool) -> datetime | None:
    day = _UNDATED
    if date := DATE.search(text):
        first, second, third = int(date[1]), int(date[3]), int(date[4])
        if len(date[1]) > 2:
            day = datetime(first, second, third)
        else:
            year = third if third > 99 else 2000 + third
            day = datetime(year, first, second) if month_first else datetime(year, second, first)
        if not 1900 < day.year < 2200:  # another calendar
            return None
        text = f"{text[: date.start()]} {text[date.end() :]}"
    if (clock := _CLOCK.search(text)) is None:
        return day if date else None
    hour = int(clock[1])
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    time = day + timedelta(hours=hour, minutes=int(clock[2]), seconds=int(clock[3] or 0))
    if date and (zone := _ZONE.search(text)):
        offset = zone[0] if zone[0][0] in "+-" else "Z"
        return datetime.fromisoformat(time.isoformat() + offset)
    return time
