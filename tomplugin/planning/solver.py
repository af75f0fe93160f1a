"""Chooses which searches to run, and tidies what they find."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from tomplugin.planning.conflicts import conflicts, impossible
from tomplugin.planning.errors import BudgetError
from tomplugin.planning.estimates import Estimates
from tomplugin.planning.scene import Scene
from tomplugin.planning.search import Budget, SearchResult, best_first
from tomplugin.planning.space import ANYTHING, Caution, Move, MoveKind, Space, Track
from tomplugin.planning.steps import Step
from tomplugin.planning.task import Goal

_GREED = 3
_ORDERS_TRIED = 6
_STATES_FOR_EACH_PART = (2_000, 15_000)


class Solution(NamedTuple):
    steps: tuple[Step, ...]
    shortest: bool
    robust: bool


def solve(scene: Scene, goals: Collection[Goal], budget: Budget) -> Solution:
    """Return steps that meet `goals`, or raise `ImpossibleError` or `BudgetError`."""
    spaces = [Space(scene, goals, caution) for caution in reversed(Caution)]
    for conflict in conflicts(spaces[-1]):
        raise conflict
    moves = _in_parts(spaces, budget)
    if moves is None:
        moves = _all_at_once(scene, goals, budget)
    moves = _trimmed(_most_cautious(spaces, moves), moves)
    shortest = not moves
    if moves and len(spaces[-1].slots) == 1:
        moves, shortest = _shortest(spaces, moves, budget)
    space = _most_cautious(spaces, moves)
    steps = tuple(map(space.step, _cast_first(space, moves)))
    return Solution(steps, shortest, robust=space is spaces[0])


def _most_cautious(spaces: list[Space], moves: list[Move]) -> Space:
    return next((space for space in spaces if space.solves(moves)), spaces[-1])


def _in_parts(spaces: list[Space], budget: Budget) -> list[Move] | None:
    """Take on the goals a part at a time, keeping those met so far. Quick, but not complete."""
    for space in spaces:
        floor = budget.states * 3 // 4
        for allowance in _STATES_FOR_EACH_PART:
            for agenda in _agendas(space):
                if budget.states <= floor:
                    break
                moves: list[Move] = []
                state = space.start
                tracks: list[Track] = []
                for part in agenda:
                    tracks += part
                    things = sorted({t.slot.subject for t in tracks if t.slot.kind != "person"})
                    estimate = Estimates(space, tracks).likely
                    found, state, _ = best_first(
                        space, state, things, estimate, budget, allowance=allowance, weight=_GREED
                    )
                    if found is None:
                        break
                    moves += found
                else:
                    return moves
    return None


def _agendas(space: Space) -> Iterator[Sequence[list[Track]]]:
    """Yield orders for the goals: by subject, with what is easiest to disturb last, or by group."""

    def exposure(tracks: list[Track]) -> tuple[bool, bool, bool]:
        kind = tracks[0].slot.kind
        wanted = [track.wanted for track in tracks if track.wanted != ANYTHING]
        in_sight = kind != "state" and any(values & space.visible for values in wanted)
        return kind == "person", in_sight, len(set(wanted)) > 1

    subjects = sorted(space.slots.values(), key=exposure)
    yield subjects
    if len(subjects) > 1:
        tracks = [track for tracks in subjects for track in tracks if track.wanted != ANYTHING]
        tracks.sort(key=lambda track: (-track.witnesses.bit_count(), track.witnesses))
        yield [[track] for track in tracks]
        yield from (order[::-1] for order in islice(permutations(subjects[::-1]), 1, _ORDERS_TRIED))


def _all_at_once(scene: Scene, goals: Collection[Goal], budget: Budget) -> list[Move]:
    """Search the whole space, so that finding nothing proves that there is nothing."""

    def attempt(some: Collection[Goal], allowance: int) -> SearchResult:
        space = Space(scene, some)
        named = {n for n, name in enumerate(scene.task.objects) if name in subjects}
        things, estimate = sorted(named | space.spares), Estimates(space, space.tracks).likely
        return best_first(
            space, space.start, things, estimate, budget, allowance=allowance, weight=_GREED
        )

    subjects = dict.fromkeys(goal.subject for goal in goals)
    parts = [[goal for goal in goals if goal.subject == subject] for subject in subjects]
    share = budget.states // (4 * len(parts) or 1)
    conflict = next((p for p in parts if len(parts) > 1 and attempt(p, share).exhausted), None)
    if conflict is None:
        outcome = attempt(goals, budget.states)
        if outcome.moves is not None:
            return outcome.moves
        if not outcome.exhausted:
            raise BudgetError(
                "The search reached its budget with no plan. One may exist: raise the budget."
            )
        conflict = list(goals)
    for goal in tuple(conflict):
        rest = [other for other in conflict if other is not goal]
        if attempt(rest, share).exhausted:
            conflict = rest
    raise impossible(conflict, "every sequence of actions was tried")


def _shortest(spaces: list[Space], moves: list[Move], budget: Budget) -> tuple[list[Move], bool]:
    """Return the most cautious of the shortest plans, and whether it is proved shortest."""

    def within(space: Space, length: int) -> SearchResult:
        things = [*space.props, *sorted(space.spares)]
        estimate = Estimates(space, space.tracks).at_least
        return best_first(space, space.start, things, estimate, budget, shorter_than=length + 1)

    fewer = within(spaces[-1], len(moves) - 1)
    if fewer.moves is None and not fewer.exhausted:
        return moves, False
    moves = fewer.moves or moves
    for space in spaces:
        if safer := moves if space.solves(moves) else within(space, len(moves)).moves:
            return safer, True
    return moves, True


def _trimmed(space: Space, moves: list[Move]) -> list[Move]:
    """Drop each move, and each trip out and back, that the goals do not need."""
    position = len(moves) - 1
    while position >= 0:
        before, move, after = moves[:position], moves[position], moves[position + 1 :]
        shorter = [before + after]
        if move.verb in (MoveKind.ENTER, MoveKind.LEAVE):
            back = next((n for n, later in enumerate(after) if later.person == move.person), None)
            if back is not None:
                shorter = [before + after[:back] + after[back + 1 :]]
        moves = next(filter(space.solves, shorter), moves)
        position -= 1
    return moves


def _cast_first(space: Space, moves: list[Move]) -> list[Move]:
    """Open the story with everyone who can just as well be there from the start."""
    for person in reversed(range(len(space.task.people))):
        first = next((n for n, move in enumerate(moves) if move.person == person), 0)
        if first and moves[first].verb is MoveKind.ENTER:
            earlier = [moves[first], *moves[:first], *moves[first + 1 :]]
            if space.solves(earlier):
                moves = earlier
    return moves
