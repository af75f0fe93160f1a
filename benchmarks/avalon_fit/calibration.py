"""The last few parameters: the usual set-ups, and how far to trust each network."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.avalon_fit.games import Labelled
from tomplugin.avalon.inference.deals import CODE, Array, deals, position
from tomplugin.avalon.inference.evidence import evidence
from tomplugin.avalon.inference.parameters import Parameters, fitted, store
from tomplugin.avalon.inference.spectator import opinions
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role
from tomplugin.roles._posterior import normalised

_RAREST_SETUP = 0.025
_TEMPERS = np.arange(0.5, 1.11, 0.05)
_SHARES = np.arange(0, 1.21, 0.05)


def calibrate(
    members: list[dict[str, Array]], training: list[Labelled], tuning: list[Labelled]
) -> None:
    """Write the package's parameters. Each step is fitted on top of those already written."""
    store(Parameters(tuple(members), _setups(training), np.ones(()), np.ones(2), held_out=True))
    store(fitted()._replace(temper=_temper(tuning)))
    store(fitted()._replace(blend=_blend(tuning)))


def _setups(games: list[Labelled]) -> Array:
    sizes = Counter(len(game.roles) for game in games)
    counts = Counter(tuple(game.roles.count(role) for role in Role) for game in games)
    rows = [(*cards, count / sizes[sum(cards)]) for cards, count in counts.most_common()]
    return np.array([row for row in rows if row[-1] >= _RAREST_SETUP], np.float32)


def _temper(games: list[Labelled]) -> Array:
    """The power of the conduct's likelihood that best predicts the true deal."""
    scores = np.zeros(len(_TEMPERS))
    for game in games:
        every = deals(tuple(sorted(game.roles)))
        true = np.equal(every.roles.T, [CODE[role] for role in game.roles]).all(1).argmax()
        conduct, cards = evidence(game.record)
        total = np.take_along_axis(conduct, every.outlook, 1).sum(0)
        scores += np.log(normalised(_TEMPERS[:, None] * total + cards[every.evil_set])[:, true])
    return np.array(_TEMPERS[scores.argmax()])


def _blend(games: list[Labelled]) -> Array:
    """The shares of the two opinions that best predict the evil side, after each quest."""
    blends = np.array(list(product(_SHARES, _SHARES)))
    scores = np.zeros(len(blends))
    for game in games:
        true = position(np.array([role.evil for role in game.roles], np.float32))
        for record in _stages(game.record):
            possible, both = opinions(record)
            scores += np.log(normalised(blends @ both)[:, possible[:true].sum()])
    return np.asarray(blends[scores.argmax()])


def _stages(record: Record) -> Iterator[Record]:
    return (record.through(quests) for quests in range(1, len(record.quests) + 1))
