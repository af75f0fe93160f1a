"""Turns labelled games into the examples that each network learns from."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from benchmarks.avalon_fit.games import Labelled
from tomplugin.avalon.inference.deals import KIND, Array, Kind, evil_sets, position
from tomplugin.avalon.inference.scene import TableState

Example = tuple[Array, ...]
Examples = dict[str, dict[tuple[int, ...], list[Example]]]
"""By network, and then by shape: the examples of one shape can be stacked into a batch."""

_RIVALS = 11
"""Larger tables have too many evil sets to learn from, so the true one meets a sample."""


def examples_of(games: Iterable[Labelled]) -> Examples:
    examples: Examples = {name: defaultdict(list) for name in ("vote", "team", "fail", "round")}
    random = np.random.default_rng(0)
    for game in games:
        _add(examples, game, random)
    return examples


def _add(examples: Examples, game: Labelled, random: np.random.Generator) -> None:
    record, roles = game.record, game.roles
    size = len(roles)
    kinds = np.array([KIND[role] for role in roles])
    seen = np.array([[other in role.sees for other in roles] for role in roles], np.float32)
    np.fill_diagonal(seen, 0)
    evil = np.array([role.evil for role in roles], np.float32)
    rivals = random.permutation(np.delete(evil_sets(size), position(evil), axis=0))
    sets = np.concatenate([evil[None], rivals if size < 7 else rivals[:_RIVALS]])
    possible = np.ones(len(sets), bool)
    rounds = []
    for at, past in enumerate(record.rounds):
        scene = TableState(record.first(at), past.leader)
        team, leader = scene.seats(past.team), scene.leader
        outlook = np.eye(len(Kind))[kinds[leader]][None], seen[leader][None]
        chosen = _small(*scene.proposing(), *outlook, position(team))
        examples["team"][size, len(past.team)].append(chosen)
        approvals = scene.seats(record.players if past.approvals is None else past.approvals)
        if past.approvals is not None:
            public, private = scene.voting(team, kinds[:, None], seen[:, None])
            examples["vote"][size,].append(_small(public, private, approvals))
        if past.fails is not None and evil @ team:
            features = scene.questing(team, approvals, evil[None])[0]
            examples["fail"][()].append(_small(features, evil @ team, past.fails))
        possible = possible & (sets @ team >= (past.fails or 0))
        worth = 1.0 if at == len(record.rounds) - 1 else 0.25 * (past.fails is not None)
        rounds.append(_small(*scene.in_hindsight(past, sets), possible, worth))
    if rounds:
        examples["round"][size, len(rounds)].append(tuple(map(np.stack, zip(*rounds, strict=True))))


def _small(*parts: object) -> Example:
    return tuple(np.asarray(part, np.float16) for part in parts)
