"""The parameters that `benchmarks.avalon_fit` fitted to human games, and their file."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tomplugin.avalon.inference.deals import Array
from tomplugin.errors import StorageError

FORMAT = 1
PATH = Path(__file__).with_name("parameters.npz")


class Parameters(NamedTuple):
    """All that was learnt from people."""

    members: tuple[dict[str, Array], ...]
    """The weights of the networks, trained from several starts. Their outputs are averaged."""
    setups: Array
    """A row for each usual set-up: the cards of each role, then its share of such tables."""
    temper: Array
    """The power to which the likelihood of conduct is raised."""
    blend: Array
    """How far a spectator trusts the sum over deals, and how far hindsight."""
    held_out: bool
    """Whether the test games were left out of the fit."""

    def averaged(self, network: Callable[..., Array], *inputs: Array) -> Array:
        total = sum(network(weights, *inputs) for weights in self.members)
        return np.asarray(total / len(self.members))


@cache
def fitted() -> Parameters:
    with np.load(PATH) as stored:
        if stored["format"] != FORMAT:
            raise StorageError(f"{PATH.name} is not in format {FORMAT}. Fit it again.")
        arrays = {name: stored[name].astype(np.float32) for name in stored.files}
    layers = {name: stack for name, stack in arrays.items() if "." in name}
    members = (dict(zip(layers, each, strict=True)) for each in zip(*layers.values(), strict=True))
    rest = arrays["setups"], arrays["temper"], arrays["blend"]
    return Parameters(tuple(members), *rest, bool(arrays["held_out"]))


def store(parameters: Parameters) -> None:
    """Replace the package's parameters."""
    arrays = parameters._asdict()
    del arrays["members"]
    for name in parameters.members[0]:
        arrays[name] = np.stack([weights[name] for weights in parameters.members], dtype=np.float16)
    np.savez_compressed(PATH, format=FORMAT, **arrays)
    fitted.cache_clear()
