"""How long ago a sentence says that it happened: "last week", "two days ago"."""

import re
from collections.abc import Iterator

from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.hints import QUOTE, Hints

_HOURS = {"second": 1 / 3600, "moment": 1 / 120, "minute": 1 / 60, "hour": 1, "while": 1}
_HOURS |= {"night": 24, "day": 24, "week": 168, "fortnight": 336, "month": 720, "year": 8760}
_LAST = {"night": 12, "evening": 16, "weekend": 96, "term": 2160}
_LAST |= dict.fromkeys(("spring", "summer", "autumn", "fall", "winter", "christmas"), 4380)
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DATE = re.compile(
    r"\b(?:(?:(?P<count>[\w-]+) )?(?P<unit>\w+?)s? ago|(?:the day before )?yesterday"
    rf"|(?<!the )(?<!his )(?<!her )(?<!their )"
    rf"last (?P<last>week|month|year|\w+day|{'|'.join(_LAST)})"
    r"|the other (?:day|night|week)|a (?:little )?while back)\b(?!['’]s)",
    re.I,
)
_ANY_DATE = re.compile("ago|day|last |other |while |night|this |now")
_OF_A_NOUN = re.compile(r"\b(?:from|since|of|than|about|like|for|until|as)(?: \w+)? $", re.I)
_TODAY = re.compile(r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b|^now\b", re.I)


def hours_ago(hints: Hints) -> float | None:
    """Return roughly how far back a sentence dates its own action, or `None` if it does not.

    A date within a quotation, a report or a relative clause is not the sentence's own.
    """
    if not _ANY_DATE.search(hints.line.lower()):
        return None
    narrated = QUOTE.sub(lambda quote: " " * len(quote[0]), hints.line)
    for date in _DATE.finditer(narrated):
        at = date.start()
        host = max(hints.clauses, key=lambda one: (one.start <= at, -abs(at - one.start)))
        is_own = not host.relative and host.link in (
            "",
            "and",
            "but",
            "then",
            "so",
            "when",
            "while",
        )
        is_own &= not any(one.verb.finite and one.verb.start < at for one in _within(host))
        if is_own and not _OF_A_NOUN.search(narrated[:at]):
            return _hours(date)
    return 0 if _TODAY.search(narrated) else None


def _within(clause: Clause) -> Iterator[Clause]:
    for inner in clause.inner:
        yield inner
        yield from _within(inner)


def _hours(date: re.Match[str]) -> float:
    count, unit, last = ((date[part] or "").lower() for part in ("count", "unit", "last"))
    if last:
        return _LAST.get(last) or _HOURS.get(last, _LAST["weekend"])
    if not unit:
        return 24 if date[0].lower() == "yesterday" else 1 if "while" in date[0] else 48
    several = count in ("few", "several", "of", "some", "many")
    number = _COUNTS.index(count) + 2 if count in _COUNTS else 3 if several else 1
    return (int(count) if count.isdecimal() and len(count) < 9 else number) * _HOURS.get(unit, 720)
