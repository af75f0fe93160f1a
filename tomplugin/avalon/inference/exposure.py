"""Second-order reasoning: what the other side would make of a move."""

import numpy as np

from tomplugin.avalon.inference.deals import Array, Kind, evil_sets, outlooks
from tomplugin.avalon.inference.distribution import Secrets, distribution
from tomplugin.avalon.inference.parameters import fitted
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Setup
from tomplugin.roles import Claim

_TINY = 1e-300


def exposure(
    record: Record, setup: Setup, secrets: Secrets, chances: Array, claims: tuple[Claim, ...] = ()
) -> Array:
    """How exposed a player would be after each move, whose `chances` are by outlook and move.

    For Merlin, that is the chance that evil, who know one another, would give to his being
    Merlin. For an evil player, it is the chance that a spectator would give to their being evil.
    """
    size, seat = len(record.players), record.players.index(secrets.name)
    kinds = outlooks(size).kinds
    public = distribution(record, setup, None, claims)
    cells = public.deals.evil_set * len(kinds) + public.deals.outlook[seat]
    joint = np.bincount(cells, public.by_deal, len(evil_sets(size)) * len(kinds))
    joint = joint.reshape(-1, len(kinds))
    telling = chances ** fitted().temper
    if secrets.role.evil:
        prior = joint.sum(0)
        return np.asarray((prior * (kinds >= Kind.PLOTTER)) @ telling / (prior @ telling))
    mine = distribution(record, setup, secrets, claims).by_set
    joint = joint[mine > 0]
    found = (joint * (kinds == Kind.MERLIN)) @ telling / (joint @ telling + _TINY)
    return np.asarray(mine[mine > 0] @ found)
