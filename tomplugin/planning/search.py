"""Best-first search over a space, within a budget of states."""

import heapq
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from tomplugin.planning.space import Move, Space, State


@dataclass
class Budget:
    """The number of states that may still be looked at."""

    states: int


class SearchResult(NamedTuple):
    """The moves found and where they end. With none, `exhausted` says that none exist."""

    moves: list[Move] | None
    state: State
    exhausted: bool = False


def best_first(
    space: Space,
    start: State,
    things: Collection[int],
    estimate: Callable[[State], int],
    budget: Budget,
    *,
    allowance: float = math.inf,
    weight: float = 1,
    shorter_than: float = math.inf,
) -> SearchResult:
    """Search from `start` for a state whose estimate is 0, handling only `things`.

    This is weighted A*. With weight 1 and an estimate that is never too high, the moves are as
    few as can be. At most `allowance` states are taken from the budget.
    """
    floor = max(0, budget.states - allowance)
    reached: dict[State, tuple[int, State, Move | None]] = {start: (0, start, None)}
    left = estimate(start)
    frontier = [(weight * left, left, 0, 0, start)] if left < shorter_than else []
    while frontier:
        _, left, _, steps, state = heapq.heappop(frontier)
        if not left:
            return SearchResult(_path(reached, state), state)
        if steps > reached[state][0]:
            continue
        if budget.states <= floor:
            return SearchResult(None, start)
        steps += 1
        for move in space.moves(state, things):
            budget.states -= 1
            after = space.after(state, move)
            if after is None:
                continue
            earlier = reached.get(after)
            if earlier and (earlier[0] <= steps or weight > 1):
                continue
            left = estimate(after)
            if steps + left < shorter_than:
                reached[after] = (steps, state, move)
                rank = steps + weight * left
                heapq.heappush(frontier, (rank, left, -budget.states, steps, after))
    return SearchResult(None, start, exhausted=True)


def _path(reached: dict[State, tuple[int, State, Move | None]], state: State) -> list[Move]:
    moves: list[Move] = []
    while True:
        _, state, move = reached[state]
        if move is None:
            return moves[::-1]
        moves.append(move)
