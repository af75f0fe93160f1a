import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, AIMessageChunk, SystemMessage
from langchain_core.tools import tool
from langgraph.graph import MessagesState, add_messages
from langgraph.types import Command
from support.graphs import PEOPLE, SECRET, Chat, in_a_row, whisper
from support.models import FakeModel

from tomplugin.agents import (
    BeliefState,
    Verdict,
    astream_for,
    gated,
    leave,
    retract,
    say,
    stream_for,
    visible,
)


def watch(chat, viewer, *messages):
    return list(stream_for(chat.graph, viewer, {"messages": list(messages)}, chat.config))


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_a_viewer_gets_tokens_and_then_the_whole_reply_under_one_id(state):
    chat = Chat(gated(FakeModel("Good day."), "Cleo"), state=state)
    chat.send(say("Ana", "Earlier."))
    seen = watch(chat, "Ben", SystemMessage("Rules."), whisper(to="Cleo"), say("Ana", "Hi."))
    assert [message.text for message in seen] == ["Hi.", "Good", " day.", "Good day."]
    assert [type(message) for message in seen[1:]] == [AIMessageChunk, AIMessageChunk, AIMessage]
    assert {(message.id, message.name) for message in seen[1:]} == {(seen[-1].id, "Cleo")}


async def test_someone_outside_the_audience_gets_nothing():
    chat = Chat(gated(FakeModel("It is 4412."), "Cleo"))
    given = {"messages": [whisper(to="Cleo")]}
    assert [m async for m in astream_for(chat.graph, "Ben", given, chat.config)] == []
    assert watch(chat, "Ben", say("Ana", "Hi."), leave("Ben"))[-1].text == "Ben left."


def test_merging_the_stream_by_id_gives_what_is_visible():
    chat, screen = Chat(gated(create_agent(FakeModel()), "Cleo")), []
    for message in (
        whisper(id="a"),
        say("Ana", "Hi.", id="b"),
        say("Ana", "Ho.", id="b"),
        retract("a"),
    ):
        screen = add_messages(screen, watch(chat, "Ben", message))
        assert screen == visible(chat.state, "Ben")


def test_reasoning_is_not_streamed():
    chat = Chat(gated(FakeModel("<think> It is 4412. </think> No idea."), "Cleo"))
    assert [m.text for m in watch(chat, "Ben", say("Ben", "Hi."))][1:] == [
        "No",
        " idea.",
        "No idea.",
    ]


def test_with_no_node_to_read_it_the_input_still_arrives():
    graph = in_a_row(gated(FakeModel(), "Cleo", participants=PEOPLE), state=MessagesState).compile()
    assert [SECRET in m.text for m in stream_for(graph, "Ben", {"messages": [whisper()]})] == [True]


def test_a_resumed_run_streams_its_reply_and_never_the_question():
    chat = Chat(gated(FakeModel("Draft."), "Cleo", checks=[lambda draft: Verdict("interrupt")]))
    assert [m.text for m in watch(chat, "Ben", say("Ben", "Hi."))] == ["Hi."]
    resumed = stream_for(chat.graph, "Ben", Command(resume=True), chat.config)
    assert [message.text for message in resumed] == ["Draft."]


@pytest.mark.parametrize("wrap", [lambda model: model, create_agent])
def test_the_hosts_own_token_stream_works_as_without_the_gate(wrap):
    chat = Chat(gated(wrap(FakeModel("Good day.")), "Cleo"), state=MessagesState)
    given = {"messages": [say("Ana", "Hi.")]}
    stream = chat.graph.stream(given, chat.config, stream_mode="messages", subgraphs=True)
    assert "".join(message.text for _, (message, _) in stream) == "Good day."


def test_the_tokens_of_a_model_with_tools_are_held_back():
    chat = Chat(gated(FakeModel("Good day.").bind(tools=[]), "Cleo"))
    assert [m.text for m in watch(chat, "Ben", say("Ben", "Hi."))] == ["Hi.", "Good day."]


def test_an_agents_tokens_reach_the_replys_audience_and_its_tools_tokens_do_not():
    inner = FakeModel("ZEBRA here.")

    @tool
    def look() -> str:
        """Look."""
        asked = create_agent(inner).invoke({"messages": "Well?"})
        return inner.invoke(asked["messages"]).text

    call = AIMessage("Wait.", tool_calls=[{"name": "look", "args": {}, "id": "call"}])
    for viewer, expected in ("Ana", ["Wait.", "", "Good", " day.", "Good day."]), ("Ben", []):
        agent = create_agent(FakeModel(call, "Good day."), [look])
        seen = watch(Chat(gated(agent, "Cleo", stream=True)), viewer, whisper(to="Cleo"))[1:]
        assert [message.text for message in seen] == expected
        assert [m.type for m in seen if not m.text] == ["remove"] * bool(expected)


def test_a_model_that_opens_with_reasoning_is_not_streamed_once_that_is_known():
    model = FakeModel("It is 4412. </think> No idea.")
    chat = Chat(gated(model, "Cleo"))
    assert "remove" in [message.type for message in watch(chat, "Ben", say("Ben", "Hi."))]
    for quiet in (chat, Chat(gated(model, "Cleo", stream=False))):
        assert [m.text for m in watch(quiet, "Ben", say("Ben", "Hi."))] == ["Hi.", "No idea."]
