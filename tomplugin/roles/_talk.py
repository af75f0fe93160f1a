"""Weighs claims by who would make them.

A good player says what looks true from their seat, so a claim that is true, and that only some
role could know, points to that role. An evil player may pose as whoever would best explain the
words, so no run of claims can prove its speaker good.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tomplugin.roles._deals import Deals, every_deal
from tomplugin.roles._deck import EVIL, GOOD, Array, Deck, listed
from tomplugin.roles._evidence import BETRAYAL, Claim

_LEAST_COVER = 0.05
"""The least chance that a good player says what the table expects, and not what they know."""
_POSE = 0.01
"""How readily a good player claims a special role that is not theirs."""
_IMPOSTOR = 0.4
"""The share of evil players who speak as the best-informed good player would."""
_SUREST = 0.99


def talk_log_likelihood(deals: Deals, claims: Iterable[Claim]) -> Array:
    """Return the log chance, under each deal, of where all the speakers now stand."""
    by_speaker = defaultdict(list)
    for claim in claims:
        by_speaker[deals.seat(claim.speaker)].append(claim)
    total, every = np.zeros(len(deals), np.float32), every_deal(deals.deck, deals.players)
    for speaker, said in by_speaker.items():
        if standing := _standing(every, speaker, tuple(said)):
            total += _log_likelihood(deals, speaker, standing)
    return total


@lru_cache(maxsize=256)
def _standing(deals: Deals, speaker: int, said: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """Return the claims that a speaker still stands by, each once.

    Saying a thing again only makes it surer that it was meant. A claim gives way to a later one
    that contradicts it, as when a third player is accused and only two are evil.
    """
    deck = deals.deck
    held: dict[tuple[int, tuple[str, ...]], Claim] = {}
    for claim in said:
        subject, roles = deals.seat(claim.subject), deck.named(claim.what)
        if subject == speaker and _anyone_would_claim(deck, roles):
            continue
        if earlier := held.pop((subject, roles), None):
            doubt = (1 - earlier.confidence) * (1 - claim.confidence)
            claim = replace(earlier, confidence=round(1 - doubt, 2))
        for key in [key for key in held if key[0] == subject and not set(key[1]) & set(roles)]:
            del held[key]
        held[subject, roles] = claim
    named: Counter[tuple[str, ...]] = Counter()
    standing = []
    for (_, roles), claim in reversed(held.items()):
        named[roles] += 1
        if named[roles] <= max(sum(deck.cards[role] for role in roles), 1):
            standing.append(claim)
    return tuple(sorted(standing, key=lambda claim: claim.subject))


def _anyone_would_claim(deck: Deck, roles: tuple[str, ...]) -> bool:
    """Return whether these include a good role with no secrets, as which every role poses."""
    return roles == deck.named(GOOD) or any(
        deck.cards[role] and not deck.sees[role] and role not in deck.informed
        for role in roles
        if deck.side(role) == GOOD
    )


@lru_cache(maxsize=128)
def _log_likelihood(deals: Deals, speaker: int, claims: tuple[Claim, ...]) -> Array:
    deck = deals.deck
    evil, in_play = deck.mask(EVIL), np.array(list(deck.cards.values())) > 0
    tables: dict[int, Array] = {}
    for claim in claims:
        subject = deals.seat(claim.subject)
        weights = _weights(deck, listed(claim.what), subject == speaker, claim.expected)
        sure = min(claim.confidence, _SUREST)
        tables[subject] = tables.get(subject, 0) + np.log(1 - sure + sure * weights)
    honest = sum(table[:, in_play].max(1) for table in tables.values())
    best = np.exp(np.asarray(honest)[in_play & ~evil].max(initial=0))
    posing = np.where(evil, np.log(1 - _IMPOSTOR + _IMPOSTOR * best), 0).astype(np.float32)
    own = deals.roles[speaker].astype(np.intp)
    total = posing.take(own)
    own *= len(deck.roles)
    for subject, table in tables.items():
        total += table.astype(np.float32).take(own + deals.roles[subject])
    return np.asarray(total)


@lru_cache(maxsize=1024)
def _weights(deck: Deck, what: tuple[str, ...], of_self: bool, expected: float | None) -> Array:
    """Return how readily a claim is made, by the speaker's role and the subject's.

    One is how readily a good player with no secrets makes it of another.
    """
    true, evil = deck.mask(what), deck.mask(EVIL)
    counts = np.array(list(deck.cards.values()))
    accuses = not (true & ~evil).any()
    if of_self:
        own = (_POSE + true) / (_POSE + counts @ true / len(deck))
        weights = np.where(evil, BETRAYAL if accuses else 1, own)
        return np.repeat(weights[:, None], len(counts), 1)
    shown = np.array([deck.mask(deck.sees[role]) for role in deck.roles])
    others = np.maximum(counts - np.eye(len(counts)), 0)
    alike = (shown[:, :, None] == shown[:, None, :]) * others[:, None, :]
    chance = alike @ true / np.maximum(alike.sum(-1), 1)
    chance[deck.mask(deck.informed)] = true
    good = counts * ~evil
    at_start = good @ (others @ true) / max(good.sum(), 1) / (len(deck) - 1)
    now = min(max(at_start if expected is None else expected, 1 - _SUREST), _SUREST)
    if 0 < at_start < 1:
        yes, no = chance * now / at_start, (1 - chance) * (1 - now) / (1 - at_start)
        chance = yes / (yes + no)
    cover = max(now**2, _LEAST_COVER)
    honest = cover + (1 - cover) * chance / now
    return np.where(evil[:, None], np.where(shown & evil & accuses, BETRAYAL, 1), honest)
