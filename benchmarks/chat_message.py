"""What the key-free reader costs on conversation: loading, a live message, ten times the text.

Run with `python -m benchmarks.chat_message`. Times are processor time.
"""

import json
import resource
import statistics
import sys
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from benchmarks.timing import seconds
from tomplugin.evaluation.chat_facts import load
from tomplugin.tracker import Tracker

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
CHATS = load(Path(__file__).parent.parent / "training/data/written/mixed.txt")
TEXTS = [message.text for chat in CHATS for message in chat.messages]


def messages(count: int) -> list[tuple[str, str]]:
    return list(islice(zip(cycle(PEOPLE), cycle(TEXTS)), count))


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def transcript(turns: int) -> str:
    return "\n".join(f"{speaker}: {text}" for speaker, text in messages(turns))


def line(size: int) -> str:
    words = " ".join(TEXTS)
    return (words * (size // len(words) + 1))[:size]


DOCUMENTS: list[tuple[str, int, Callable[[int], str]]] = [
    ("turns of a transcript", 80, transcript),
    ("characters in one turn", 1_000, lambda size: f"Ana: {line(size)}\nBen: Quite."),
    ("characters in one JSON message", 100_000, lambda size: json.dumps([["Ana", line(size)]])),
]


def check(what: str, figure: float, most: float) -> bool:
    print(f"{what}: {figure:.2f} (target: at most {most})")
    return figure <= most


def main() -> int:
    tracker = Tracker(participants=PEOPLE)
    tracker.say("Ana", "The code is 4412.")
    before = megabytes()
    met = check("seconds to load", seconds(tracker.say, "Ben", "ok, launch is fri then"), 1)
    times = [seconds(tracker.say, *message) for message in messages(400)]
    met &= check("a live message, median ms", 1000 * statistics.median(times[100:]), 20)
    met &= check("MB more memory", megabytes() - before, 150)
    for unit, size, document in DOCUMENTS:
        small, large = (seconds(Tracker().read, document(each)) for each in (size, 10 * size))
        met &= check(f"{10 * size:,} {unit} against {size:,}", large / small, 13)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
