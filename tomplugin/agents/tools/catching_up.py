"""Catching someone up: what they missed in a channel or since a time, and what they have wrong."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time

from tomplugin.agents._prompt.dating import as_of, may_be_outdated
from tomplugin.agents.tools import reports
from tomplugin.agents.turn import Turn
from tomplugin.answering.facts.gaps import missed_events, stale_line, unquoted
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View

_CLOCK = re.compile(
    r"\d\s*[ap]\.?m\b|\d:\d|noon|evening|night|\b(?:h(?:ou)?r|min(?:ute)?)s?\b", re.I
)
_LONGEST = 80


def time_meant(phrase: str, turn: Turn) -> datetime | None:
    """Return the past time that a phrase such as "Monday" names, if any. A day starts at midnight.

    It counts from the time of the turn's message, in that time's zone, or else from now in UTC.
    """
    import dateparser

    now = (turn.message and turn.message.time) or datetime.now(UTC)
    found = dateparser.parse(
        phrase[:_LONGEST],
        languages=["en"],
        settings={
            "RELATIVE_BASE": now.replace(tzinfo=None),
            "PREFER_DATES_FROM": "past",
            "PREFER_DAY_OF_MONTH": "first",
        },
    )
    if found is None:
        return None
    if not _CLOCK.search(phrase):
        found = datetime.combine(found.date(), time())
    return found if found.tzinfo else found.replace(tzinfo=now.tzinfo)


def report(
    view: View,
    person: str,
    channel: str | None,
    since: datetime | None,
    nothing: str,
    meant_for: str | None = None,
) -> str:
    """Return the lines that a person missed, in their own words, or else `nothing`.

    Few chat systems tell who was reading. So with `since`, someone who missed nothing gets all
    that others have said since then.
    """
    period = view if since is None else view.since(since)

    def wanted(percepts: Iterable[Percept]) -> list[Percept]:
        there = (one for one in percepts if not channel or _is_in(one, channel))
        return [one for one in there if period.lens.holds(one.event)]

    missed = [one for one in missed_events(view, person) if one.speaker not in view.chain]
    lines = wanted(missed) or (wanted(unquoted(view, person)) if since else [])
    return reports.quoted(lines, nothing, meant_for)


def _is_in(percept: Percept, channel: str) -> bool:
    return same(percept.channel and percept.channel.lstrip("#"), channel.lstrip("#"))


def corrections(turn: Turn, about: Sequence[tuple[str, str]] | None = None) -> list[str]:
    """Return a sentence for each stale belief, dated if a hearer may have missed a newer value."""
    lines, view = [], turn.view.at_their_word()
    for wrong in reports.stale(turn.view, about)[: reports.LINES]:
        line, belief = stale_line(wrong), view.belief(wrong.subject, wrong.attribute)
        if belief and may_be_outdated(view, belief.evidence, turn.message):
            line += f" That is {as_of(belief.evidence)}."
        lines.append(line)
    return lines
