"""What an agent is handed depends only on what its participant perceived."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.tools import tool
from support.graphs import PEOPLE, Chat
from support.models import FakeModel, calls_tool

from benchmarks.pairs import Watched, make_pair
from tomplugin.agents import current_turn, forget, gated, prompt_for, say, visible
from tomplugin.beliefs.lens import Lens

seeds = st.integers(0, 10**9)


@settings(max_examples=20)
@given(seeds, st.booleans(), st.booleans(), st.booleans())
def test_histories_that_differ_only_in_hidden_events_give_the_same(seed, shared, saved, with_node):
    steps, graph = make_pair(seed), Watched(shared=shared, saved=saved, with_node=with_node)
    first = graph.run(steps, 0)
    assert first and first == graph.run(steps, 1)


def test_the_comparison_notices_a_gate_that_leaks(monkeypatch):
    monkeypatch.setattr(Lens, "reaches", lambda lens, event: event.moment < lens.at)
    steps, graph = make_pair(1), Watched(shared=False)
    assert graph.run(steps, 0) != graph.run(steps, 1)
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
