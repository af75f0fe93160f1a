"""The words that a message's facts took from earlier messages, as "it" takes a noun."""

import re
from collections.abc import Iterable

from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold

CONTEXT = 60
"""A borrowed word is looked for in this many earlier events."""
_WORD = re.compile(r"\w+")


def words(text: str) -> list[str]:
    """Return the words of a text, as names are matched."""
    return _WORD.findall(fold.__wrapped__(text))


def borrowed(fact: Fact, event: Event) -> set[str]:
    """Return the words of a fact that are neither in its event's text nor name its audience.

    Readers name attributes in words of their own, so one counts only where the subject is a
    person, and says nothing by itself.
    """
    people = set(map(fold, event.audience.apparent | event.audience.addressed))
    parts = [fact.subject, fact.value or ""]
    if fold(fact.subject) in people and fact.attribute != LOCATION:
        parts.append(fact.attribute)
    named = (part for part in parts if fold(part) not in people and part != HERE)
    return absent(words(" ".join(named)), [event])


def absent(wanted: Iterable[str], events: Iterable[Event]) -> set[str]:
    """Return those of some words that are in the text of none of the events."""
    left = set(wanted)
    for event in events if left else ():
        text = fold.__wrapped__(event.text)
        if not (left := {word for word in left if word not in text}):
            break
    return left
