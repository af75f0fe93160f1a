"""What a turn costs on a tracker that holds a whole workspace.

    python -m benchmarks.threads [MESSAGES]

Runs on SQLite, and on the Postgres in TOMPLUGIN_TEST_POSTGRES if that is set. The model and the
reader are instant, so that neither hides the rest, and the prompt holds the last 50 lines.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median
from typing import Any
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from benchmarks.database import PEOPLE
from tomplugin import BeliefState, Tracker, gated, say
from tomplugin.agents import Recall, Turn
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.reading.reader import Reading

CHANNELS = {"general": PEOPLE, "launch": PEOPLE[:6], "ops": PEOPLE[4:], "design": PEOPLE[::3]}
_FILLER = "We went over the figures again and there is still plenty left to settle before then. "
_TURNS = 40


class InstantReader:
    """Finds nothing in a text."""

    def read(self, text: str, context: View) -> Reading:
        return Reading()

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        return ()


def last_fifty(turn: Turn, percepts: Sequence[Percept]) -> Sequence[Percept]:
    """Return the latest lines."""
    return percepts[-50:]


def message(random: Random, channel: str | None) -> dict[str, Any]:
    """Return the arguments of `say` for 200 bytes in a channel, or else for the assistant."""
    topic, hour = f"review {random.randrange(200)}", f"{random.randint(1, 9)} pm"
    audience = {"channel": channel} if channel else {"to": "Aide"}
    return {
        "speaker": random.choice(CHANNELS[channel] if channel else PEOPLE),
        "text": f"The {topic} is at {hour}. {_FILLER * 2}",
        "facts": [Fact(topic, "time", hour)],
        **audience,
    }


def workspace(size: int) -> Tracker:
    """Return a log of messages in four channels, of which one in five is a direct message."""
    tracker, random = Tracker(participants=[*PEOPLE, "Aide"]), Random(0)
    for channel, members in CHANNELS.items():
        tracker.join(channel, *members, "Aide")
    for _ in range(size):
        tracker.say(**message(random, random.choice([*CHANNELS, None])))
    return tracker


def turns(tracker: Tracker, recall: Recall, edits: bool = False) -> Iterator[tuple[float, float]]:
    """Yield the clock and processor time of each turn. They go round the channels' threads.

    Three messages are recorded directly before each. With `edits`, one of those is then edited.
    """
    gate = gated(lambda prompt: "Noted.", "Aide", shared=True, tracker=tracker, recall=recall)
    builder = StateGraph(BeliefState).add_node("aide", gate).add_edge(START, "aide")
    graph, random = builder.compile(InMemorySaver()), Random(1)
    while True:
        for channel in CHANNELS:
            ids = [tracker.say(**message(random, random.choice([*CHANNELS]))) for _ in range(3)]
            if edits:
                tracker.edit(ids[0], "Never mind.")
            stated = message(random, channel)
            given: Any = {"messages": [say(content=stated.pop("text"), **stated)]}
            start = time.perf_counter(), time.process_time()
            state = graph.invoke(given, {"configurable": {"thread_id": channel}})
            yield time.perf_counter() - start[0], time.process_time() - start[1]
            if state["messages"][-1].name != "Aide":
                raise AssertionError("The agent did not answer.")


def report(trackers: Sequence[Tracker], recall: Callable[[], Recall], edits: bool = False) -> str:
    """Return the median turn on a short log and on a long one, taken alternately."""
    taken = zip(*(turns(tracker, recall(), edits) for tracker in trackers), strict=True)
    first, *_ = (next(taken) for _ in CHANNELS)
    rows = [next(taken) for _ in range(_TURNS)]
    parts = []
    for kind, name in enumerate(("clock", "processor")):
        short, long = (median(row[size][kind] for row in rows) for size in (0, 1))
        parts.append(f"{name} {short * 1e3:.1f} and {long * 1e3:.1f} ms, {long / short:.2f} times")
    return f"{'; '.join(parts)}. The first turn on the long log: {first[1][1]:.1f} s"


def databases(logs: Sequence[Tracker]) -> Iterator[tuple[str, list[Tracker]]]:
    """Yield the name of each database, with a copy of each log in it."""
    with tempfile.TemporaryDirectory() as folder:
        homes = {"SQLite": str(Path(folder) / "team.db")}
        if url := os.environ.get("TOMPLUGIN_TEST_POSTGRES"):
            homes["Postgres"] = url
        for kind, where in homes.items():
            with ExitStack() as stack:
                trackers = []
                for log in logs:
                    tracker = Tracker.open(where, name=uuid4().hex, reader=InstantReader())
                    trackers.append(stack.enter_context(tracker))
                    stack.callback(tracker.erase, everything=True)
                    tracker.import_from(log)
                yield kind, trackers


def main() -> None:
    """Print the cost of a turn on each database."""
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    print(f"A turn at 1,000 messages and at {size:,} (target: 2 times)")
    for kind, trackers in databases([workspace(1_000), workspace(size)]):
        print(f"  {kind}: {report(trackers, lambda: last_fifty)}", flush=True)
        print(f"    after an edit: {report(trackers, lambda: last_fifty, edits=True)}", flush=True)


if __name__ == "__main__":
    main()
