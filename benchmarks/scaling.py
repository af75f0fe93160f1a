"""How time and memory grow: a conversation of 10,000 turns against 1,000, and a line of 1 MB.

    python -m benchmarks.scaling [turns|memory|line]

Time is processor time with an instant model. A turn is one message and one reply, and one turn in
five has a whisper too. Later turns are sampled at each length, not all taken one by one.
The reader, whose cost for a message does not grow, runs only on the long lines.
"""

import gc
import sqlite3
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from random import Random
from statistics import median
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Overwrite

from benchmarks.gate import PEOPLE, message
from benchmarks.threads import InstantReader
from benchmarks.timing import seconds
from tomplugin import BeliefState, Tracker, gated, narrate, say
from tomplugin.agents import forget

SHORT, LONG = 1_000, 10_000
_REPLY = "Noted, thank you."
_READER = InstantReader()
_SAMPLES = 5
_STORES = ("no checkpointer", "SqliteSaver", "SqliteSaver, messages trimmed")
_WINDOW = 100
_LINES = {
    "sentences": "Ana moved the key to the drawer. Ben said that the review is at 3 pm. ",
    "clauses": "Ana moved the key to the drawer and Ben thinks that the review is at 3 pm, ",
    "words": "lorem ipsum dolor ",
    "one word": "a",
}


def _graph(*, gate: bool, saver: Any = None, reads: bool = False) -> Any:
    def ungated(state: BeliefState) -> dict[str, Any]:
        return {"messages": [AIMessage(_REPLY)]}

    options: dict[str, Any] = {"participants": PEOPLE} | ({} if reads else {"reader": _READER})
    node: Any = gated(lambda prompt: _REPLY, "Cleo", **options) if gate else ungated
    return StateGraph(BeliefState).add_node("cleo", node).add_edge(START, "cleo").compile(saver)


def _history(turns: int) -> Iterator[BaseMessage]:
    random = Random(0)
    for turn in range(turns):
        if turn % 5 == 0:
            yield say("Ana", message(random).text, to="Ben")
        yield message(random, for_all=True)
        yield AIMessage(_REPLY, name="Cleo", id=f"{random.getrandbits(128):x}")


def _one_more(state: dict[str, Any], store: str, *, gate: bool) -> tuple[float, float]:
    """Return the seconds for a turn in a worker that is new to the thread, and for later ones."""
    random, config = Random(1), {"configurable": {"thread_id": "1"}}
    if "trimmed" in store:
        state = {**state, "messages": state["messages"][-_WINDOW:]}
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        graph = _graph(gate=gate, saver=SqliteSaver(database) if "Sqlite" in store else None)

        def turn() -> None:
            nonlocal state
            new = [message(random, for_all=True)]
            whole = {**state, "messages": state["messages"] + new}
            state = graph.invoke({"messages": new} if graph.checkpointer else whole, config)

        if graph.checkpointer:  # A thread that grows has such a snapshot every 1,000 writes.
            snapshot = {key: Overwrite(value) for key, value in state.items()}
            graph.update_state(config, snapshot, as_node="cleo")
        forget()
        gc.collect()
        return seconds(turn), median(seconds(turn) for _ in range(_SAMPLES))


def report_turns() -> None:
    """Print the cost of reading a whole conversation, and of one more turn of it."""
    graph = _graph(gate=True)
    graph.invoke({"messages": list(_history(5))})
    costs: dict[str, list[float]] = defaultdict(list)
    for turns in (SHORT, LONG):
        history = list(_history(turns))
        start = time.process_time()
        state = graph.invoke({"messages": history})
        costs["reading every turn, in one call"].append(time.process_time() - start)
        for store in _STORES:
            cold, warm = _one_more(state, store, gate=True)
            _, alone = _one_more({"messages": state["messages"]}, store, gate=False)
            costs[f"{store}: one more turn"].append(warm)
            costs[f"{store}: the same with no gate"].append(alone)
            costs[f"{store}: a new worker's first"].append(cold)
    print(f"{'':56}{SHORT:10,}{LONG:12,} turns")
    for name, (short, long) in costs.items():
        print(f"{name:56}{short * 1e3:10.1f}{long * 1e3:12.1f} ms {long / short:6.1f} times")


def _megabytes(work: Callable[[], object]) -> tuple[float, float]:
    """Return what Python has allocated while the result is held, and the peak."""
    forget()
    gc.collect()
    tracemalloc.start()
    result = work()
    gc.collect()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return held / 1e6, peak / 1e6


def report_memory() -> None:
    """Print the memory that a conversation takes: its state, and all that is kept folded."""

    def converse(turns: int, gate: bool) -> object:
        return _graph(gate=gate).invoke({"messages": list(_history(turns))})

    converse(5, True)
    held = {}
    for turns in (SHORT, LONG):
        held[turns], peak = _megabytes(partial(converse, turns, True))
        alone, _ = _megabytes(partial(converse, turns, False))
        print(
            f"{turns:,} turns: {held[turns]:.1f} MB held, {peak:.1f} MB at the peak "
            f"(LangGraph alone {alone:.1f} MB)"
        )
    print(f"  times as much: {held[LONG] / held[SHORT]:.1f}")


def report_line() -> None:
    """Print the cost of one line of 1 MB against one of 100 kB, of several shapes."""
    graph = _graph(gate=True, reads=True)
    ways: dict[str, Callable[[str], object]] = {
        "say": lambda text: graph.invoke({"messages": [say("Ana", text)]}),
        "narrate": lambda text: graph.invoke({"messages": [narrate(text)]}),
        "Tracker.read": lambda text: Tracker().read(text),
    }
    for way, take in ways.items():
        take(_LINES["sentences"])
        for shape, piece in _LINES.items():
            lines = [(piece * (size // len(piece) + 1))[:size] for size in (100_000, 1_000_000)]
            short, long = (seconds(partial(take, line)) for line in lines)
            print(f"{way}, {shape}: 1 MB in {long:.2f} s, {long / short:.1f} times 100 kB")
    peaks = [_megabytes(partial(ways["say"], _LINES["words"] * n))[1] for n in (5_556, 55_556)]
    print(f"say, words: 1 MB peaks at {peaks[1]:.1f} MB, {peaks[1] / peaks[0]:.1f} times 100 kB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["turns", "memory", "line"]:
        {"turns": report_turns, "memory": report_memory, "line": report_line}[part]()
