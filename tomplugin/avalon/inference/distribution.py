"""A seat's exact distribution over the deals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tomplugin.avalon.inference.deals import (
    CODE,
    KIND,
    Array,
    Deals,
    deals,
    evil_sets,
    outlooks,
)
from tomplugin.avalon.inference.evidence import Evidence, evidence, normalised
from tomplugin.avalon.inference.parameters import fitted
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, RuleError, Setup


class Secrets(NamedTuple):
    """What one player knows beyond the public record."""

    name: str
    role: Role
    seen: tuple[str, ...] = ()
    """The players pointed out at night."""
    failed: tuple[int, ...] | None = None
    """The quests, from 0, on which this player played a fail; `None` leaves the cards aside."""


@dataclass(frozen=True, eq=False)
class Suspicion:
    """A distribution over who is evil."""

    players: tuple[str, ...]
    by_set: Array
    """The chance of each of the `evil_sets`."""

    @cached_property
    def evil(self) -> dict[str, float]:
        """The chance that each player is evil."""
        chances = (self.by_set @ evil_sets(len(self.players))).clip(0, 1)
        return dict(zip(self.players, chances.tolist(), strict=True))

    @property
    def likeliest(self) -> tuple[str, ...]:
        """The likeliest evil side, taken as a whole."""
        row = evil_sets(len(self.players))[self.by_set.argmax()]
        return tuple(name for name, evil in zip(self.players, row, strict=True) if evil)

    def safety(self, team: Iterable[str], fails_needed: int = 1) -> float:
        """The chance that a team holds too few evil players to fail its quest."""
        members = set(team)
        row = np.array([[name in members for name in self.players]], np.float32)
        return float(self.safeties(row, fails_needed)[0])

    def safeties(self, teams: Array, fails_needed: int) -> Array:
        """The `safety` of many teams, given as rows of ones and zeros."""
        return np.asarray((teams @ evil_sets(len(self.players)).T < fails_needed) @ self.by_set)


@dataclass(frozen=True, eq=False)
class Distribution(Suspicion):
    """A chance for every deal that fits what one player, or a spectator, has perceived."""

    deals: Deals
    by_deal: Array

    def holder(self, role: Role) -> dict[str, float]:
        """The chance that each player holds a role."""
        chances = ((self.deals.roles == CODE[role]) @ self.by_deal).clip(0, 1)
        return dict(zip(self.players, chances.tolist(), strict=True))


@lru_cache(maxsize=64)
def distribution(record: Record, setup: Setup, secrets: Secrets | None = None) -> Distribution:
    """Rule out the deals that cannot be, and weigh the rest by how people play.

    >>> record = Record(("Ana", "Ben", "Cleo", "Dev", "Eli"))
    >>> distribution(record, Setup.of(5), Secrets("Ana", Role.SERVANT)).evil["Ben"]
    0.5
    """
    if len(record.players) != setup.players:
        raise RuleError(f"The set-up has {setup.players} roles for {len(record.players)} players.")
    possible = deals(setup.roles)
    conduct, cards = evidence(record)
    if secrets:
        record.seated([secrets.name, *secrets.seen])
        seat, *seen = map(record.players.index, [secrets.name, *secrets.seen])
        possible = _fitting(setup.roles, seat, secrets.role, sum(1 << other for other in seen))
        cards = np.where(_fits_own_cards(record, secrets), cards, -np.inf)
    logs = log_weights(possible, Evidence(conduct, cards))
    if not np.isfinite(logs).any():
        raise RuleError("No deal fits both the record and what this player knows.")
    by_deal = normalised(logs.astype(np.float64))
    by_set = np.bincount(possible.evil_set, by_deal, len(cards))
    return Distribution(record.players, by_set, possible, by_deal)


def log_weights(possible: Deals, given: Evidence) -> Array:
    """The log likelihood of each deal. Conduct is tempered, as one player's moves are related."""
    total = sum(row.take(held) for row, held in zip(given.conduct, possible.outlook, strict=True))
    return np.asarray(fitted().temper * total + given.cards.take(possible.evil_set))


@lru_cache(maxsize=512)
def _fitting(cards: tuple[Role, ...], seat: int, role: Role, seen: int) -> Deals:
    every = deals(cards)
    outlook = outlooks(len(cards)).numbers[seat, KIND[role], seen]
    return every.where((every.roles[seat] == CODE[role]) & (every.outlook[seat] == outlook))


def _fits_own_cards(record: Record, secrets: Secrets) -> Array:
    """The evil sets with enough others aboard to have played the fails that this player did not."""
    evil = evil_sets(len(record.players))
    fits = np.ones(len(evil), bool)
    if secrets.failed is not None and secrets.role.evil:
        for quest, past in enumerate(record.quests):
            others = [name in past.team and name != secrets.name for name in record.players]
            fits &= evil @ others >= (past.fails or 0) - (quest in secrets.failed)
    return fits
