"""The small networks that say how people propose, vote and play quest cards.

They use only operations that NumPy and PyTorch share, so the code that is fitted is the code that
runs. Every function takes any number of leading batch axes.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from tomplugin.avalon.inference.deals import Kind

Tensor: TypeAlias = Any
Weights: TypeAlias = Mapping[str, Tensor]

SEEN_ABOARD = 3
"""A leader tells apart teams with none, one, and two or more of the seats shown at night."""


def vote_logits(weights: Weights, public: Tensor, private: Tensor) -> Tensor:
    """The log odds of approving, by seat and outlook."""
    hidden = _joint(weights, "vote", public, private)
    return _two_layers(weights, "vote.mix", hidden)[..., 0]


def team_logits(
    weights: Weights, by_team: Tensor, by_player: Tensor, teams: Tensor, kinds: Tensor, seen: Tensor
) -> Tensor:
    """How much a leader likes each team, by outlook and team. `kinds` is one-hot."""
    liking = _two_layers(weights, "team", by_team).swapaxes(-1, -2)
    favour = _two_layers(weights, "pick", by_player).swapaxes(-1, -2)
    aboard = (seen @ teams.T).clip(max=SEEN_ABOARD - 1)
    logits = (seen * (kinds @ favour)) @ teams.T
    for count in range(SEEN_ABOARD):
        rows = liking[..., count * len(Kind) : (count + 1) * len(Kind), :]
        logits = logits + (kinds @ rows) * (aboard == count)
    return logits


def fail_logits(weights: Weights, features: Tensor) -> Tensor:
    """How likely each number of fail cards is, before the impossible ones are struck out."""
    return _two_layers(weights, "fail", features)


def impressions(weights: Weights, public: Tensor, private: Tensor) -> Tensor:
    """What one round says of each seat, supposing each evil set. Impressions add up."""
    return _joint(weights, "round", public, private) / 4


def hindsight_scores(weights: Weights, summed: Tensor) -> Tensor:
    """How well each evil set fits the `impressions` summed over a game."""
    return (_two_layers(weights, "seat", summed) + _layer(weights, "sum", summed))[..., 0].sum(-2)


def _layer(weights: Weights, name: str, inputs: Tensor) -> Tensor:
    return inputs @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _two_layers(weights: Weights, name: str, inputs: Tensor) -> Tensor:
    return _layer(weights, f"{name}.out", _layer(weights, f"{name}.in", inputs).clip(min=0))


def _joint(weights: Weights, name: str, public: Tensor, private: Tensor) -> Tensor:
    shared = _layer(weights, f"{name}.public", public)[..., None, :]
    return (private @ weights[f"{name}.private.weight"] + shared).clip(min=0)
