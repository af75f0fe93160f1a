"""The guarantee on tool results and recall, over pairs of random histories."""

import os
from random import Random

import pytest
from langchain_core.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from support.embeddings import WordEmbeddings, require_embedding_model

from benchmarks.pairs import OTHERS, make_pair
from tomplugin.agents import (
    BeliefState,
    ChromaRecall,
    Draft,
    acting_tools,
    belief_tools,
    current_turn,
    gated,
    secret_check,
)

CALLS = [
    ("my_beliefs", {}),
    ("stale_beliefs", {}),
    ("recall", {"query": "Where is the key, and what is the code?"}),
    ("who_knows", {"statement": "The key is in the safe."}),
    ("who_knows", {"statement": "Eve has the ring."}),
    ("whisper", {"to": ["Eve"], "text": "Hello."}),
    ("whisper", {"to": ["Dan"], "text": "Hello."}),
    ("enter", {"place": "safe"}),
    ("change", {"subject": "ring", "attribute": "location", "value": "box"}),
    *((name, {"person": one}) for name in ("beliefs_of", "missed_by") for one in ("Ben", "Eve")),
    ("missed_by", {"person": "Cleo"}),
]


def given_to_cleo(steps, side, recall, thread, *, shared):
    """Return her prompts, tool results and verdicts. Ben's agent fills the same index first."""
    tools: dict[str, BaseTool] = {t.name: t for t in belief_tools(recall=recall) + acting_tools()}
    check, given = secret_check(subjects=["code"]), []

    def cleo(prompt):
        given.append([message.text for message in prompt])
        given.extend(tools[name].invoke(arguments) for name, arguments in CALLS)
        given.append(check(Draft(current_turn(), "The code is 3.")))
        return "I see."

    builder = StateGraph(BeliefState)
    builder.add_node("ben", gated(lambda prompt: prompt[-1].text, "Ben", to=["Ana"], recall=recall))
    builder.add_node("cleo", gated(cleo, "Cleo", shared=shared, recall=recall, participants=OTHERS))
    graph = builder.add_edge(START, "ben").add_edge("ben", "cleo").compile(InMemorySaver())
    start = {"configurable": {"thread_id": thread}}
    points = [start]
    for step in steps:
        graph.invoke({"messages": step.messages[side]}, points[step.parent])
        points.append(graph.get_state(start).config)
    return given


def compare(seed):
    """Return what Cleo's agent is given in each history of a pair."""
    steps, random = make_pair(seed, 6), Random(seed)
    embeddings = WordEmbeddings(bleed=0.5) if random.random() < 0.5 else None
    budget = random.choice([40, 70])
    recall = ChromaRecall(budget, embeddings=embeddings, required=True, timeout=300)
    pair = [given_to_cleo(steps, n, recall, f"{seed}-{n}", shared=seed % 2 == 1) for n in (0, 1)]
    for side in (0, 1):
        recall.erase(f"{seed}-{side}")
    return pair


@pytest.mark.parametrize("seed", range(int(os.environ.get("TOMPLUGIN_TEST_PAIRS", "6"))))
def test_tool_results_recall_and_verdicts_do_not_depend_on_hidden_events(seed):
    require_embedding_model()
    first, second = compare(seed)
    assert len(first) > len(CALLS)
    assert first == second
