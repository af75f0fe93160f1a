"""What the key-free reader costs on conversation: a live message, a long chat, a huge line.

Run with `python -m benchmarks.chat_message`. Times are processor time.
"""

import json
import random
import statistics
import sys
from collections.abc import Callable

from benchmarks.timing import seconds
from tomplugin.tracker import Tracker

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
REMARKS = [
    "The key is in the top drawer, next to the stapler.",
    "I moved it to the safe this morning. Don't tell anyone.",
    "Has anyone heard from the supplier? They promised us a quote by Tuesday, and I would like to "
    "compare it with last year's before we sign anything.",
    "The launch is on Friday and the code is 4412.",
    "ok sounds good",
    "That's a fair point, but I think we should wait until the numbers are in.",
    "Sorry, I have to take this call, back in five.",
    "I'm back, what did I miss?",
]


def messages(count: int) -> list[tuple[str, str]]:
    rng = random.Random(0)
    return [(rng.choice(PEOPLE), rng.choice(REMARKS)) for _ in range(count)]


def live_median() -> float:
    tracker = Tracker(participants=PEOPLE)
    times = [seconds(tracker.say, *message, infer_presence=True) for message in messages(1_100)]
    return statistics.median(times[100:])


def transcript(turns: int) -> str:
    return "\n".join(f"{speaker}: {text}" for speaker, text in messages(turns))


def line(size: int) -> str:
    words = " ".join(REMARKS)
    return (words * (size // len(words) + 1))[:size]


DOCUMENTS: dict[str, tuple[int, Callable[[int], str]]] = {
    "turns of a transcript": (1_000, transcript),
    "characters in one turn": (100_000, lambda size: f"Ana: {line(size)}\nBen: Quite."),
    "characters in one JSON message": (100_000, lambda size: json.dumps([["Ana", line(size)]])),
}


def main() -> int:
    median = live_median()
    print(f"a live message, median: {median * 1000:.2f} ms (target: at most 20)")
    met = median <= 0.020
    for unit, (size, document) in DOCUMENTS.items():
        small = statistics.median(seconds(Tracker().read, document(size)) for _ in range(3))
        large = seconds(Tracker().read, document(10 * size))
        print(
            f"{size:,} {unit}: {small:.2f} s; {10 * size:,}: {large:.2f} s; "
            f"{large / small:.1f} times (target: at most 13)"
        )
        met &= large <= 13 * small
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
