"""A chance for every deal, and what one player takes another's chances to be."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tomplugin.beliefs.names import fold, same
from tomplugin.errors import InputError
from tomplugin.roles._deals import Deals, cells, every_deal, hands
from tomplugin.roles._deck import Array, Words
from tomplugin.roles._evidence import Claim, Clue, known_to
from tomplugin.roles._talk import talk_log_likelihood


class ContradictionError(InputError):
    """No deal fits the evidence."""


@dataclass(frozen=True, eq=False)
class Posterior:
    """The chance of each deal, for one player or a spectator."""

    deals: Deals = field(repr=False)
    weights: Array = field(repr=False)
    """The chance of each of the `deals`."""
    _clues: tuple[Clue, ...] = field(repr=False)

    def chance(self, player: str, what: Words) -> float:
        """Return the chance that a player has a role, a side or one of several."""
        row = self._by_role[self.deals.seat(player)]
        return float(row[self.deals.deck.mask(what)].sum() / row.sum())

    def chances(self, what: Words) -> dict[str, float]:
        """Return `chance` for every player."""
        return {player: self.chance(player, what) for player in self.deals.players}

    @property
    def likeliest(self) -> dict[str, str]:
        """Each player's role in the likeliest deal."""
        codes, roles = self.deals.roles[:, self.weights.argmax()], self.deals.deck.roles
        return {name: roles[code] for name, code in zip(self.deals.players, codes, strict=True)}

    def of(self, *people: str) -> "Posterior":
        """Return the posterior that this one expects those people, each in turn, to have.

        A role stands for whoever holds it: `of("assassin")`. Each is credited with their own card,
        with what it shows them, and with the evidence that they are known to have perceived.
        """
        posterior = self
        for who in people:
            posterior = posterior._expected_of(who)
        return posterior

    def _expected_of(self, who: str) -> "Posterior":
        deals = self.deals
        deck, every = deals.deck, every_deal(deals.deck, deals.players)
        if who in deck and fold(who) not in map(fold, deals.players):
            shares = {name: self.weights * deals.holds(name, who) for name in deals.players}
            shares = {name: share for name, share in shares.items() if share.any()}
            if not shares:
                raise InputError(f"Nobody can be {who} in this game.")
        else:
            shares = {deals.players[deals.seat(who)]: self.weights}
        total = np.zeros(len(every))
        for name, share in shares.items():
            logs = _log_likelihood(every, known_to(name, self._clues), name)
            total += _expected(every, every.seat(name), logs, deals, share)
        common = self._clues
        for name in shares:
            common = known_to(name, common)
        return Posterior(every, total / total.sum(), common)

    @cached_property
    def _by_role(self) -> Array:
        roles = len(self.deals.deck.roles)
        return np.stack([np.bincount(row, self.weights, roles) for row in self.deals.roles])


def weighed(deals: Deals, clues: tuple[Clue, ...], viewer: str | None = None) -> Posterior:
    """Return the posterior over deals that were equally likely before these clues."""
    logs = _log_likelihood(deals, clues, viewer)
    if not np.isfinite(logs).any():
        raise ContradictionError("No deal fits all the evidence.")
    return Posterior(deals, normalised(logs), clues)


def normalised(logs: Array) -> Array:
    """Return probabilities in proportion to these log weights, along the last axis."""
    weights = np.exp(logs - logs.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def _log_likelihood(deals: Deals, clues: tuple[Clue, ...], viewer: str | None) -> Array:
    """Return how well each deal explains the clues. One's own claims are no news."""
    total, claims = np.zeros(len(deals)), []
    for evidence, _ in clues:
        if not isinstance(evidence, Claim):
            total += evidence.log_likelihood(deals)
        elif not same(evidence.speaker, viewer):
            claims.append(evidence)
    return total + talk_log_likelihood(deals, claims) if claims else total


def _expected(every: Deals, seat: int, logs: Array, mine: Deals, weights: Array) -> Array:
    """Return a seat's posterior in each hand that it may have, averaged by `weights` of `mine`."""
    distinct, cell = cells(every, seat)
    chance = np.bincount(distinct.searchsorted(hands(mine, seat)), weights, len(distinct))
    top = np.full(len(distinct), np.finfo(float).min)
    np.maximum.at(top, cell, logs)
    likely = np.exp(logs - top[cell])
    return np.asarray(likely * (chance / np.maximum(np.bincount(cell, likely), 1))[cell])
