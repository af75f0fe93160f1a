import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, PIIMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain.tools import ToolRuntime
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState
from langgraph.types import Command
from pydantic import BaseModel
from support.graphs import PEOPLE, SECRET, Chat, in_a_row, texts, whisper
from support.models import FakeModel, calls_tool
from support.openai_server import RATE_LIMITED, TRUNCATED, OpenAIServer

from tomplugin import BeliefMiddleware, BeliefState, TomError, Tracker, gated, say
from tomplugin.agents import current_turn, prompt_for, queue
from tomplugin.beliefs.actions import Leave

THREAD = {"configurable": {"thread_id": "middleware"}}


@tool
def look_up(topic: str) -> str:
    """Look something up."""
    return f"ZEBRA {topic}"


def agent_of(model, tools=(), *others, name="Cleo", shared=False, **options):
    gate = BeliefMiddleware(name, participants=PEOPLE, shared=shared)
    return create_agent(model, tools, middleware=[gate, *others], **options)


async def test_the_model_gets_the_view_and_the_record_keeps_everything():
    model = FakeModel("One.", "Two.")
    agent = agent_of(model, system_prompt="Be brief.", checkpointer=InMemorySaver())
    agent.invoke({"messages": [whisper(), say("Ben", "Hi."), say("Ana", "Yo.")]}, THREAD)
    output = await agent.ainvoke({"messages": [say("Ben", "Psst.", to="Cleo")]}, THREAD)
    assert SECRET not in "".join(model.texts)
    assert [m.type for m in model.prompts[1]] == [
        "system",
        "human",
        "human",
        "ai",
        "human",
        "human",
    ]
    assert model.prompts[1][0].text.startswith("Be brief.\n\nYou are Cleo.")
    assert len(output["messages"]) == 6
    assert texts(output, "Ana") == ["The code is 4412.", "Hi.", "Yo.", "One."]
    assert Tracker.from_state(agent.get_state(THREAD)).view("Ben").get("code", "value") == SECRET


def test_an_ordinary_agent_behaves_as_before():
    prompts = []
    for middleware in ([], [BeliefMiddleware("Aide")]):
        model = FakeModel(calls_tool("look_up", topic="x"), "Found.")
        agent = create_agent(model, [look_up], middleware=middleware, system_prompt="Be brief.")
        output = agent.invoke({"messages": [HumanMessage("Look.")]})
        agent.invoke({"messages": [*output["messages"], HumanMessage("More.")]})
        prompts.append([[(m.type, m.content) for m in prompt] for prompt in model.prompts])
    assert prompts[0] == prompts[1]


async def test_a_shared_agent_keeps_a_direct_turns_tool_traffic_out_of_the_group():
    model = FakeModel(calls_tool("look_up", topic="pay"), "Done.")
    agent = agent_of(model, [look_up], shared=True, checkpointer=InMemorySaver())
    for message in (whisper(to="Cleo"), say("Ben", "News?"), say("Ana", "Again?", to="Cleo")):
        await agent.ainvoke({"messages": [message]}, THREAD)
    assert ["ZEBRA" in text for text in model.texts] == [False, True, False, True]
    assert SECRET not in model.texts[2]


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_two_agents_in_one_graph_keep_their_tools_apart(state):
    ben, cleo = FakeModel(calls_tool("look_up", topic="x"), "From Ben."), FakeModel()
    graph = in_a_row(agent_of(ben, [look_up], name="Ben"), agent_of(cleo), state=state).compile()
    graph.invoke({"messages": [whisper(), say("Ana", "Hi.")]})
    assert "Ben: From Ben." in cleo.texts[0]
    assert not any(word in cleo.texts[0] for word in (SECRET, "ZEBRA"))


def test_an_edited_tool_call_resumes_and_stays_private():
    model = FakeModel(calls_tool("look_up", topic="old"), "Done.")
    review = HumanInTheLoopMiddleware({"look_up": True})
    agent = agent_of(model, [look_up], review, checkpointer=InMemorySaver())
    agent.invoke({"messages": [say("Ana", "Look.")]}, THREAD)
    edit = {"type": "edit", "edited_action": {"name": "look_up", "args": {"topic": "new"}}}
    output = agent.invoke(Command(resume={"decisions": [edit]}), THREAD)
    assert "ZEBRA new" in model.prompts[1][-1].text
    assert texts(output, "Ben") == ["Look.", "Done."]


def test_a_reply_that_other_middleware_rewrites_keeps_its_audience():
    redact = PIIMiddleware("email", apply_to_output=True)
    agent = agent_of(FakeModel("Mail a@example.com."), (), redact)
    output = agent.invoke({"messages": [whisper(to="Cleo")]})
    assert texts(output, "Ana")[-1] == "Mail [REDACTED_EMAIL]."
    assert texts(output, "Ben") == []


def test_structured_output_works():
    class Vote(BaseModel):
        choice: str

    agent = agent_of(
        FakeModel(calls_tool("Vote", choice="yes")), response_format=ToolStrategy(Vote)
    )
    assert agent.invoke({"messages": [say("Ana", "Vote.")]})["structured_response"].choice == "yes"


def test_whatever_a_tool_adds_to_the_messages_is_private():
    @tool
    def fetch(runtime: ToolRuntime) -> Command:
        """Fetch a page."""
        done = ToolMessage("Below.", tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [*runtime.state["messages"], done, ("user", "ZEBRA")]})

    model = FakeModel(calls_tool("fetch"), "Done.")
    output = agent_of(model, [fetch]).invoke({"messages": [whisper(to="Cleo"), say("Ben", "Go.")]})
    assert "ZEBRA" in model.texts[1]
    assert "ZEBRA" not in repr(prompt_for(output, "Ben"))
    assert texts(output, "Ben") == ["Go.", "Done."]


@pytest.mark.parametrize("direct", [False, True])
def test_a_tools_action_is_recorded_once(direct):
    @tool(response_format="content_and_artifact", return_direct=direct)
    def go():
        """Leave."""
        return "Gone.", queue(Leave(people=(current_turn().participant,)))

    agent = agent_of(FakeModel(calls_tool("go"), "Bye."), [go], checkpointer=InMemorySaver())
    agent.invoke({"messages": [say("Ana", "Go.")]}, THREAD)
    assert texts(agent.get_state(THREAD), "Ben").count("Cleo left.") == 1


def test_under_gated_it_stands_aside():
    model = FakeModel()
    Chat(gated(agent_of(model), "Cleo")).send(whisper(), say("Ana", "Hi."), say("Ben", "Yo."))
    assert [message.text for message in model.prompts[0][1::2]] == ["Ana: Hi.", "Ben: Yo."]


@pytest.mark.parametrize("failure", [RATE_LIMITED, TRUNCATED])
def test_a_failing_model_records_no_reply(failure):
    with OpenAIServer(failure) as server:
        agent = agent_of(server.model(), checkpointer=InMemorySaver())
        with pytest.raises(TomError):
            agent.invoke({"messages": [say("Ana", "Hi.")]}, THREAD)
    assert texts(agent.get_state(THREAD), "Ben") == ["Hi."]
