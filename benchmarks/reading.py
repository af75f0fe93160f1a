"""Measures the speed of the key-free story reader, and how it grows with the text.

    python -m benchmarks.reading

Times are processor times, each the best of three unless it takes seconds.
The exit status is 1 if a target is missed.
"""

import random
import sys
from collections.abc import Callable
from functools import partial

from benchmarks import timing
from tomplugin import Tracker
from tomplugin.beliefs.world import World
from tomplugin.reading.story import claims, read_story
from training.stories import corpus

PEOPLE = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay")
SENTENCES = (
    "{person} entered the {room}.",
    "{person} left the {room}.",
    "The {thing} is in the {container}.",
    "{person} moved the {thing} to the {container}.",
    "{person} told {other} that the {thing} is in the {container}.",
    "{person} likes the {thing}.",
)
SLOWEST_RATE = 2_000
SLOWEST_PROSE = 50
STEEPEST_GROWTH = 13


def story(length: int) -> str:
    chance = random.Random(length)
    lines = []
    for _ in range(length):
        person, other = chance.sample(PEOPLE, 2)
        words = {
            "room": chance.choice(("hall", "kitchen", "garden")),
            "thing": chance.choice(("key", "pear", "ring", "map")),
            "container": chance.choice(("box", "drawer", "blue basket")),
        }
        lines.append(chance.choice(SENTENCES).format(person=person, other=other, **words))
    return " ".join(lines)


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        times.append(timing.seconds(work))
        if times[-1] > 2:
            break
    return min(times)


def read(text: str) -> None:
    read_story(text, World().view())


def track(text: str) -> None:
    Tracker().read(text)


def prose_rate() -> float:
    """Return the rate on sentences that are all different, since tags are cached."""
    first, *lines = [sentence.text for sentence in corpus.written()][::5]
    track(first)
    texts = [" ".join(lines[start : start + 20]) for start in range(0, len(lines), 20)]
    return len(lines) / timing.seconds(lambda: [Tracker().read(text) for text in texts])


def claim_time(messages: int, text: str) -> float:
    tracker = Tracker(participants=list(PEOPLE))
    for number in range(messages):
        tracker.say(PEOPLE[number % 2], f"The code is {number}.")
    view = tracker.view("Ana")
    return seconds(lambda: [claims("Ana", text, view) for _ in range(200)]) / 200


def main() -> int:
    met = True
    unbroken = "Ana put the key in the box and Ben saw it, "
    texts = (
        ("plain sentences", story(1_000), story(10_000)),
        ("one line with no full stop, to 1 MB", unbroken * 2_400, unbroken * 24_000),
    )
    for name, short, long in texts:
        small, large = seconds(partial(read, short)), seconds(partial(read, long))
        met &= large / small <= STEEPEST_GROWTH
        print(f"{name}: ten times the text costs {large / small:.1f} times as much")
    for name, work in (("read", read), ("read and recorded", track)):
        rate = 5_000 / seconds(partial(work, story(5_000)))
        met &= rate >= SLOWEST_RATE
        print(f"plain sentences a second, {name}: {rate:,.0f}")
    met &= (rate := prose_rate()) >= SLOWEST_PROSE
    print(f"sentences of prose a second, read and recorded: {rate:,.0f}")
    for text in ("Thanks, sounds good!", "I moved the review to Thursday."):
        early, late = (1e6 * claim_time(count, text) for count in (50, 5_000))
        print(f"claims of {text!r}: {early:.0f} µs after 50 messages, {late:.0f} after 5,000")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
