"""Finds goals that contradict each other, and goals that ask for a false belief, by inspection."""

from collections.abc import Iterable, Iterator
from itertools import permutations

from tomplugin.planning.errors import ImpossibleError
from tomplugin.planning.space import UNKNOWN, Space, Track
from tomplugin.planning.task import Goal


def impossible(goals: Iterable[Goal], reason: str) -> ImpossibleError:
    """Return the error for goals that no plan meets."""
    conflict = tuple(dict.fromkeys(goals))
    listed = " and ".join(f"[{goal}]" for goal in conflict)
    return ImpossibleError(f"No plan can meet {listed}: {reason}.", conflict)


def conflicts(space: Space) -> Iterator[ImpossibleError]:
    """Yield the contradictions that show without a search."""
    for tracks in space.slots.values():
        goals = [(track, *pair) for track in tracks for pair in track.goals]
        for track, goal, values in goals:
            if goal.never and space.start.beliefs[track.position] & values:
                yield impossible([goal], "it is broken before the first step")
        for (track, goal, values), (other, rival, theirs) in permutations(goals, 2):
            if goal.never:
                continue
            clash = not values & (~theirs if rival.never else theirs)
            if clash and track is other:
                yield impossible([goal, rival], "they contradict each other")
            if not clash or not _must_be_shown(space, track, values):
                continue
            if rival.never and not other.witnesses & ~track.witnesses:
                yield impossible([goal, rival], "whatever meets the first breaks the second")
            elif track.witnesses == other.witnesses and not theirs & UNKNOWN:
                yield impossible([goal, rival], "both rest on what the same people see together")
        yield from _without_an_actor(space, tracks)
        if tracks[0].slot.kind == "person":
            yield from _in_plain_sight(space, tracks[0])


def deception(space: Space) -> tuple[Goal, Goal] | None:
    """Return a goal that asks for a false belief, with the goal that makes it false."""
    for tracks in space.slots.values():
        goals = [(g, values) for track in tracks for g, values in track.goals if not g.never]
        for (goal, values), (truth, actual) in permutations(goals, 2):
            about = any(goal.chain[n + 1 :] == truth.chain for n in range(len(goal.chain)))
            if about and goal.value is not None and not values & actual:
                return goal, truth
    return None


def _must_be_shown(space: Space, track: Track, values: int) -> bool:
    return not values & (UNKNOWN | space.start.beliefs[track.position])


def _without_an_actor(space: Space, tracks: list[Track]) -> Iterator[ImpossibleError]:
    """Whoever last handles an object knows the truth, so not everyone can be kept from it."""
    reality = tracks[0]
    if reality.slot.kind == "person" or not _must_be_shown(space, reality, reality.wanted):
        return
    kept_from_it = {
        track.chain: goal
        for track in tracks
        for goal, values in track.goals
        if len(track.chain) == 1
        and not reality.wanted & (~values if goal.never else values)
        and (goal.never or not values & UNKNOWN)
    }
    if len(kept_from_it) == len(space.task.people):
        goals = [*(goal for goal, _ in reality.goals), *kept_from_it.values()]
        yield impossible(goals, "someone has to handle it last, and will know the truth")


def _in_plain_sight(space: Space, position: Track) -> Iterator[ImpossibleError]:
    """Someone who ends up in a room is right about what is to be seen there."""
    room = position.wanted.bit_length() - 1
    if position.wanted <= UNKNOWN or not _must_be_shown(space, position, position.wanted):
        return
    person, in_sight = space.task.people[position.slot.subject], space.in_sight[room]
    for track in space.tracks:
        reality = space.slots[track.slot][0]
        if track.chain != (person,) or track.slot.kind == "state" or track.wanted & reality.wanted:
            continue
        missing = space.notices_absence and not track.wanted & ~in_sight
        if missing or not reality.wanted & ~in_sight:
            goals = (goal for each in (position, track, reality) for goal, _ in each.goals)
            yield impossible(goals, f"{person} would see otherwise")
