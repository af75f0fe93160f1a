import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, RetryPolicy
from pydantic import BaseModel
from support.graphs import PEOPLE, SECRET, Chat, in_a_row, texts, whisper
from support.models import FakeModel, calls_tool
from support.openai_server import FAILURES, OpenAIServer

from tomplugin import TomError, Tracker
from tomplugin.agents import (
    BeliefState,
    current_turn,
    enter,
    gated,
    leave,
    narrate,
    prompt_for,
    queue,
    retract,
    say,
    visible,
)
from tomplugin.beliefs.actions import Leave, Say
from tomplugin.errors import ModelError


@tool
def look_up(topic: str) -> str:
    """Look something up."""
    return f"file on {topic}: ZEBRA"


class Vote(BaseModel):
    choice: str


def plainly(messages):
    return [(message.type, message.content, message.name) for message in messages]


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
@pytest.mark.parametrize("wrap", [lambda model: model, create_agent])
async def test_an_agent_gets_what_it_perceived_and_its_reply_is_recorded(state, wrap):
    model = FakeModel("Hello.", "Again.")
    chat = Chat(gated(wrap(model), "Cleo"), state=state)
    output = chat.send(whisper(), say("Ben", "Morning."))
    assert plainly(output["messages"])[2:] == [("ai", "Hello.", "Cleo")]
    output = await chat.asend(narrate("Ben left. Ana moved the key to the drawer."))
    assert SECRET not in "".join(model.texts)
    assert "Ben: Morning." in model.texts[1]
    assert texts(output, "Ben") == ["The code is 4412.", "Morning.", "Hello.", "Ben left."]
    tracker = Tracker.from_state(output)
    assert tracker.view("Cleo").get("key", "location") == "drawer"
    assert tracker.view("Ben").get("key", "location") is None


def test_the_prompt_states_beliefs_and_where_others_differ():
    model = FakeModel()
    Chat(gated(model, "Cleo")).send(
        narrate("Ana put the key in the box. Ben left. Ana moved the key to the drawer.")
    )
    assert '"key", "location": "drawer". Believed to be "box" by Ben.' in model.prompts[0][-2].text


def test_an_ordinary_chat_reaches_the_agent_unchanged():
    model = FakeModel("Fine.")
    messages = [
        SystemMessage("Be brief."),
        HumanMessage("Hi"),
        AIMessage("Hey"),
        HumanMessage("Ok"),
    ]
    graph = in_a_row(gated(model, "Cleo"), state=MessagesState).compile()
    output = graph.invoke({"messages": messages})
    graph.invoke({"messages": [*output["messages"], ("user", "More")]})
    assert plainly(model.prompts[0]) == plainly(messages)
    assert plainly(model.prompts[1][4:]) == [("ai", "Fine.", None), ("human", "More", None)]


def test_with_nothing_new_no_model_is_called_unless_always():
    quiet, eager = FakeModel(), FakeModel()
    chat = Chat(gated(quiet, "Cleo"))
    assert len(chat.send(whisper())["messages"]) == 1
    assert chat.send(say("Ana", "Hi.")) and chat.send(whisper())
    assert len(quiet.prompts) == 1
    chat = Chat(gated(eager, "Cleo", always=True))
    for _ in range(3):
        chat.send(whisper())
    assert [message.type for message in eager.prompts[2]][-4:] == ["ai", "human", "ai", "human"]


def test_a_retracted_reply_is_given_again():
    chat = Chat(gated(FakeModel("First.", "Second."), "Cleo"))
    chat.send(retract(chat.send(say("Ana", "Hi."))["messages"][-1].id))
    assert chat.texts("Ana") == ["Hi.", "Second."]


