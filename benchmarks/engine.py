"""The belief engine beside the eager one: recording, scaling and deep lookups."""

import gc
import random
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks import timing
from tests.support.eager import Eager
from tomplugin import Tracker
from tomplugin.beliefs.actions import Action, Change, Enter, Leave, Say
from tomplugin.beliefs.facts import Fact

PEOPLE = [f"Person{number}" for number in range(20)]
ROOMS = ["hall", "lab"]
THINGS = [f"thing{number}" for number in range(10)]


def story(length: int) -> list[Action]:
    """Return a seeded mix: half moving things, three tenths coming and going, a fifth speech."""
    rng = random.Random(0)
    where: dict[str, str | None] = dict.fromkeys(PEOPLE, ROOMS[0])
    actions: list[Action] = [Enter(people=tuple(PEOPLE), place=ROOMS[0])]
    while len(actions) < length:
        person, thing, roll = rng.choice(PEOPLE), rng.choice(THINGS), rng.random()
        box = f"{where[person]} box{rng.randrange(3)}"
        if where[person] is None:
            where[person] = rng.choice(ROOMS)
            actions.append(Enter(people=(person,), place=where[person]))
        elif roll < 0.18:
            where[person] = None
            actions.append(Leave(people=(person,)))
        elif roll < 0.76:
            actions.append(Change(subject=thing, attribute="location", value=box, by=person))
        else:
            actions.append(Say(speaker=person, facts=(Fact(thing, "location", box),)))
    return actions


def recorded(actions: list[Action]) -> Tracker:
    tracker = Tracker()
    tracker.record(actions)
    return tracker


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the least processor time of several runs."""
    times = []
    for _ in range(repeats):
        gc.collect()
        times.append(timing.seconds(work))
    return min(times)


def memory(actions: list[Action]) -> int:
    tracemalloc.start()
    recorded(actions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def look_up(tracker: Tracker, order: int) -> None:
    rng = random.Random(order)
    for _ in range(300):
        chain = rng.sample(PEOPLE, order)
        for thing in THINGS:
            tracker.view(*chain).get(thing, "location")


def main() -> None:
    short, small, large = story(2_000), story(10_000), story(100_000)
    ours = seconds(partial(recorded, short)) / len(short) * 1e6
    eager = seconds(lambda: Eager(PEOPLE, depth=2).record(short), 1) / len(short) * 1e6
    print(
        f"recording, 20 people: {ours:.1f} us an action; eager {eager:.0f} us; {eager / ours:.0f}x"
    )
    pairs = [[seconds(partial(recorded, one), 1) for one in (large, small)] for _ in range(5)]
    slower = median(longer / shorter for longer, shorter in pairs)
    larger = memory(large) / memory(small)
    print(f"ten times the actions: {slower:.1f}x the time, {larger:.1f}x the memory")
    tracker = recorded(small)
    first, fifth = (seconds(partial(look_up, tracker, order)) / 3000 * 1e6 for order in (1, 5))
    print(f"lookup: first order {first:.1f} us, fifth order {fifth:.1f} us; {fifth / first:.1f}x")


if __name__ == "__main__":
    main()
