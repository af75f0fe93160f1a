"""Every way to deal the roles, and the outlook that each deal gives each seat.

An outlook is all that a player has to act on besides the public record: a kind of role, and the
seats pointed out at night. Behaviour is scored once per outlook, of which ten players have 3,770,
and not once per deal, of which they can have 151,200.
"""

from collections import Counter
from enum import IntEnum
from functools import cache, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import EVIL_COUNT, Role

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


@cache
def groups(players: int, size: int) -> Array:
    """Every group of `size` seats, as rows of ones and zeros."""
    chosen = list(combinations(range(players), size))
    rows = np.zeros((len(chosen), players), np.float32)
    for row, seats in zip(rows, chosen, strict=True):
        row[list(seats)] = 1
    return rows


def bits(rows: Array) -> Array:
    """Each group of seats as one integer."""
    return np.asarray(rows @ (1 << np.arange(rows.shape[-1]))).astype(np.intp)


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

    def where(self, keep: Array) -> "Deals":
        return Deals(*(np.ascontiguousarray(part[..., keep]) for part in self))


@lru_cache(maxsize=64)
def deals(cards: tuple[Role, ...]) -> Deals:
    """Every distinct way to deal these role cards."""
    players = len(cards)
    roles = _arrangements(cards)
    holders = {role: bits(roles == CODE[role]) for role in set(cards)}
    outlook = np.zeros(roles.shape, np.int16)
    for role in holders:
        deal, seat = np.nonzero(roles == CODE[role])
        shown = sum((holders[other] for other in role.sees & holders.keys()), holders[role] * 0)
        outlook[deal, seat] = outlooks(players).numbers[
            seat, KIND[role], shown[deal] & ~(1 << seat)
        ]
    numbering = np.zeros(1 << players, np.intp)
    numbering[bits(evil_sets(players))] = np.arange(len(evil_sets(players)))
    evil = numbering[sum(seats for role, seats in holders.items() if role.evil)]
    return Deals(np.ascontiguousarray(roles.T), np.ascontiguousarray(outlook.T), evil)


def _arrangements(cards: tuple[Role, ...]) -> Array:
    rows = np.zeros((1, 0), np.int8)
    for role, count in sorted(Counter(cards).items()):
        places = groups(rows.shape[1] + count, count).astype(bool)
        grown = np.full((len(places), len(rows), places.shape[1]), CODE[role], np.int8)
        for block, taken in zip(grown, places, strict=True):
            block[:, ~taken] = rows
        rows = grown.reshape(-1, places.shape[1])
    return rows
