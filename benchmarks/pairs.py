"""Compares all that Cleo's agent is handed in the paired histories of `histories.py`.

    python -m benchmarks.pairs [PAIRS [FIRST_SEED]] [--cpu-minutes M]

That is its prompts, its tools' view and what recall may choose from. A seed settles its pair and
how it is run, so a long run can be split into ranges. One pair in 50 goes through a real graph,
with two agents in parallel, wrapped nodes, trimming and forks. The others go straight to the
gate's node. One in 20 is worded as in a real chat, and is read by the default reader with its
trained encoder. The others are read by the grammar, which is quicker.
"""

import argparse
import logging
import sys
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from benchmarks.histories import OTHERS, Step, make_pair
from tomplugin import View, agents
from tomplugin.agents import BeliefNode, BeliefState, Turn, gated
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.percepts import Percept
from tomplugin.reading.keyfree import KeyFreeReader
from tomplugin.reading.learned import encoder
from tomplugin.reading.shared import Shared
from tomplugin.reading.story.live import spoken, things_in

_STEPS = (1, 2, 1, 2, 1, 3, 1)
_IN_GRAPH, _MESSY = 50, 20


class _Grammar(KeyFreeReader):
    """The default reader without its encoder."""

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        shared = Shared.of(context, speaker)
        return tuple(spoken(text, things_in(speaker, shared.people, shared.facts()[::-1])))


class Watched:
    """Cleo's gate, alone or in a graph, which keeps everything that is handed to her agent."""

    def __init__(
        self,
        *,
        shared: bool,
        trained: bool = False,
        in_graph: bool = True,
        saved: bool = False,
        with_node: bool = True,
    ) -> None:
        self._given: list[str] = []
        self._saved, self._threads, self._graph = saved, 0, None
        # In a graph only another node, which is wrapped, says that Cleo is not there at first.
        self._gate = gated(
            self._cleo,
            "Cleo",
            shared=shared,
            recall=self._recall,
            participants=None if in_graph else OTHERS,
            reader=None if trained else _Grammar(),
        )
        if in_graph:
            ben = gated(lambda prompt: "Psst.", "Ben", to=["Ana"], participants=OTHERS)
            wrapped = ben.with_fallbacks([BeliefNode()]) if shared else ben.with_retry()
            builder = StateGraph[Any](MessagesState if saved and shared else BeliefState)
            builder.add_node("cleo", self._gate).add_node("ben", wrapped)
            if with_node:
                builder.add_node("beliefs", BeliefNode()).add_edge(START, "beliefs")
            for agent in ("ben", "cleo"):
                builder.add_edge("beliefs" if with_node else START, agent)
            self._graph = builder.compile(InMemorySaver() if saved else None)

    def run(self, steps: Sequence[Step], side: int) -> list[str]:
        """Return what Cleo's agent was handed in one history of a pair."""
        self._given, self._threads = [], self._threads + 1
        start: RunnableConfig = {"configurable": {"thread_id": str(self._threads)}}
        points: list[Any] = [start if self._saved else {"messages": [], "belief_log": []}]
        for step in steps:
            point, messages = points[step.parent], step.messages[side]
            if self._graph is None:
                update = self._gate.invoke({**point, "messages": messages}, {"tags": []}) or {}
                points.append({"belief_log": point["belief_log"] + update.get("belief_log", [])})
            elif self._saved:
                self._graph.invoke({"messages": messages}, point)
                points.append(self._graph.get_state(start).config)
            else:
                state = {**point, "messages": [*point["messages"], *messages]}
                points.append(self._graph.invoke(state))
        return self._given

    def _cleo(self, prompt: list[BaseMessage]) -> str:
        turn = agents.current_turn()
        view = turn.view
        minds = [view.of(person).beliefs() for person in view.people()]
        given = repr(([vars(m) for m in prompt], turn.hearers, view.people(), minds))
        self._given.append(given)
        return f"Noted {blake2b(given.encode(), digest_size=1).digest()[0] % 2}."

    def _recall(self, turn: Turn, percepts: Sequence[Percept]) -> Sequence[Percept]:
        self._given.append(repr(percepts))
        return [*percepts[:-6:2], *percepts[-6:]]


def compared(seed: int) -> tuple[list[str], list[str]]:
    """Return what Cleo's agent is handed in each history of a seed's pair."""
    in_graph, messy = seed // 2 % _IN_GRAPH == 0, seed // 2 % _MESSY == 1
    watched = _watched(seed % 2 == 1, messy, in_graph, in_graph and seed % 3 == 0)
    steps = make_pair(seed, _STEPS[seed % len(_STEPS)], messy=messy)
    return watched.run(steps, 0), watched.run(steps, 1)


@cache
def _watched(shared: bool, trained: bool, in_graph: bool, with_node: bool) -> Watched:
    return Watched(shared=shared, trained=trained, in_graph=in_graph, with_node=with_node)


def main() -> None:
    """Print how many pairs differ, and fail if any does."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=int, nargs="?", default=100_000)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--cpu-minutes", type=float, default=float("inf"), help="stop after this")
    asked = parser.parse_args()
    logging.getLogger("tomplugin").setLevel(logging.ERROR)
    # The same tokens always get the same scores, and these histories repeat themselves.
    encoder._score = lru_cache(4096)(encoder._score)
    differing, prompts, done = [], 0, 0
    while done < asked.pairs and time.process_time() < 60 * asked.cpu_minutes:
        first, second = compared(seed := asked.first_seed + done)
        prompts, done = prompts + len(first) // 2, done + 1
        if first != second:
            differing.append(seed)
        if done % 500 == 0:
            print(f"{done:,} pairs, {prompts:,} prompts, differing: {differing}", file=sys.stderr)
    print(f"{len(differing)} of {done:,} pairs differ, over {prompts:,} paired prompts.")
    print(f"{time.process_time():.0f} s of CPU. The next seed is {asked.first_seed + done}.")
    if differing:
        sys.exit(f"The first seeds: {differing[:10]}")


if __name__ == "__main__":
    main()
