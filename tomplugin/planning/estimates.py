"""Heuristics: how many steps a state is from meeting the goals.

Both rest on one fact. An event that a group perceives together is also perceived by each part of
that group, so the beliefs of larger groups must be settled before the differing beliefs of their
parts, and someone has to go away in between.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tomplugin.planning.space import ANYTHING, UNKNOWN, Slot, Space, State, Track, gathered


class _Stage(NamedTuple):
    """A value that some people have to be shown, while the `guarded` groups do not all look."""

    group: int
    people: tuple[int, ...]
    wanted: int
    value: int
    guarded: tuple[int, ...]


class Estimates:
    """The heuristics for some of a space's tracks. Each is 0 exactly when their goals are met."""

    def __init__(self, space: Space, tracks: Iterable[Track]) -> None:
        self._space = space
        self._slots: dict[Slot, list[Track]] = {}
        for track in sorted(tracks, key=lambda track: -track.witnesses.bit_count()):
            if track.wanted != ANYTHING:
                self._slots.setdefault(track.slot, []).append(track)
        self._known: dict[tuple[int, ...], list[tuple[Slot, list[_Stage]]]] = {}

    def likely(self, state: State) -> int:
        """Return the length of a rough plan that ignores what people see in passing."""
        return sum(self._rehearse(state, slot, stages) for slot, stages in self._left(state))

    def at_least(self, state: State) -> int:
        """Return a number of steps that no plan can beat."""
        return max((self._bound(state, *left) for left in self._left(state)), default=0)

    def _left(self, state: State) -> list[tuple[Slot, list[_Stage]]]:
        left = self._known.get(state.beliefs)
        if left is None:
            staged = ((slot, self._stages(state.beliefs, slot)) for slot in self._slots)
            left = self._known[state.beliefs] = [pair for pair in staged if pair[1]]
        return left

    def _stages(self, beliefs: tuple[int, ...], slot: Slot) -> list[_Stage]:
        """Return what is still to be shown, largest group first, with what that will undo."""
        stages: list[_Stage] = []
        tracks = self._slots[slot]
        for track in tracks:
            group, wanted = track.witnesses, track.wanted
            over = [s for s in stages if not group & ~s.group and not s.wanted & UNKNOWN]
            if not beliefs[track.position] & ~wanted and all(s.wanted & wanted for s in over):
                continue
            if over and not over[-1].wanted & ~wanted:
                continue
            guarded = [t.witnesses for t in tracks if not t.wanted & wanted] + [
                t.witnesses for t in self._space.slots[slot] if t.banned & wanted
            ]
            stages.append(
                _Stage(
                    group,
                    tuple(p for p in range(group.bit_length()) if group >> p & 1),
                    wanted,
                    (wanted & -wanted).bit_length() - 1,
                    tuple(
                        other
                        for other in guarded
                        if other & ~group and other.bit_count() >= group.bit_count()
                    ),
                )
            )
        return stages

    def _rehearse(self, state: State, slot: Slot, stages: list[_Stage]) -> int:
        room_of, people = self._space.room_of, list(state.people)
        walks = slot.kind == "person"
        place = (state.people if walks else state.things)[slot.subject]
        steps = 0
        for stage in stages:
            source = room_of[place]
            if slot.kind == "state" or stage.value < 1:
                target = source or max((people[p] for p in stage.people), default=0) or 1
                goal = place or target
            else:
                goal, target = stage.value, room_of[stage.value]
            moving = bool(source) and source != target
            if walks:
                steps += 2 if source else 1
                people[slot.subject] = target
            else:
                contained = place != source
                steps += 1 + (contained and (moving or goal == place)) + (moving and goal != target)
            if moving:
                steps += _send_away(people, stage, source)
            if moving and not walks:
                steps += _fetch(people, stage, source)
                watching = [p for p in stage.people if people[p] == source]
                if goal == target and len(watching) == len(stage.people) > 1:
                    people[watching[0]], place = target, goal
                    continue
                people[watching[0] if watching else people.index(source)] = target
            for person in stage.people:
                steps += _bring(people, person, target)
            steps += _send_away(people, stage, target) + _fetch(people, stage, target)
            place = goal
        return steps

    def _bound(self, state: State, slot: Slot, stages: list[_Stage]) -> int:
        """Add the longest run of stages that must follow each other to the entries they need."""
        stages = [stage for stage in stages if not stage.wanted & UNKNOWN]
        place = (state.people if slot.kind == "person" else state.things)[slot.subject]
        room = self._space.room_of[place]
        watching = gathered(state.people, room) if room else 0
        runs: list[int] = []
        needed = 0
        for stage in stages:
            run = self._distance(slot, place, stage, again=False)
            if self._needs_handling(slot, stage):
                run += any(
                    not track.witnesses & ~watching
                    and track.witnesses & ~stage.group
                    and not track.wanted & (stage.wanted | UNKNOWN)
                    and not state.beliefs[track.position] & ~track.wanted
                    and self._needs_handling(slot, track)
                    for track in self._slots[slot]
                )
            for before, so_far in zip(stages, runs, strict=False):
                if not stage.group & ~before.group and not stage.wanted & before.wanted:
                    parting = self._needs_handling(slot, before) and stage.group != before.group
                    gap = self._distance(slot, before.value, stage, again=True) + parting
                    run = max(run, so_far + gap)
            runs.append(run)
            needed |= stage.group
        entries = (needed & gathered(state.people, 0)).bit_count()
        if stages and not entries and slot.kind != "person" and not any(state.people):
            entries = 1
        return max(1, max(runs, default=0) + entries)

    def _needs_handling(self, slot: Slot, goal: _Stage | Track) -> bool:
        """Return whether only watching the object being handled can give this belief."""
        return slot.kind == "state" or not goal.wanted & self._space.visible

    def _distance(self, slot: Slot, place: int, stage: _Stage, *, again: bool) -> int:
        """Return the fewest steps on the subject itself that take it from `place` to a stage."""
        if slot.kind == "state":
            return 1
        room_of = self._space.room_of
        if slot.kind == "person" or not place:
            return int(again or place != stage.value)
        if room_of[place] == room_of[stage.value]:
            return int(again or not stage.wanted >> place & 1 or self._needs_handling(slot, stage))
        return 1 + (place != room_of[place]) + (stage.value != room_of[stage.value])


def _bring(people: list[int], person: int, room: int) -> int:
    was, people[person] = people[person], room
    return 0 if was == room else 2 if was else 1


def _fetch(people: list[int], stage: _Stage, room: int) -> int:
    """See that someone is in `room` to act, and return the steps that it takes."""
    if room in people:
        return 0
    free = stage.people or [p for p in range(len(people)) if 1 << p not in stage.guarded]
    return _bring(people, min(free, key=people.__getitem__, default=0), room)


def _send_away(people: list[int], stage: _Stage, room: int) -> int:
    """Break up each guarded group that is whole in `room`, and return the steps that it takes."""
    steps = 0
    for group in stage.guarded:
        if not group & ~gathered(people, room):
            people[(group & ~stage.group).bit_length() - 1] = 0
            steps += 1
    return steps
