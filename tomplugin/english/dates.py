"""Days, months and times of day."""

import re

from tomplugin.english.lexicon import NOUNS, alternation
from tomplugin.english.numbers import NUMBER, NUMBER_WORDS

WEEKDAYS = NOUNS["weekday"]
DAYS = WEEKDAYS | {"today", "tomorrow", "tonight", "yesterday"}
MONTHS = NOUNS["month"]
PLAIN_MONTHS = MONTHS - {"may"}
"""The months that can be told without a capital."""

_SHORT_DAY = re.compile(
    r"\b(?:mon|tues?|weds?|thu(?:rs?)?|fri)\b"
    # These two are also words, so they need to stand as a day does.
    r"|(?:^|(?<=\bon )|(?<=this )|(?<=next ))(?:sat|sun)\b(?= (?:at )?\d|\W*$)",
    re.I,
)

CLOCK = (
    rf"(?:(?:half|quarter) (?:past|to) )?(?:{NUMBER})(?: ?(?:[ap]\.?m\b|o'clock))?|noon|midnight"
)
"""A pattern for a time of day, in lower case."""
DATE = rf"{alternation(DAYS)}|(?:\d+\w* (?:of )?)?{alternation(PLAIN_MONTHS)}(?: \d+\w*)?"
"""A pattern for a day or a date, in lower case."""

_HOURS = alternation(word for word, value in NUMBER_WORDS.items() if 1 <= value <= 12)
_MINUTES = {"half": 30, "quarter": 15, "five": 5, "ten": 10, "twenty": 20}
_SPOKEN_TIME = re.compile(rf"\b({'|'.join(_MINUTES)}) (past|(?<=quarter )to) (\d\d?|{_HOURS})\b")


def with_full_days(text: str) -> str:
    """Return a text with the days of the week spelt out.

    >>> with_full_days("Thurs, or on sat at 9, if the sun is out")
    'thursday, or on saturday at 9, if the sun is out'
    """
    return _SHORT_DAY.sub(
        lambda short: next(day for day in WEEKDAYS if day[:3] == short[0][:3].lower()), text
    )


def with_clock_times(text: str) -> str:
    """Return a lower-case text with "half past two" as "2:30"."""
    return _SPOKEN_TIME.sub(_clock_time, text)


def _clock_time(spoken: re.Match[str]) -> str:
    minutes, hour = _MINUTES[spoken[1]], NUMBER_WORDS.get(spoken[3]) or int(spoken[3])
    return f"{hour}:{minutes:02}" if spoken[2] == "past" else f"{hour - 1 or 12}:{60 - minutes}"
