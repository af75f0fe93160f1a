"""What the gate costs: the time of a turn, and the size of a thread in SQLite.

    python -m benchmarks.gate [time|size]

Time is processor time with an instant model, against the same graph with no gate.
"""

import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import BaseMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from tomplugin import BeliefNode, BeliefState, gated, say

PEOPLE = ["Ana", "Ben", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hana", "Ivo", "Jo"]
_MESSAGES = 1_000
_TURNS = 25
_FILLER = "We went over the figures again and there is still plenty left to settle before then. "


def message(random: Random, *, for_all: bool = False) -> BaseMessage:
    """Return about 200 bytes from someone, which is a whisper one time in five."""
    speaker, hearer = random.sample([one for one in PEOPLE if one != "Cleo"], 2)
    topic = random.choice(["review", "launch", "party", "audit", "demo"])
    text = f"The {topic} is at {random.randint(1, 9)} pm. {_FILLER * 2}"
    return say(speaker, text, to=None if for_all or random.random() < 0.8 else hearer)


def build(state: Any, gate: bool, saver: Any = None, *, node: bool = False) -> Any:
    """Return a graph in which one model answers, with or without the gate."""
    model = FakeListChatModel(responses=["Noted, thank you."])

    def ungated(state: Any) -> dict[str, Any]:
        return {"messages": [model.invoke(state["messages"])]}

    builder = StateGraph(state)
    builder.add_node("cleo", gated(model, "Cleo", participants=PEOPLE) if gate else ungated)
    if node:
        builder.add_node("beliefs", BeliefNode() if gate else lambda state: None)
        builder.add_edge("beliefs", "cleo")
    return builder.add_edge(START, "beliefs" if node else "cleo").compile(saver)


def _turns(graph: Any) -> Callable[[], float]:
    """Fill a conversation round by round, and return what takes one more turn and times it."""
    random, config = Random(0), {"configurable": {"thread_id": str(id(graph))}}
    state: dict[str, Any] = {"messages": []}

    def turn(others: int = 0) -> float:
        nonlocal state
        new = [*(message(random) for _ in range(others)), message(random, for_all=True)]
        given = {**state, "messages": state["messages"] + new}
        start = time.process_time()
        state = graph.invoke({"messages": new} if graph.checkpointer else given, config)
        return time.process_time() - start

    while len(state["messages"]) < _MESSAGES:
        turn(len(PEOPLE) - 2)
    return turn


def report_time() -> None:
    """Print the median turn, gated and not, taken alternately."""
    print(f"A turn at {_MESSAGES:,} messages and {len(PEOPLE)} participants (target: 1.5 times)")
    for state in (BeliefState, MessagesState):
        for kind in ("no checkpointer", "InMemorySaver", "SqliteSaver"):
            with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
                savers = {"InMemorySaver": InMemorySaver(), "SqliteSaver": SqliteSaver(database)}
                graphs = [build(state, gate, savers.get(kind)) for gate in (False, True)]
                turns = [_turns(graph) for graph in graphs]
                times = [[turn() for turn in turns] for _ in range(_TURNS)]
            plain, gate = (median(column) for column in zip(*times, strict=True))
            print(
                f"  {state.__name__:13} {kind:15} {plain * 1e3:6.1f} ms ungated, "
                f"{gate * 1e3:6.1f} ms gated: {gate / plain:.2f} times"
            )


def report_size() -> None:
    """Print the size of a SQLite file after 100 turns and after 1,000."""
    random, sizes = Random(0), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "thread.sqlite"
        with closing(sqlite3.connect(path, check_same_thread=False)) as database:
            graph = build(BeliefState, True, SqliteSaver(database), node=True)
            for turn in range(1, 1_001):
                given = {"messages": [message(random, for_all=True)]}
                graph.invoke(given, {"configurable": {"thread_id": "1"}})
                if turn in (100, 1_000):
                    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                    sizes[turn] = path.stat().st_size / 1e6
    print(
        f"SqliteSaver and BeliefState: {sizes[100]:.2f} MB at 100 turns, {sizes[1_000]:.1f} MB at "
        f"1,000 (target: 25 MB), {sizes[1_000] / sizes[100]:.1f} times (target: 15)"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["time", "size"]:
        {"time": report_time, "size": report_size}[part]()
