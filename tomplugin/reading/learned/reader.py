"""Reads one message with the encoder, and keeps only what it is sure enough of."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import key_of
from tomplugin.beliefs.names import fold
from tomplugin.english.numbers import is_number
from tomplugin.english.terms import name_terms, terms
from tomplugin.reading.learned import encoder, naming
from tomplugin.reading.learned.decoding import candidates
from tomplugin.reading.learned.passages import Passage, passages
from tomplugin.reading.learned.windows import Candidate, Window
from tomplugin.reading.shared import Shared

SURE = 0.5
"""The least confidence of a fact: where `found` and `right` balance on held-out chats."""
SURE_IN_LONG, _LONG = 0.8, 24
"""The same, in a passage of more words and marks than this, where it is more often wrong."""
DOUBTING = 0.25
"""With this much, another value for something believed makes the belief doubtful."""
CHARACTERS = 10_000
"""Facts are read from this much of a message. The rest is delivered, and gives none."""

_EARLIER_PASSAGES, _EARLIER_WORDS = 5, 72
_SUBJECTS, _MENTIONED_SUBJECTS = 7, 3
_HOST = "\0"


def claims(speaker: str, text: str, shared: Shared) -> list[Fact]:
    """Return what a message claims, doubts and reports. Of two on one matter, the later wins."""
    earlier = [
        passage
        for line in shared.lines[-_EARLIER_PASSAGES:]
        for passage in passages(line.speaker or _HOST, line.text[-1000:], shared.people)
    ]
    known = shared.facts()
    found: dict[tuple[object, ...], Fact] = {}
    for passage in passages(speaker or _HOST, text[:CHARACTERS], shared.people):
        subjects = _subjects(passage, known, shared.people)
        window = Window(subjects, [*_last(earlier), passage], encoder.encode)
        for candidate in candidates(window, encoder.score(window)):
            if fact := _settled(candidate, passage, known, shared):
                found[*key_of(fact), fact.doubted, fact.believer] = fact
        known = [*(fact for fact in reversed(found.values()) if fact.is_claim), *known]
        earlier.append(passage)
    stated = {key_of(fact) for fact in found.values() if fact.is_claim}
    return [fact for fact in found.values() if not (fact.doubted and key_of(fact) in stated)]


def _last(earlier: list[Passage]) -> list[Passage]:
    kept: list[Passage] = []
    room = _EARLIER_WORDS
    for passage in reversed(earlier[-_EARLIER_PASSAGES:]):
        if len(passage.words) > room and kept:
            break
        kept.insert(0, passage)
        room -= len(passage.words)
    return kept


def _subjects(passage: Passage, known: Sequence[Fact], people: frozenset[str]) -> list[Passage]:
    """Return the subjects that the encoder is reminded of: those mentioned, and the latest."""
    names = list(dict.fromkeys(fact.subject for fact in known if fact.subject not in people))
    said = _said(passage)
    mentioned = (name for name in names if said.intersection(name_terms(name)))
    chosen = list(dict.fromkeys([*islice(mentioned, _MENTIONED_SUBJECTS), *names]))[:_SUBJECTS]
    return [one for name in names[::-1] if name in chosen for one in _short(name, people)]


def _short(name: str, people: frozenset[str]) -> Iterator[Passage]:
    return (one for one in islice(passages("", name, people), 1) if len(one.words) <= 8)


def _settled(
    candidate: Candidate, passage: Passage, known: Sequence[Fact], shared: Shared
) -> Fact | None:
    """Return the fact, denial or doubt that a candidate comes to, or `None` to abstain."""
    if candidate.confidence < DOUBTING or _HOST in (candidate.subject, candidate.value):
        return None
    fact = _owned(naming.as_fact(candidate), passage, shared)
    fact = naming.linked(fact, known, shared.people)
    fact = _as_named(fact, passage, known, shared.people)
    old = next((one.value for one in known if key_of(one) == key_of(fact)), None)
    agrees = old is not None and _agree(old, fact.value or "")
    sure = candidate.confidence >= (SURE_IN_LONG if len(passage.words) > _LONG else SURE)
    if old and candidate.mode == "stated" and _is_stray(fact, old, passage):
        return None
    if sure and candidate.mode in ("stated", "reported"):
        return fact
    if old is None or candidate.mode == "reported":
        return None
    if sure and candidate.mode == "denied" and agrees:
        return fact._replace(value=None)
    if _names_only_others(passage, fact, known, shared.people):
        return None
    if candidate.mode == "doubted" or agrees == (candidate.mode == "denied"):
        return fact._replace(value=None, doubted=True)
    return None


def _as_named(fact: Fact, passage: Passage, known: Sequence[Fact], people: frozenset[str]) -> Fact:
    """Give a value whose subject goes unnamed to the known thing that opens its clause."""
    if fact.subject in people or not _said(passage).isdisjoint(name_terms(fact.subject)):
        return fact
    alike = {one.subject for one in known if one.attribute == fact.attribute} - people
    text = passage.text[passage.words[0].start : passage.words[-1].end]
    before = text.partition(fact.value or "")[0].rpartition(",")[2] if fact.value else ""
    named = [one for one in alike if (its := name_terms(one)) and terms(before)[: len(its)] == its]
    return fact._replace(subject=named[0]) if len(named) == 1 else fact


def _is_stray(fact: Fact, old: str, passage: Passage) -> bool:
    """Whether words with no number would replace a figure whose subject the passage never names."""
    if fact.attribute not in ("value", "price", "amount") or not any(map(is_number, terms(old))):
        return False
    unnamed = _said(passage).isdisjoint(name_terms(fact.subject))
    return unnamed and not any(map(is_number, terms(fact.value or "")))


def _names_only_others(
    passage: Passage, fact: Fact, known: Sequence[Fact], people: frozenset[str]
) -> bool:
    """Whether a passage names some known thing, and not the subject of this fact."""
    said = _said(passage)
    others = (name_terms(one.subject) for one in known if one.subject not in people)
    return said.isdisjoint(name_terms(fact.subject)) and any(map(said.issuperset, others))


def _said(passage: Passage) -> set[str]:
    return set(terms(passage.text[passage.words[0].start : passage.words[-1].end]))


def _agree(first: str, second: str) -> bool:
    short, long = sorted((set(name_terms(first)), set(name_terms(second))), key=len)
    return short <= long


def _owned(fact: Fact, passage: Passage, shared: Shared) -> Fact:
    """Return "my sister" as "Ben's sister" once someone else has spoken of theirs."""
    mine = re.compile(rf"\bmy {re.escape(fact.subject)}\b", re.I)
    if not mine.search(passage.text[:CHARACTERS]):
        return fact
    own = f"{passage.speaker}'s {fact.subject}"
    for line in shared.lines:
        for old in line.facts:
            taken = fold(old.subject) == fold(fact.subject) and line.speaker != passage.speaker
            if fold(old.subject) == fold(own) or (taken and mine.search(line.text[:CHARACTERS])):
                return fact._replace(subject=own)
    return fact
