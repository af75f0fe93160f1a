"""The planner's speed on the suite, and its ratio to breadth-first search on the same states.

python -m benchmarks.planning [--states N]
"""

import argparse
import statistics
import sys
import time
from collections import defaultdict

from tomplugin.evaluation.planning.suite import layered_task, suite
from tomplugin.planning import Plan, Scene, Task, plan
from tomplugin.planning.search import Budget, best_first
from tomplugin.planning.space import Space, State

MEDIAN_SECONDS = 0.05
SUITE_SECONDS = 120
_SAMPLED_EVERY = 10


def timed(task: Task) -> tuple[Plan, float]:
    """Return a task's plan, and the processor time that finding and replaying it took."""
    began = time.process_time()
    found = plan(task, allow_false_beliefs=True)
    return found, time.process_time() - began


def breadth_first(task: Task, states: int) -> tuple[int | None, float]:
    """Return the fewest steps, if a search with no heuristic finds them, and its time."""
    began = time.process_time()
    space = Space(Scene(task), task.goals)

    def unmet(state: State) -> int:
        return any(state.beliefs[track.position] & ~track.wanted for track in space.tracks)

    things = sorted(space.props | space.spares)
    moves = best_first(space, space.start, things, unmet, Budget(states)).moves
    return None if moves is None else len(moves), time.process_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=int, default=100_000, help="breadth-first search's budget")
    states = parser.parse_args().states

    items = suite()
    results = [timed(item.task) for item in items]
    seconds = [taken for _, taken in results]
    median, total = statistics.median(seconds), sum(seconds)
    print(f"suite: {len(results)} solved, {sum(found.robust for found, _ in results)} robust")
    print(f"  median {median * 1000:.1f} ms, worst {max(seconds) * 1000:.0f} ms, all {total:.1f} s")

    layered = [timed(layered_task(seed)) for seed in range(20)]
    steps = statistics.median(len(found.steps) for found, _ in layered)
    middle = statistics.median(taken for _, taken in layered)
    print(f"twelve goals: {len(layered)} solved, median {middle * 1000:.0f} ms and {steps} steps")

    tried: dict[int, int] = defaultdict(int)
    finished: dict[int, list[tuple[float, float, int]]] = defaultdict(list)
    for item, (found, taken) in list(zip(items, results, strict=True))[::_SAMPLED_EVERY]:
        fewest, baseline = breadth_first(item.task, states)
        tried[len(item.bases)] += 1
        if fewest is not None:
            finished[len(item.bases)].append((baseline, taken, len(found.steps) - fewest))
    for size, count in tried.items():
        line = f"goal size {size}: breadth-first search finished {len(finished[size])} of {count}"
        if finished[size]:
            slow, fast, extra = map(sum, zip(*finished[size], strict=True))
            line += (
                f", in {slow / fast:.1f} times the planner's time and {extra} fewer steps in all"
            )
        print(line)
    return int(median >= MEDIAN_SECONDS or total >= SUITE_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
