"""Every way to deal a deck, and which deals a player cannot tell apart."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations

import numpy as np

from tomplugin.beliefs.names import fold, unknown
from tomplugin.roles._deck import Array, Deck, Words, listed


@dataclass(frozen=True, eq=False)
class Deals:
    """Ways to deal a deck to a table. The last axis of each array runs over the deals."""

    deck: Deck
    players: tuple[str, ...]
    roles: Array
    """By seat: the place of its role in `deck.roles`."""
    shown: Array
    """By seat: the seats pointed out to it at the start, as the bits of a number."""

    def __len__(self) -> int:
        return int(self.roles.shape[1])

    def seat(self, player: str) -> int:
        """Return where a player sits, counted from 0."""
        if (name := fold(listed(player)[0])) not in self._seats:
            raise unknown(player, self.players, "player")
        return self._seats[name]

    def holds(self, player: str, what: Words) -> Array:
        """Return, for each deal, whether a player has a role, a side or one of several."""
        return np.asarray(self.deck.mask(what).take(self.roles[self.seat(player)]))

    def sees(self, player: str, other: str) -> Array:
        """Return, for each deal, whether `other` is pointed out to `player` at the start."""
        return np.asarray(self.shown[self.seat(player)] >> self.seat(other) & 1 > 0)

    def where(self, keep: Array) -> "Deals":
        """Return the deals for which `keep` is true."""
        roles, shown = (np.ascontiguousarray(part[:, keep]) for part in (self.roles, self.shown))
        return Deals(self.deck, self.players, roles, shown)

    @cached_property
    def _seats(self) -> dict[str, int]:
        return {fold(name): seat for seat, name in enumerate(self.players)}


@cache
def groups(players: int, size: int) -> Array:
    """Return every group of `size` seats, as rows of ones and zeros."""
    chosen = list(combinations(range(players), size))
    rows = np.zeros((len(chosen), players), np.float32)
    for row, seats in zip(rows, chosen, strict=True):
        row[list(seats)] = 1
    return rows


def bits(rows: Array) -> Array:
    """Return each group of seats as one integer."""
    return np.asarray(rows @ (1 << np.arange(rows.shape[-1]))).astype(np.intp)


@lru_cache(maxsize=64)
def every_deal(deck: Deck, players: tuple[str, ...]) -> Deals:
    """Return every distinct way to deal a deck."""
    return Deals(deck, players, *arrangements(deck))


@lru_cache(maxsize=256)
def own_deals(every: Deals, player: str, role: str, seen: tuple[str, ...]) -> Deals:
    """Return the deals that give a player this role, and point out exactly these others."""
    shown = sum({1 << every.seat(other) for other in seen})
    return every.where(every.holds(player, role) & (every.shown[every.seat(player)] == shown))


def hands(deals: Deals, seat: int) -> Array:
    """Return a number for what each deal gives a seat: its role, and the seats shown to it."""
    shown = deals.shown[seat].astype(np.int64)
    return np.asarray(shown * len(deals.deck.roles) + deals.roles[seat])


@lru_cache(maxsize=64)
def cells(every: Deals, seat: int) -> tuple[Array, Array]:
    """Return the distinct `hands` of a seat in order, and which of them each deal gives it."""
    return np.unique(hands(every, seat), return_inverse=True)


@lru_cache(maxsize=64)
def arrangements(deck: Deck) -> tuple[Array, Array]:
    """Return the `roles` and `shown` of every deal."""
    rows = np.zeros((1, 0), np.int8)
    for code, count in enumerate(deck.cards.values()):
        places = groups(rows.shape[1] + count, count).astype(bool)
        grown = np.full((len(places), len(rows), places.shape[1]), code, np.int8)
        for block, taken in zip(grown, places, strict=True):
            block[:, ~taken] = rows
        rows = np.concatenate(grown)
    roles = np.ascontiguousarray(rows.T)
    shown = np.zeros(roles.shape, np.int32)
    others = ~(1 << np.arange(len(deck)))[:, None]
    for code, role in enumerate(deck.roles):
        if deck.cards[role] and deck.sees[role]:
            seats = bits(deck.mask(deck.sees[role])[rows])
            np.copyto(shown, seats & others, where=roles == code, casting="unsafe")
    return roles, shown
