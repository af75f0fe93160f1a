"""Whether two values plainly differ, judged by their form. In doubt they do not."""

import calendar
import re
from decimal import Decimal

_NUMBER = re.compile(r"\d{1,18}(?:\.\d{1,18})?")
_WORD = re.compile(r"[^\W\d]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_CLOCK = re.compile(r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)")
_ORDINAL = re.compile(r"(?<=\d)[a-z]{2}\b")
_SHORT, _STEM = 2, 4
"""The fewest letters of an abbreviation, and of the start that two forms of a word share."""


def differ(one: str, other: str) -> bool:
    """Return whether two folded values each say something that the other rules out.

    >>> differ("blue box", "red box"), differ("box", "red box"), differ("40k", "$40,000")
    (True, False, False)
    """
    ours, theirs = _numbers(one), _numbers(other)
    if not all(_WORD.search(value) or _NUMBER.search(value) for value in (one, other)):
        return one != other
    other_words = _has_more(one, other) and _has_more(other, one)
    if not (_is_quantity(one) or _is_quantity(other)):
        return other_words or _differ_in_numbers(ours, theirs)
    if len(ours) == len(theirs) == 1 and (_has_more(one, other) or _has_more(other, one)):
        small, large = sorted(ours + theirs)
        if large in (small * 10**3, small * 10**6, small * 10**9):
            return False
    return not other_words and _differ_in_numbers(ours, theirs)  # other words are other units


def differ_in_time(one: str, other: str) -> bool:
    """Return whether two folded times give another weekday, month, hour or date.

    >>> differ_in_time("friday", "fri at 10am"), differ_in_time("15:00", "4 pm")
    (False, True)
    """
    for names in (calendar.day_name, calendar.month_name):
        ours, theirs = (_named(value, list(names)) for value in (one, other))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    are_hours = all(_CLOCK.search(value) or value.isdecimal() for value in (one, other))
    if are_hours and _minutes(one).isdisjoint(_minutes(other)):
        return True
    one, other = (_ORDINAL.sub("", _CLOCK.sub("", value)) for value in (one, other))
    is_alike = not (_has_more(one, other) or _has_more(other, one))
    return is_alike and _differ_in_numbers(sorted(_numbers(one)), sorted(_numbers(other)))


def _numbers(value: str) -> list[Decimal]:
    return [Decimal(found) for found in _NUMBER.findall(_THOUSANDS.sub("", value))]


def _differ_in_numbers(ours: list[Decimal], theirs: list[Decimal]) -> bool:
    short, long = sorted((ours, theirs), key=len)
    rest = iter(long)
    return not all(number in rest for number in short)


def _is_quantity(value: str) -> bool:
    return bool(re.match(r"\W*\d", value))


def _has_more(one: str, other: str) -> bool:
    """Return whether a value has a word of which the other has no form."""
    theirs = _WORD.findall(other)
    return not all(any(_is_form(word, its) for its in theirs) for word in _WORD.findall(one))


def _is_form(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    stem = short[: max(_STEM, len(short) - 2)]
    return word == other or (len(short) >= _SHORT and long.startswith(stem))


def _named(value: str, names: list[str]) -> set[str]:
    words = [word for word in _WORD.findall(value) if len(word) > _SHORT]
    return {name for name in names if any(map(name.casefold().startswith, words))}


def _minutes(value: str) -> set[int]:
    """Return each minute of the day that a value could mean. A bare number may be an hour."""
    found = set()
    for clock in _CLOCK.finditer(value):
        hour, minute = int(clock[1] or clock[4]), int(clock[2] or clock[5] or 0)
        halves = [clock[3] == "p"] if clock[3] else [True] if hour > 12 else [False, True]
        found |= {(hour % 12 + 12 * half) * 60 + minute for half in halves}
    bare = _numbers(_CLOCK.sub("", value))
    return found | {(int(hour) % 12 + half) * 60 for hour in bare for half in (0, 12)}
