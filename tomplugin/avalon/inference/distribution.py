"""A seat's exact distribution over the deals."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tomplugin.avalon.inference.deals import CODE, Array, Deals, described, evil_sets
from tomplugin.avalon.inference.evidence import Evidence, evidence
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, RuleError, Setup
from tomplugin.errors import InputError
from tomplugin.roles import Among, Claim, ContradictionError, Posterior, Table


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
    _posterior: Posterior | None = field(default=None, repr=False)

    def of(self, *people: str) -> "Distribution":
        """Return the distribution that this one expects those people, each in turn, to have.

        A role stands for whoever holds it: `beliefs.of("assassin").holder(Role.MERLIN)`.
        """
        if self._posterior is None:
            raise InputError("This distribution was not worked out from a game.")
        return _summed(self._posterior.of(*people))

    def holder(self, role: Role) -> dict[str, float]:
        """The chance that each player holds a role."""
        chances = ((self.deals.roles == CODE[role]) @ self.by_deal).clip(0, 1)
        return dict(zip(self.players, chances.tolist(), strict=True))


@lru_cache(maxsize=64)
def distribution(
    record: Record, setup: Setup, secrets: Secrets | None = None, claims: tuple[Claim, ...] = ()
) -> Distribution:
    """Rule out the deals that cannot be, and weigh the rest by how people play and talk.

    >>> record = Record(("Ana", "Ben", "Cleo", "Dev", "Eli"))
    >>> distribution(record, Setup.of(5), Secrets("Ana", Role.SERVANT)).evil["Ben"]
    0.5
    """
    if len(record.players) != setup.players:
        raise RuleError(f"The set-up has {setup.players} roles for {len(record.players)} players.")
    table = table_of(record.players, setup)
    public: list[Evidence | Claim] = [evidence(record), *claims]
    try:
        if secrets is None:
            return _summed(table.infer(public))
        name, role, seen, failed = secrets
        record.seated([name, *seen])
        quests = range(len(record.quests)) if role.evil and failed is not None else ()
        cards = (others_failed(record, at, name, at in (failed or ())) for at in quests)
        private = filter(None, cards)
        return _summed(table.infer(public, player=name, role=role, seen=seen, private=private))
    except ContradictionError:
        raise RuleError("No deal fits both the record and what this player knows.") from None


def servant_distribution(
    record: Record, setup: Setup, name: str, claims: tuple[Claim, ...] = ()
) -> Distribution:
    """Return what a servant in a seat would believe, or a spectator if none could be there."""
    try:
        return distribution(record, setup, Secrets(name, Role.SERVANT, (), ()), claims)
    except RuleError:
        return distribution(record, setup, None, claims)


def others_failed(record: Record, quest: int, name: str, failed: bool) -> Among | None:
    """Return what a member of a quest learns from the fails that they did not play."""
    past = record.quests[quest]
    others, fails = [one for one in past.team if one != name], (past.fails or 0) - failed
    if name not in past.team or fails <= 0:
        return None
    if fails > len(others):
        raise ContradictionError("A quest has more fails than the others could have played.")
    return Among(others, "evil", fails)


@lru_cache(maxsize=64)
def table_of(players: tuple[str, ...], setup: Setup) -> Table:
    return Table(setup.deck, players)


def _summed(posterior: Posterior) -> Distribution:
    players, possible = posterior.deals.players, described(posterior.deals)
    by_set = np.bincount(possible.evil_set, posterior.weights, len(evil_sets(len(players))))
    return Distribution(players, by_set, possible, posterior.weights, posterior)
