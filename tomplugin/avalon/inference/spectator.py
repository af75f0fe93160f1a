"""Who is evil, from the public record and the talk, with the role cards in play known or not."""

from collections.abc import Iterable

import numpy as np

from tomplugin.avalon.hearing import TableRemark, checked_remarks, claims_in
from tomplugin.avalon.inference import networks
from tomplugin.avalon.inference.deals import Array, deals, evil_sets
from tomplugin.avalon.inference.distribution import Suspicion, distribution
from tomplugin.avalon.inference.evidence import evidence, scene
from tomplugin.avalon.inference.parameters import fitted
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, RuleError, Setup, check_size
from tomplugin.roles._posterior import normalised


def infer(
    record: Record, setup: Setup | None = None, *, remarks: Iterable[tuple[int, str, str]] = ()
) -> Suspicion:
    """A spectator's suspicions. Without `setup`, the usual ones are weighed by how common they are.

    `remarks` is the table talk, each as the index of its round, the speaker and the words.

    >>> record = Record(("Ana", "Ben", "Cleo", "Dev", "Eli")).propose("Ana", ["Ana", "Ben"])
    >>> infer(record.vote(["Ana", "Ben", "Cleo"]).finish(fails=2)).likeliest
    ('Ana', 'Ben')
    """
    possible, both = opinions(record, setup)
    by_set = np.zeros(len(possible))
    logs = fitted().blend @ both
    if said := checked_remarks(record, remarks):
        logs = logs + _from_talk(record, setup, said)[possible]
    by_set[possible] = normalised(logs)
    return Suspicion(record.players, by_set)


def opinions(record: Record, setup: Setup | None = None) -> tuple[Array, Array]:
    """The evil sets that logic allows, and two log scores for each: by deals, and in hindsight."""
    check_size(len(record.players))
    if setup and setup.players != len(record.players):
        raise RuleError(f"The set-up has {setup.players} roles for {len(record.players)} players.")
    possible = np.isfinite(evidence(record).cards)
    if not possible.any():
        raise RuleError("No choice of evil players could have played all these fails.")
    sets = evil_sets(len(record.players))[possible]
    return possible, np.stack([_by_deals(record, setup)[possible], _in_hindsight(record, sets)])


def _by_deals(record: Record, setup: Setup | None) -> Array:
    given = evidence(record)
    total = np.full(len(given.cards), -np.inf)
    for cards, share in [(setup.roles, 1.0)] if setup else _usual(len(record.players)):
        every = deals(cards)
        logs = given.log_weights(every).astype(np.float64)
        summed = np.bincount(every.evil_set, np.exp(logs - logs.max())) * share / len(logs)
        total = np.logaddexp(total, np.log(summed + np.finfo(float).tiny) + logs.max())
    return total


def _from_talk(record: Record, setup: Setup | None, remarks: tuple[TableRemark, ...]) -> Array:
    """Return how far the talk moves the log score of each evil set."""
    # Where the cards are not known, the roles that people most often claim count as in play.
    setup = setup or Setup.of(len(record.players), [Role.MERLIN, Role.PERCIVAL, Role.MORGANA])
    heard = distribution(record, setup, None, claims_in(record, setup, remarks)).by_set
    tiny = np.finfo(float).tiny
    return np.asarray(np.log(heard + tiny) - np.log(distribution(record, setup).by_set + tiny))


def _usual(players: int) -> list[tuple[tuple[Role, ...], float]]:
    """The role cards that people play with, and how often. A row counts the cards of each role."""
    return [
        (
            tuple(role for role, count in zip(Role, row, strict=True) for _ in range(int(count))),
            share,
        )
        for *row, share in fitted().setups.tolist()
        if sum(row) == players
    ]


def _in_hindsight(record: Record, sets: Array) -> Array:
    if not record.rounds:
        return np.zeros(len(sets))
    rounds = [
        scene(record.first(at), past.leader).in_hindsight(past, sets)
        for at, past in enumerate(record.rounds)
    ]

    def scores(weights: networks.Weights) -> Array:
        summed = sum(networks.impressions(weights, *features) for features in rounds)
        return np.asarray(networks.hindsight_scores(weights, summed))

    return fitted().averaged(scores)
