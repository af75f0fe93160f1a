"""How much of a prompt opens the next one, and so can be served from a provider's cache.

    python -m benchmarks.prompt_cache

Four people and an agent talk for 100 messages. Each person's message changes a fact, and people
come and go. Prompts are compared as the characters of their roles and texts.
"""

from itertools import pairwise, product
from os.path import commonprefix
from random import Random
from statistics import mean

from langchain_core.messages import BaseMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from tomplugin import BeliefState, gated, say
from tomplugin.agents import enter, leave

PEOPLE = ["Ana", "Ben", "Dan", "Eve"]
TOPICS = ["review", "launch", "party", "audit", "demo", "retro", "lunch", "workshop", "interview"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
_FILLER = " We went over the figures again and there is still plenty to settle before then."


def shares(filler: str, reply: str, shared: bool = False, messages: int = 100) -> list[float]:
    """Return, for each prompt but the last, the share of it that opens the next."""
    random, prompts, days = Random(0), [], dict.fromkeys(TOPICS, "")

    def agent(given: list[BaseMessage]) -> str:
        prompts.append("".join(f"{message.type}: {message.text}\n" for message in given))
        return reply

    builder = StateGraph(BeliefState).add_edge(START, "cleo")
    builder.add_node("cleo", gated(agent, "Cleo", shared=shared, participants=[*PEOPLE, "Cleo"]))
    graph = builder.compile(InMemorySaver())
    for turn in range(messages // 2 + 1):
        topic = random.choice(TOPICS)
        days[topic] = random.choice([day for day in DAYS if day != days[topic]])
        moves = {4: [leave("Eve")], 9: [enter("Eve")]}.get(turn % 10, [])
        said = say(PEOPLE[turn % 3], f"The {topic} is on {days[topic]}.{filler}")
        graph.invoke({"messages": [*moves, said]}, {"configurable": {"thread_id": "1"}})
    return [len(commonprefix(pair)) / len(pair[0]) for pair in pairwise(prompts)]  # noqa: RUF071


if __name__ == "__main__":
    print("The share of a prompt that opens the next (target: 85% at 100 messages)")
    kinds = {"one clause": ("", "Noted."), "two sentences": (_FILLER, _FILLER)}
    for kind, shared in product(kinds, (False, True)):
        found = shares(*kinds[kind], shared)
        print(
            f"  {kind:14} shared={shared!s:5} {found[-1]:.1%}, mean up to there {mean(found):.1%}"
        )