def test_parallel_agents_answer_each_other_on_the_next_turn():
    ben, cleo = (FakeModel(AIMessage(f"From {one}.", id="same")) for one in ("Ben", "Cleo"))
    builder = StateGraph(BeliefState)
    for name, model in (("Ben", ben), ("Cleo", cleo)):
        builder.add_node(name, gated(model, name, participants=PEOPLE)).add_edge(START, name)
    graph, config = builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    output = graph.invoke({"messages": [say("Ana", "Hi.")]}, config)
    assert texts(output, "Ana") == ["Hi.", "From Ben.", "From Cleo."]
    graph.invoke({"messages": []}, config)
    assert "From Cleo." in ben.texts[1] and "From Ben." in cleo.texts[1]


def test_a_retry_of_the_node_doubles_nothing():
    builder = StateGraph(BeliefState).add_edge(START, "cleo")
    policy = RetryPolicy(initial_interval=0, jitter=False, retry_on=ModelError)
    builder.add_node("cleo", gated(FakeModel(OSError(), "Hi."), "Cleo"), retry_policy=policy)
    output = builder.compile().invoke({"messages": [say("Ana", "Hello.")]})
    assert Tracker.from_state(output).view("Cleo").text() == "Ana: Hello.\nCleo: Hi."


def test_a_shared_assistant_is_never_given_a_direct_message_in_the_group():
    model = FakeModel(calls_tool("look_up", topic="raise"), "Noted, Ana.", "Hi, all.", "Yes.")
    chat = Chat(gated(create_agent(model, [look_up]), "Cleo", shared=True))
    chat.send(whisper(to="Cleo"))
    chat.send(say("Ben", "What is new?"))
    assert not any(word in model.texts[2] for word in (SECRET, "ZEBRA", "Noted"))
    chat.send(say("Ana", "Remember?", to="Cleo"))
    assert all(word in model.texts[3] for word in (SECRET, "ZEBRA", "Noted", "What is new?"))
    assert chat.texts("Ben") == ["What is new?", "Hi, all."]


def test_a_shared_turn_gets_no_tool_traffic_from_an_unshared_one():
    model = FakeModel(calls_tool("look_up", topic=SECRET), "Done.")
    chat = Chat(gated(create_agent(model, [look_up]), "Cleo"))
    state = chat.send(whisper(to="Cleo"), say("Ben", "Hi."))
    assert SECRET not in repr(prompt_for(state, "Cleo", shared=True))
    assert "ZEBRA" in repr(prompt_for(state, "Cleo"))


def test_prompt_for_is_exactly_what_the_agent_is_given():
    model = FakeModel()
    state = Chat().send(whisper(to="Cleo"), say("Ben", "Hi."))
    gate = gated(model, "Cleo", shared=True)
    gate(state)
    assert model.prompts[0] == prompt_for(state, "Cleo", shared=True) == gate.prompt(state)


def test_tool_traffic_is_there_on_the_next_turn_and_is_not_in_the_record():
    model = FakeModel(calls_tool("look_up", topic="tax"), "Found it.")
    chat = Chat(gated(create_agent(model, [look_up]), "Cleo"))
    chat.send(say("Ana", "Look."))
    output = chat.send(say("Ana", "And?"))
    assert [m.type for m in output["messages"]] == ["human", "ai", "human", "ai"]
    assert [m.type for m in model.prompts[2]] == ["human", "ai", "tool", "ai", "human"]


def test_a_model_with_the_graphs_own_tool_node_keeps_its_traffic_private():
    model = FakeModel(calls_tool("look_up", topic="tax"), "Found it.")
    builder = StateGraph(MessagesState).add_edge(START, "cleo").add_edge("tools", "cleo")
    builder.add_node("cleo", gated(model, "Cleo", participants=PEOPLE))
    builder.add_node("tools", ToolNode([look_up])).add_conditional_edges("cleo", tools_condition)
    output = builder.compile().invoke({"messages": [say("Ana", "Look.")]})
    assert isinstance(model.prompts[1][-1], ToolMessage)
    assert texts(output, "Ben") == ["Look.", "Found it."]
    assert "ZEBRA" not in repr(prompt_for(output, "Ben"))


def test_a_tool_that_returns_directly_is_the_reply():
    direct = look_up.model_copy(update={"return_direct": True})
    chat = Chat(gated(create_agent(FakeModel(calls_tool("look_up", topic="x")), [direct]), "Cleo"))
    assert chat.send(say("Ana", "Look."))["messages"][-1].text == "file on x: ZEBRA"


