"""Pairs of random histories that differ only in what one agent's participant never perceived.

    python -m benchmarks.pairs [PAIRS [FIRST_SEED]]

Each history runs through a real graph with two agents in parallel, and has whispers, blind
copies, channels, briefings, stories, edits, retractions, trimming and forks. All that Cleo's
agent is handed is compared: its prompts, its tools' view and what recall may choose from.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from random import Random
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from tomplugin import agents
from tomplugin.agents import BeliefNode, BeliefState, Turn, gated, say
from tomplugin.beliefs.percepts import Percept

OTHERS = ["Ana", "Ben", "Dan"]
_STEPS = (1, 1, 2, 1, 3)
_THINGS = ["key", "ring", "map"]
_HOLDERS = ["box", "safe", "drawer"]
_SENTENCES = [
    "The {thing} is in the {holder}.",
    "I put it in the {holder}.",
    "The code is {number}.",
    "The review is at {number} pm.",
    "Where is the {thing}?",
    "{person} has it.",
]


@dataclass
class _Situation:
    """What the maker of a pair has to know, so that both histories stay valid."""

    away: set[str] = field(default_factory=set)
    sent: list[tuple[str, str]] = field(default_factory=list)
    """The id and speaker of each message that both histories hold."""
    hidden: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))

    def copy(self) -> "_Situation":
        return _Situation(set(self.away), list(self.sent), (self.hidden[0][:], self.hidden[1][:]))


@dataclass
class Step:
    """One run of the graph: the messages of each history, and the step that it follows."""

    parent: int
    messages: tuple[list[BaseMessage], list[BaseMessage]]


def make_pair(seed: int, steps: int = 4) -> list[Step]:
    """Return the steps of two histories. Step 0 is the empty conversation."""
    random, situations, made = Random(seed), [_Situation()], []
    for number in range(steps):
        parent = number if number < 2 or random.random() < 0.75 else random.randint(1, number)
        situation = situations[parent].copy()
        step = Step(parent, ([], []))
        if parent == 0:
            _both(step, agents.join("all", "Cleo", *OTHERS), agents.join("ops", *OTHERS))
        elif random.random() < 0.1:
            _both(step, RemoveMessage(REMOVE_ALL_MESSAGES))
        for _ in range(random.randint(1, 3)):
            for side in (0, 1):
                for _ in range(random.randint(0, 2)):
                    read = situations[parent].hidden[side]
                    step.messages[side].append(_hidden(random, situation, side, read))
            _common(random, situation, step)
        situations.append(situation)
        made.append(step)
    return made


def _both(step: Step, *messages: BaseMessage) -> None:
    for side in step.messages:
        side.extend(message.model_copy() for message in messages)


def _sentence(random: Random) -> str:
    return random.choice(_SENTENCES).format(
        thing=random.choice(_THINGS),
        holder=random.choice(_HOLDERS),
        number=random.randint(1, 9),
        person=random.choice([*OTHERS, "Eve"]),
    )


def _hidden(random: Random, situation: _Situation, side: int, read: list[str]) -> BaseMessage:
    """Return a message that Cleo does not perceive. It may edit one of those `read`."""
    earlier, text = situation.hidden[side], _sentence(random)
    speaker, hearer, third = random.sample(OTHERS, 3)
    id, kind = f"hidden-{random.getrandbits(40)}", random.randrange(8)
    if kind == 0 and earlier:
        return agents.retract(random.choice(earlier))
    if kind == 1 and read:
        return HumanMessage(text, id=random.choice(read))
    earlier.append(id)
    if kind == 2:
        return say(speaker, text, channel="ops", id=id)
    if kind == 3:
        return agents.brief(hearer, text, id=id)
    if kind == 4:
        return say("Eve", text, to=hearer, id=id)
    if kind == 5 and "Cleo" in situation.away:
        return say(speaker, text, id=id)
    return say(speaker, text, to=hearer, bcc=[third] * random.randrange(2), id=id)


def _common(random: Random, situation: _Situation, step: Step) -> None:
    """Add one thing to both histories. Its blind copies to others may differ."""
    speaker, hearer, third = random.sample(OTHERS, 3)
    text, kind = _sentence(random), random.randrange(10)
    if kind == 0:
        person = random.choice([speaker, "Cleo"])
        _both(step, (agents.enter if person in situation.away else agents.leave)(person))
        situation.away ^= {person}
    elif kind == 1 and speaker not in situation.away:
        thing, holder = random.choice(_THINGS), random.choice(_HOLDERS)
        _both(step, agents.narrate(f"{speaker} moved the {thing} to the {holder}."))
    elif kind == 2 and situation.sent:
        id, author = random.choice(situation.sent)
        _both(step, agents.retract(id) if random.random() < 0.5 else say(author, text, id=id))
    else:
        audiences: list[dict[str, Any]] = [
            {},
            {},
            {"to": ["Cleo"]},
            {"to": ["Cleo", hearer]},
            {"to": [hearer], "bcc": ["Cleo"]},
            {"channel": "all"},
        ]
        audience, id = random.choice(audiences), f"common-{random.getrandbits(40)}"
        situation.sent.append((id, speaker))
        for side in step.messages:
            copies = [*audience.get("bcc", ()), *[third] * random.randrange(2)]
            stated: dict[str, Any] = {**audience, "bcc": copies}
            side.append(say(speaker, text, id=id, **stated))


class Watched:
    """A graph that keeps everything that is handed to Cleo's agent."""

    def __init__(self, *, shared: bool, saved: bool = False, with_node: bool = True) -> None:
        self._given: list[str] = []
        people = [*OTHERS, "Cleo"]
        builder = StateGraph[Any](MessagesState if saved and shared else BeliefState)
        cleo = gated(self._cleo, "Cleo", shared=shared, recall=self._recall, participants=people)
        builder.add_node("cleo", cleo)
        builder.add_node("ben", gated(lambda prompt: prompt[-1].text, "Ben", to=["Ana"]))
        if with_node:
            builder.add_node("beliefs", BeliefNode()).add_edge(START, "beliefs")
        for agent in ("ben", "cleo"):
            builder.add_edge("beliefs" if with_node else START, agent)
        self._graph = builder.compile(InMemorySaver() if saved else None)
        self._saved, self._threads = saved, 0

    def run(self, steps: Sequence[Step], side: int) -> list[str]:
        """Return what Cleo's agent was handed in one history of a pair."""
        self._given, self._threads = [], self._threads + 1
        start: RunnableConfig = {"configurable": {"thread_id": str(self._threads)}}
        points: list[Any] = [start if self._saved else {"messages": []}]
        for step in steps:
            point, messages = points[step.parent], step.messages[side]
            if self._saved:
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
        return f"The code is {blake2b(given.encode(), digest_size=3).hexdigest()}."

    def _recall(self, turn: Turn, percepts: Sequence[Percept]) -> Sequence[Percept]:
        self._given.append(repr(percepts))
        return [*percepts[:-6:2], *percepts[-6:]]


def main() -> None:
    """Print how many pairs differ, and fail if any does."""
    pairs = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    start = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    graphs = [Watched(shared=False), Watched(shared=True)]
    differing, prompts = [], 0
    for done, seed in enumerate(range(start, start + pairs), 1):
        steps, graph = make_pair(seed, _STEPS[seed % len(_STEPS)]), graphs[seed % 2]
        first, second = graph.run(steps, 0), graph.run(steps, 1)
        prompts += len(first) // 2
        if first != second:
            differing.append(seed)
        if done % 250 == 0:
            print(f"{done:,} pairs, {len(differing)} differing", file=sys.stderr)
    print(f"{len(differing)} of {pairs:,} pairs differ, over {prompts:,} paired prompts.")
    if differing:
        sys.exit(f"The first seeds: {differing[:10]}")


if __name__ == "__main__":
    main()
