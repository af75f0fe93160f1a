"""The outlook that each deal gives each seat, and the evil set that it makes.

An outlook is all that a player has to act on besides the public record: a kind of role, and the
seats pointed out at night. Behaviour is scored once per outlook, of which ten players have 3,770,
and not once per deal, of which they can have 151,200.
"""

from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomplugin import roles
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import EVIL_COUNT, Role, deck_of
from tomplugin.roles._deals import bits, every_deal
from tomplugin.roles._deals import groups as groups

Array = NDArray[Any]
CODE = {role: code for code, role in enumerate(Role)}


class Kind(IntEnum):
    """Roles that play alike."""

    SERVANT = 0
    MERLIN = 1
    PERCIVAL = 2
    PLOTTER = 3
    OBERON = 4


KIND = {role: Kind.__members__.get(role.name, Kind.PLOTTER) for role in Role}


def position(group: Array) -> int:
    """Where a group stands among the `groups` of its size."""
    return int((groups(len(group), int(group.sum())) @ group).argmax())


def evil_sets(players: int) -> Array:
    return groups(players, EVIL_COUNT[players])


def allowed_sets(record: Record) -> Array:
    """The `evil_sets` that could have played every fail so far."""
    allowed = evil_sets(len(record.players))
    for quest in record.quests:
        aboard = allowed @ [name in quest.team for name in record.players]
        allowed = allowed[aboard >= (quest.fails or 0)]
    return allowed


class Outlooks(NamedTuple):
    """The outlooks that a seat can have, in any set-up for so many players."""

    kinds: Array
    """By outlook."""
    seen: Array
    """By seat, outlook and seat pointed out."""
    numbers: Array
    """The outlook, by seat, kind and the `bits` of the seats pointed out."""


@cache
def outlooks(players: int) -> Outlooks:
    evil = EVIL_COUNT[players]
    sizes = {
        Kind.SERVANT: [0],
        Kind.MERLIN: [evil - 1, evil],
        Kind.PERCIVAL: [1, 2],
        Kind.PLOTTER: [evil - 2, evil - 1],
        Kind.OBERON: [0],
    }
    blocks = [(kind, groups(players - 1, size)) for kind in Kind for size in sizes[kind]]
    kinds = np.concatenate([np.full(len(rows), kind) for kind, rows in blocks])
    others = np.concatenate([rows for _, rows in blocks])
    seen = np.stack([np.insert(others, seat, 0, axis=1) for seat in range(players)])
    numbers = np.zeros((players, len(Kind), 1 << players), np.int16)
    numbers[np.arange(players)[:, None], kinds, bits(seen)] = np.arange(len(kinds))
    return Outlooks(kinds, seen, numbers)


class Deals(NamedTuple):
    """Assignments of roles to seats. The last axis of each array runs over the deals."""

    roles: Array
    """The `CODE` of each seat's role."""
    outlook: Array
    """Each seat's outlook."""
    evil_set: Array
    """Which of the `evil_sets` is evil."""


@lru_cache(maxsize=512)
def described(dealt: roles.Deals) -> Deals:
    """Return the outlooks and the evil set that each of these deals gives."""
    players = len(dealt.players)
    kinds = np.array([KIND[role] for role in Role])[dealt.roles]
    outlook = outlooks(players).numbers[np.arange(players)[:, None], kinds, dealt.shown]
    numbering = np.zeros(1 << players, np.intp)
    numbering[bits(evil_sets(players))] = np.arange(len(evil_sets(players)))
    return Deals(dealt.roles, outlook, numbering[bits(kinds.T >= Kind.PLOTTER)])


def deals(cards: tuple[Role, ...]) -> Deals:
    """Every distinct way to deal these role cards."""
    return described(every_deal(deck_of(cards), tuple(map(str, range(len(cards))))))
