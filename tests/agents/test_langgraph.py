"""What the gate relies on that LangGraph does not promise."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from support.graphs import PEOPLE, in_a_row, texts
from support.models import FakeModel

from tomplugin import BeliefNode, TomError, gated, say
from tomplugin.agents import _langgraph

THREAD = {"configurable": {"thread_id": "1"}}


@pytest.mark.parametrize("path", ["langgraph._gone:name", "langgraph.graph:StateGraph._gone"])
def test_a_missing_internal_is_refused_by_name(path):
    with pytest.raises(TomError, match=f"lacks `{path}`"):
        _langgraph._internal(path)


def test_a_node_that_cannot_see_its_graphs_channels_calls_no_model():
    model, config = FakeModel(), {"configurable": {_langgraph._READ: lambda keys: {}}}
    with pytest.raises(TomError, match="channels"):
        gated(model, "Cleo").invoke({"messages": [say("Ana", "Hi.")]}, config)
    assert model.prompts == []


@pytest.mark.parametrize("saver", [None, InMemorySaver()])
def test_a_node_sees_the_channels_and_whether_it_can_pause(saver):
    seen = []

    def look(state, config):
        seen.append((set(_langgraph.channels_of(config)), _langgraph.is_checkpointed(config)))

    in_a_row(look).compile(saver).invoke({"messages": []}, THREAD)
    [(channels, is_checkpointed)] = seen
    assert {"messages", "belief_log"} <= channels
    assert is_checkpointed == (saver is not None)


def test_a_graph_without_our_nodes_is_compiled_untouched():
    BeliefNode()
    builder = in_a_row(lambda state: None, state=MessagesState)
    builder.compile()
    assert list(builder.channels) == ["messages"]
    assert builder.nodes["node0"].input_schema is MessagesState


@pytest.mark.parametrize(
    "add",
    [
        lambda builder, node: builder.add_node("beliefs", node.with_retry()),
        lambda builder, node: builder.add_node("beliefs", node.with_config(tags=["read"])),
        lambda builder, node: builder.add_node("beliefs", node.with_fallbacks([BeliefNode()])),
        lambda builder, node: builder.add_node("beliefs", BeliefNode().with_fallbacks([node])),
        lambda builder, node: builder.add_node("beliefs", node.with_retry() | (lambda up: up)),
        lambda builder, node: builder.add_node("beliefs", node, input_schema=MessagesState),
    ],
)
def test_the_settings_of_a_wrapped_or_narrowed_node_hold_for_the_graph(add):
    builder = add(StateGraph(MessagesState), BeliefNode(PEOPLE))
    builder.add_node("cleo", gated(FakeModel(), "Cleo"))
    builder.add_edge(START, "cleo").add_edge("cleo", "beliefs")
    output = builder.compile().invoke({"messages": [say("Ana", "Hi.")]})
    assert texts(output, "Ben") == ["Hi.", "Noted."]
