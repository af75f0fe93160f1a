"""Keeps words that were edited or retracted out of the tool results that quoted them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tomplugin.agents._log.content import text_of
from tomplugin.agents._log.format import Work
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.lens import Lens
from tomplugin.prompting import prompt


class Withdrawn(NamedTuple):
    """A line that a view has lost, and the values that went with it."""

    moments: range
    """When the view held it."""
    phrases: tuple[str, ...]


def withdrawn(lens: Lens, start: int) -> Iterator[Withdrawn]:
    """Yield what a view lost to each edit or retraction from `start` on."""
    log = lens.log
    for change in log[start:]:
        if not (change.supersedes or change.source in log.reworded):
            continue
        versions, before = log.sources[change.source], lens._replace(at=change.moment)
        kept = " ".join(one for new in filter(lens.holds, versions) for one in _phrases(lens, new))
        for old in versions:
            if old.text and before.holds(old) and not lens.holds(old):
                gone = tuple(one for one in _phrases(before, old) if not _quoted(kept, [one]))
                yield Withdrawn(range(old.moment, change.moment + 1), gone)


def without_quotations(work: Work, moment: int, lost: Sequence[Withdrawn]) -> Work:
    """Return the work of a moment, with a notice for each result that quotes a lost line."""
    phrases = [phrase for one in lost if moment in one.moments for phrase in one.phrases]
    if not phrases:
        return work

    def cleared(message: dict[str, Any]) -> dict[str, Any]:
        text = text_of(message["data"]["content"]) if message["type"] == "tool" else ""
        if not _quoted(text, phrases):
            return message
        return message | {"data": message["data"] | {"content": prompt("gate_withdrawn")}}

    return work.model_copy(update={"traffic": tuple(map(cleared, work.traffic))})


def _phrases(lens: Lens, event: Event) -> tuple[str, ...]:
    return (event.text, *(fact.value for fact in lens.facts(event) if fact.value))


def _quoted(text: str, phrases: Sequence[str]) -> bool:
    """Return whether a text has any phrase's words in a row, whatever stands between them."""
    words, *wanted = (" ".join(re.findall(r"\w+", one.casefold())) for one in (text, *phrases))
    return any(f" {one} " in f" {words} " for one in wanted if one)
