"""Changes that were announced in words from which the reader took no fact."""

import re
from dataclasses import replace

from tomplugin.answering.facts.attributes import NOW
from tomplugin.answering.facts.values import attributes_asked, clashes, figures
from tomplugin.answering.findings import NO, YES, Finding
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.phrases import current, is_about, is_asserted, value_in
from tomplugin.english.negation import is_negative
from tomplugin.english.terms import terms
from tomplugin.english.tokenising import words

_CHANGE = re.compile(
    r"\b(?:mov(?:e[ds]?|ing)|push\w*|chang\w+|reschedul\w+|postpon\w+|delay\w*|bump\w*|slip\w+"
    r"|shift\w+|switch\w+|rais(?:ed|ing)|lower(?:ed|ing)|brought forward|instead|now|actually"
    r"|after all|meant|correction|update\w*)\b",
    re.I,
)


def changes(thing: str, standpoint: Standpoint) -> list[Passage]:
    """Return the sentences that say that a thing has changed, and do not ask or suppose it."""
    return [
        one
        for one in standpoint.passages
        if _CHANGE.search(one.text) and is_asserted(one.text) and is_about(thing, one)
    ]


def updated(found: Finding, asking: str, text: str, standpoint: Standpoint) -> Finding:
    """Return a recorded value, or a newer one of its kind from a sentence that gave no fact."""
    if not (found.text and found.evidence and attributes_asked(asking)):
        return found
    for passage in reversed(changes(text, standpoint)):
        event = standpoint.events[passage.position]
        if event.event > found.evidence[-1].event and not any(one.value for one in event.facts):
            value = value_in(passage.text, asking)
            if value and not set(terms(value)) <= set(terms(found.text)):
                return standpoint.quote(value, [passage])
    return found


def overruled(statement: str, found: Finding, standpoint: Standpoint) -> Finding:
    """Return a yes or a no turned round, if a later change gives another day or figure."""
    said = frozenset(terms(statement))
    values = figures(statement)
    thing = _without_figures(statement)
    since = max((event.event for event in found.evidence), default=None)
    for passage in reversed(changes(thing, standpoint) if values and since else []):
        event, stated = standpoint.events[passage.position], frozenset(terms(current(passage.text)))
        if since and event.event > since and not is_negative(statement):
            if values <= stated:
                return standpoint.quote(YES, [passage])
            if clashes(said, stated):
                return replace(standpoint.quote(NO, [passage]), reason="It has changed.", word=None)
    return found


def contradicted(statement: str, standpoint: Standpoint) -> Finding | None:
    """Return no if a turn gives the statement's subject another day or figure."""
    said, thing = frozenset(terms(statement)), _without_figures(statement)
    for one in reversed(standpoint.passages):
        if one.speaker and is_about(thing, one) and is_asserted(one.text):
            if not clashes(said, frozenset(terms(current(one.text)))) or is_negative(statement):
                return None
            return replace(standpoint.quote(NO, [one]), reason="It was put otherwise.", word=None)
    return None


def _without_figures(statement: str) -> str:
    values = figures(statement)
    return " ".join(word for word in words(statement) if values.isdisjoint(terms(word)))


def repeated(truth: Finding, subject: str, standpoint: Standpoint) -> Finding | None:
    """Return yes if a value that was missed came up again later, beside a word of its subject."""
    value = figures(truth.text or "") or frozenset(terms(truth.text or ""))
    for one in standpoint.passages if value and truth.word else ():
        is_later = standpoint.events[one.position].event > truth.evidence[-1].event
        is_on_it = value <= one.terms and one.terms & (set(terms(subject)) - NOW)
        if is_later and is_on_it and is_asserted(one.text):
            return standpoint.quote(YES, [one])
    return None