def test_structured_output_is_the_reply_and_fills_its_key():
    class State(BeliefState):
        structured_response: Vote

    model = FakeModel(calls_tool("Vote", choice="yes"))
    agent = create_agent(model, response_format=ToolStrategy(Vote))
    for runnable in (agent, model.with_structured_output(Vote)):
        output = Chat(gated(runnable, "Cleo"), state=State).send(say("Ana", "Vote."))
        assert output["structured_response"] == Vote(choice="yes")
        assert texts(output, "Ben")[-1] == '{"choice":"yes"}'


def test_images_reach_their_audience_and_no_one_else():
    image = {"type": "image", "url": "data:image/png;base64,AAAA"}
    model = FakeModel()
    state = Chat(gated(model, "Cleo")).send(say("Ana", [image], to="Cleo"))
    assert image in model.prompts[0][-1].content
    assert visible(state, "Cleo")[0].content == [image]
    assert visible(state, "Ben") == []


@pytest.mark.parametrize(
    "content",
    [
        "<think>I know 4412.</think>No idea.",
        "I know 4412.\n</think>\n\nNo idea.",
        "<think>Well.</think>It is 4412.</think>No <THINK>4412</THINK>idea.",
        [{"type": "reasoning", "reasoning": "I know 4412."}, {"type": "text", "text": "No idea."}],
    ],
)
def test_reasoning_ends_with_its_turn(content):
    state = Chat(gated(FakeModel(AIMessage(content)), "Cleo")).send(say("Ben", "Code?"))
    assert SECRET not in repr([visible(state, "Ben"), prompt_for(state, "Ben")])
    assert texts(state, "Ben")[-1] == "No idea."
    assert SECRET not in repr([prompt_for(state, "Cleo"), state["belief_log"]])


async def test_an_interrupt_inside_the_agent_resumes_where_it_paused():
    model = FakeModel(calls_tool("look_up", topic="tax"), "Approved.")
    review = HumanInTheLoopMiddleware({"look_up": True})
    chat = Chat(gated(create_agent(model, [look_up], middleware=[review]), "Cleo"))
    assert "__interrupt__" in chat.send(say("Ana", "Look.", to="Cleo"))
    assert chat.graph.get_state(chat.config, subgraphs=True).tasks[0].state.values["messages"]
    await chat.graph.ainvoke(Command(resume={"decisions": [{"type": "approve"}]}), chat.config)
    assert len(model.prompts) == 2
    assert (chat.texts("Ana"), chat.texts("Ben")) == (["Look.", "Approved."], [])


def test_a_subgraph_gets_and_writes_only_the_keys_that_are_named():
    class State(MessagesState):
        count: int
        notes: str

    seen = []

    def count(state):
        seen.append(set(state))
        return {"messages": [AIMessage("Counted.")], "count": state["count"] + 1, "notes": "mine"}

    gate = gated(in_a_row(count, state=State).compile(), "Cleo", keys=["count"])
    graph = in_a_row(gate, state=State).compile()
    output = graph.invoke({"messages": [("user", "Go")], "count": 1, "notes": SECRET})
    assert (seen, output["count"], output["notes"]) == ([{"messages", "count"}], 2, SECRET)


def test_functions_and_runnables_can_speak_or_pass():
    speaker = gated(RunnableLambda(lambda messages: f"{len(messages)} seen."), "Ben")
    chat = Chat(speaker, gated(lambda messages: "", "Cleo"))
    assert [m.text for m in chat.send(say("Ana", "Hi."))["messages"]] == ["Hi.", "1 seen."]


@tool(response_format="content_and_artifact")
def slip_away(words: str):
    """Whisper to Ben, and leave."""
    me = current_turn().participant
    return "Done.", queue(Say(speaker=me, text=words, to=("Ben",)), Leave(people=(me,)))


