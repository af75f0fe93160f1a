"""How likely a public record is under each outlook of each seat, and under each evil set.

Everything here is a function of the public record alone, so all seats can share one cache.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomplugin import roles
from tomplugin.avalon.inference import networks
from tomplugin.avalon.inference.deals import (
    Array,
    Deals,
    Kind,
    described,
    evil_sets,
    outlooks,
    position,
)
from tomplugin.avalon.inference.parameters import fitted
from tomplugin.avalon.inference.scene import MOST_EVIL, TableState
from tomplugin.avalon.record import Record, Round
from tomplugin.roles._posterior import normalised

_SLIP = 0.01
"""The chance of a move made at random, so that no single move rules anything out."""


class Evidence(NamedTuple):
    """Log likelihoods of a record."""

    conduct: Array
    """Of each seat's proposals and votes, by seat and outlook."""
    cards: Array
    """Of the fails, by evil set: minus infinity where logic rules the set out."""

    def log_weights(self, possible: Deals) -> Array:
        """Return each deal's log likelihood. Conduct is tempered: a player's moves are related."""
        rows = zip(self.conduct, possible.outlook, strict=True)
        total = sum(row.take(held) for row, held in rows)
        return np.asarray(fitted().temper * total + self.cards.take(possible.evil_set))

    def log_likelihood(self, deals: roles.Deals) -> Array:
        return self.log_weights(described(deals))


@lru_cache(maxsize=256)
def evidence(record: Record) -> Evidence:
    """The evidence of a record: that of the record one step earlier, and of the last step."""
    size = len(record.players)
    if not record.rounds:
        blank = np.zeros((size, len(outlooks(size).kinds)), np.float32)
        return Evidence(blank, np.zeros(len(evil_sets(size)), np.float32))
    *earlier, last = record.rounds
    before = record.first(len(earlier))
    stage = scene(before, last.leader)
    if last.fails is not None:
        conduct, cards = evidence(replace(record, rounds=(*earlier, last._replace(fails=None))))
        with np.errstate(divide="ignore"):
            return Evidence(conduct, cards + np.log(fail_chances(stage, last)[:, last.fails]))
    if last.approvals is not None:
        conduct, cards = evidence(replace(record, rounds=(*earlier, Round(last.leader, last.team))))
        yes = approval_chances(stage, last.team)
        approved = stage.seats(last.approvals)[:, None] > 0
        return Evidence(conduct + np.log(np.where(approved, yes, 1 - yes)), cards)
    conduct, cards = evidence(before)
    conduct = conduct.copy()
    conduct[stage.leader] += np.log(team_chances(stage)[:, position(stage.seats(last.team))])
    return Evidence(conduct, cards)


@lru_cache(maxsize=64)
def scene(record: Record, leader: str) -> TableState:
    return TableState(record, leader)


@lru_cache(maxsize=16)
def approval_chances(stage: TableState, team: tuple[str, ...]) -> Array:
    """The chance that a team is approved, by seat and outlook."""
    kinds, seen, _ = outlooks(stage.size)
    logits = fitted().averaged(networks.vote_logits, *stage.voting(stage.seats(team), kinds, seen))
    return np.asarray(0.5 + (0.5 - _SLIP / 2) * np.tanh(logits / 2))


@lru_cache(maxsize=16)
def team_chances(stage: TableState) -> Array:
    """The chance that the leader proposes each team, by outlook and team."""
    kinds, seen, _ = outlooks(stage.size)
    one_hot = np.eye(len(Kind), dtype=np.float32)[kinds]
    logits = fitted().averaged(
        networks.team_logits, *stage.proposing(), stage.teams, one_hot, seen[stage.leader]
    )
    return (1 - _SLIP) * normalised(logits) + _SLIP / len(stage.teams)


def fail_chances(stage: TableState, past: Round) -> Array:
    """The chance of each number of fails on a team's quest, by evil set."""
    team, evil = stage.seats(past.team), evil_sets(stage.size)
    approvals = stage.seats(stage.record.players if past.approvals is None else past.approvals)
    logits = fitted().averaged(networks.fail_logits, stage.questing(team, approvals, evil))
    possible = np.arange(MOST_EVIL + 1) <= (evil @ team)[:, None]
    chances = (normalised(np.where(possible, logits, -np.inf)) + _SLIP) * possible
    return np.asarray(chances / chances.sum(-1, keepdims=True))
