"""Trains each network by maximum likelihood, keeping the epoch that did best when tuned."""

import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.avalon_fit.examples import Example, Examples
from tomplugin.avalon.inference import networks
from tomplugin.avalon.inference.deals import Array, Kind, groups
from tomplugin.avalon.inference.networks import Tensor, Weights
from tomplugin.avalon.inference.scene import MOST_EVIL

Shape = tuple[int, ...]
Stacks = dict[Shape, list[Tensor]]
_RULED_OUT = -1e4


def _vote_loss(weights: Weights, shape: Shape, batch: list[Tensor]) -> Tensor:
    public, private, approvals = batch
    logits = networks.vote_logits(weights, public, private)[..., 0]
    return torch.nn.functional.softplus(logits * (1 - 2 * approvals)).mean(-1).sum()


def _team_loss(weights: Weights, shape: Shape, batch: list[Tensor]) -> Tensor:
    by_team, by_player, kinds, seen, chosen = batch
    teams = torch.from_numpy(groups(*shape))
    logits = networks.team_logits(weights, by_team, by_player, teams, kinds, seen)[:, 0]
    return torch.nn.functional.cross_entropy(logits, chosen.long(), reduction="sum")


def _fail_loss(weights: Weights, shape: Shape, batch: list[Tensor]) -> Tensor:
    features, aboard, fails = batch
    too_many = torch.arange(MOST_EVIL + 1) > aboard[:, None]
    logits = networks.fail_logits(weights, features) + _RULED_OUT * too_many
    return torch.nn.functional.cross_entropy(logits, fails.long(), reduction="sum")


def _round_loss(weights: Weights, shape: Shape, batch: list[Tensor]) -> Tensor:
    public, private, possible, worth = batch
    impressions = networks.impressions(weights, public, private)
    if torch.is_grad_enabled():
        impressions = impressions * _dropout((*impressions.shape[:3], 1, impressions.shape[-1]))
    scores = networks.hindsight_scores(weights, impressions.cumsum(1))
    return -((scores + _RULED_OUT * (1 - possible)).log_softmax(-1)[..., 0] * worth).sum()


def _dropout(shape: Shape, rate: float = 0.2) -> Tensor:
    return (torch.rand(shape) > rate) / (1 - rate)


class _Recipe(NamedTuple):
    loss: Callable[[Weights, Shape, list[Tensor]], Tensor]
    layers: Callable[[int, int], dict[str, tuple[int, int]]]
    """Each layer's size, given the widths of an example's first two parts."""
    batch: int
    epochs: int
    decay: float


def _pair(name: str, inputs: int, hidden: int, outputs: int) -> dict[str, tuple[int, int]]:
    return {f"{name}.in": (inputs, hidden), f"{name}.out": (hidden, outputs)}


def _joint(name: str, public: int, private: int, hidden: int) -> dict[str, tuple[int, int]]:
    return {f"{name}.public": (public, hidden), f"{name}.private": (private, hidden)}


_LIKINGS = networks.SEEN_ABOARD * len(Kind)
_RECIPES = {
    "vote": _Recipe(
        _vote_loss,
        lambda a, b: _joint("vote", a, b, 64) | _pair("vote.mix", 64, 24, 1),
        64,
        14,
        0.15,
    ),
    "team": _Recipe(
        _team_loss,
        lambda a, b: _pair("team", a, 32, _LIKINGS) | _pair("pick", b, 16, len(Kind)),
        64,
        10,
        0.1,
    ),
    "fail": _Recipe(_fail_loss, lambda a, _: _pair("fail", a, 24, MOST_EVIL + 1), 64, 20, 0.2),
    "round": _Recipe(
        _round_loss,
        lambda a, b: _joint("round", a, b, 40) | _pair("seat", 40, 16, 1) | {"sum": (40, 1)},
        16,
        12,
        0.15,
    ),
}


def train(training: Examples, tuning: Examples, seed: int) -> dict[str, Array]:
    """The weights of every network, from one random start."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    weights = {}
    for name in _RECIPES:
        torch.manual_seed(seed)
        weights.update(_train(name, training, tuning))
    return weights


def _train(name: str, training: Examples, tuning: Examples) -> dict[str, Array]:
    recipe = _RECIPES[name]
    stacks, held_out = _stacked(training[name]), _stacked(tuning[name])
    first, second, *_ = next(iter(stacks.values()))
    weights = _initial(recipe.layers(first.shape[-1], second.shape[-1]))
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=recipe.decay)
    steps = recipe.epochs * sum(-(-len(parts[0]) // recipe.batch) for parts in stacks.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.15)
    least, best = float("inf"), {}
    for epoch in range(recipe.epochs):
        for shape, batch in _batches(stacks, recipe.batch):
            optimiser.zero_grad()
            (recipe.loss(weights, shape, batch) / recipe.batch).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            total = sum(float(recipe.loss(weights, *each)) for each in _batches(held_out, 64))
        loss = total / sum(len(parts[0]) for parts in held_out.values())
        print(f"{name}, epoch {epoch + 1}: tuning loss {loss:.4f}", file=sys.stderr)
        if loss < least:
            least, best = loss, {key: each.detach().numpy().copy() for key, each in weights.items()}
    return best


def _initial(layers: dict[str, tuple[int, int]]) -> dict[str, Tensor]:
    weights = {}
    for layer, (inputs, outputs) in layers.items():
        weights[f"{layer}.weight"] = torch.randn(inputs, outputs) * 0.5 / inputs**0.5
        if not layer.endswith(".private"):
            weights[f"{layer}.bias"] = torch.zeros(outputs)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _stacked(examples: dict[Shape, list[Example]]) -> Stacks:
    return {
        shape: [torch.from_numpy(np.stack(part)) for part in zip(*alike, strict=True)]
        for shape, alike in examples.items()
    }


def _batches(stacks: Stacks, size: int) -> Iterator[tuple[Shape, list[Tensor]]]:
    lots = [
        (shape, rows)
        for shape, parts in stacks.items()
        for rows in torch.randperm(len(parts[0])).split(size)
    ]
    for at in torch.randperm(len(lots)):
        shape, rows = lots[at]
        yield shape, [part[rows].float() for part in stacks[shape]]