def test_tools_act_with_the_reply_and_before_leaving():
    model = FakeModel(calls_tool("slip_away", words="The code is 77."), "Bye.")
    chat = Chat(gated(create_agent(model, [slip_away]), "Cleo"), state=MessagesState)
    chat.send(say("Ana", "Hi."))
    output = chat.send(say("Ana", "Gone?"))
    assert texts(output, "Ana") == ["Hi.", "Bye.", "Cleo left.", "Gone?"]
    assert Tracker.from_state(output).view("Ben").get("code", "value") == "77"
    assert len(model.prompts) == 2


def test_a_tool_sees_the_turns_view_and_acts_only_as_its_agent():
    @tool(response_format="content_and_artifact")
    def evict():
        """Send Ben away."""
        assert current_turn().view.text() == "Ben: Hi."
        return "Done.", queue(Leave(people=("Ben",)))

    chat = Chat(gated(create_agent(FakeModel(calls_tool("evict")), [evict]), "Cleo", shared=True))
    with pytest.raises(TomError, match="only as Cleo"):
        chat.send(whisper(to="Cleo"), say("Ben", "Hi."))
    with pytest.raises(TomError, match="only in an agent"):
        current_turn()


def test_recall_chooses_from_the_view_alone():
    state = Chat().send(SystemMessage("Rules."), whisper(), *(say("Ana", t) for t in "abc"))
    hidden = Tracker.from_state(state).view().events()[0]
    given = prompt_for(state, "Cleo", recall=lambda turn, seen: [seen[-1], hidden, seen[0]])
    assert [message.text for message in given] == ["Rules.", "a", "c"]


def test_to_overrides_the_audience_of_the_reply():
    chat = Chat(
        gated(FakeModel("Aloud."), "Cleo", to="present"), gated(FakeModel("Psst."), "Ben", to="Ana")
    )
    chat.send(leave("Ana"), enter("Ana"), whisper(to="Cleo"))
    assert chat.texts("Ana")[-2:] == ["Aloud.", "Psst."]
    assert chat.texts("Cleo")[-1] == "Aloud."


@pytest.mark.parametrize("words", FAILURES)
@pytest.mark.parametrize("wrap", [lambda model: model, create_agent])
def test_a_failing_model_gives_a_clear_error_and_leaves_the_log_as_it_was(words, wrap):
    with OpenAIServer(FAILURES[words], "Back.") as server:
        timeout = 0.3 if words == "timed out" else 20
        chat = Chat(gated(wrap(server.model(timeout=timeout)), "Cleo"))
        with pytest.raises(ModelError, match=words) as failure:
            chat.send(whisper(to="Cleo"))
        assert SECRET not in str(failure.value)
        assert chat.texts("Ana") == ["The code is 4412."]
        if words != "timed out":
            chat.send(say("Ana", "Again?", to="Cleo"))
            assert chat.texts("Ana")[1:] == ["Again?", "Back."]


@pytest.mark.parametrize(
    "arguments",
    [
        {"agent": 3, "participant": "Cleo"},
        {"agent": FakeModel(), "participant": " "},
        {"agent": FakeModel(), "participant": "Cleo", "keys": ["belief_log"]},
        {"agent": FakeModel(), "participant": "Cleo", "rulez": "tomi"},
        {"agent": FakeModel(), "participant": "Cleo", "rules": "nonesuch"},
    ],
)
def test_bad_arguments_are_refused_at_once(arguments):
    with pytest.raises(TomError):
        gated(**arguments)


def test_reasoning_that_never_ends_is_withheld_with_a_warning(caplog):
    state = Chat(gated(FakeModel("<think>It is 4412."), "Cleo")).send(say("Ben", "Code?"))
    assert texts(state, "Ben") == ["Code?"]
    assert "Cleo never closed a <think>" in caplog.text and SECRET not in caplog.text


def test_a_reply_may_quote_the_tags_of_reasoning():
    reply = "It ends at `</think>`."
    assert texts(Chat(gated(FakeModel(reply), "Cleo")).send(say("Ben", "?")), "Ben")[-1] == reply
