"""What an agent is handed depends only on what its participant perceived."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.tools import tool
from support.graphs import PEOPLE, Chat
from support.models import FakeModel, calls_tool

from benchmarks import pairs
from benchmarks.histories import make_pair
from benchmarks.pairs import Watched, compared
from tomplugin.agents import _graph, current_turn, forget, gated, prompt_for, say, visible
from tomplugin.beliefs import naming, revising
from tomplugin.beliefs.lens import Lens
from tomplugin.reading import live, narrated

seeds = st.integers(0, 10**9)


QUICK = range(200)


def differs(seed):
    first, second = compared(seed)
    return first != second


def test_the_quick_run_finds_no_differing_prompt():
    assert list(filter(differs, QUICK)) == []


@settings(max_examples=10)
@given(seeds, st.booleans(), st.booleans(), st.booleans())
def test_histories_that_differ_only_in_hidden_events_give_the_same(seed, shared, saved, with_node):
    steps = make_pair(seed, messy=True)
    graph = Watched(shared=shared, trained=True, saved=saved, with_node=with_node)
    first = graph.run(steps, 0)
    assert first and first == graph.run(steps, 1)


def _unwrapped_only(runnable):
    return [runnable] if isinstance(runnable, _graph.Node) else []


FAULTS = {
    "a view holds every event": (Lens, "reaches", lambda lens, event: event.moment < lens.at),
    "a message is read in all the record": (live, "_context", lambda world, *_: world.view()),
    "a story is read in all the record": (narrated, "_Shared", lambda _, reality, text: reality),
    "a look shows hiding places": (Lens, "notices", lambda *_: True),
    "all views share their names": (naming, "named", lambda view, stated=None: view),
    "an edit reaches those who quit": (revising, "quitters", lambda *_: frozenset()),
    "editing a story moves people": (revising, "restore_presence", lambda *_: None),
    "a catch-up keeps its first reading": (live, "passed_on", lambda *given: given[-1].facts),
    "a wrapper hides a node's settings": (_graph, "_nodes_in", _unwrapped_only),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_quick_run_catches_a_planted_fault(fault, monkeypatch):
    monkeypatch.setattr(*FAULTS[fault])
    monkeypatch.setattr(pairs, "_watched", pairs._watched.__wrapped__)
    forget()
    try:
        assert any(map(differs, QUICK))
    finally:
        forget()


@settings(max_examples=8)
@given(seeds)
def test_a_warm_cache_gives_what_a_cold_one_does(seed):
    chat = Chat(gated(FakeModel("The code is 1."), "Cleo"), participants=[*PEOPLE, "Dan"])
    points = [chat.config]
    states = []
    for step in make_pair(seed, 5):
        states.append(chat.graph.invoke({"messages": step.messages[0]}, points[step.parent]))
        points.append(chat.graph.get_state(chat.config).config)
    Random(seed).shuffle(states)

    def look(state):
        return (
            visible(state, "Ben"),
            prompt_for(state, "Ana"),
            prompt_for(state, "Ben", shared=True),
        )

    warm = [look(state) for state in states]
    for state, seen in zip(states, warm, strict=True):
        forget()
        assert look(state) == seen


@tool
def minds() -> str:
    """Say who believes what."""
    view = current_turn().view
    return repr([view.text(), *(view.of(person).beliefs() for person in view.people())])


@pytest.mark.parametrize("seed", range(3))
def test_a_shared_turn_does_not_depend_on_what_a_hearer_never_got(seed):
    def run(private_seed):
        random, private = Random(seed), Random(private_seed)
        model = FakeModel(lambda m: m[-1].text if m[-1].type == "tool" else calls_tool("minds")(m))
        chat, given = Chat(gated(create_agent(model, [minds]), "Cleo", shared=True)), []
        for _ in range(3):
            for _ in range(private.randint(0, 2)):
                chat.send(say("Ana", f"The code is {private.randint(1, 99)}.", to="Cleo"))
            to = random.choice([None, "Cleo"])
            chat.send(say("Ben", f"The code is {random.randint(1, 9)}.", to=to))
            given.append([(m.type, m.content) for m in model.prompts[-1]])
        return given

    assert run(seed + 100) == run(seed + 200)
