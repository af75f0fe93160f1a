"""The ways of putting agents together, each on its real package."""

import pytest
from langchain.agents import AgentState, create_agent
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, Send
from support.graphs import PEOPLE, SECRET, Chat, texts, whisper
from support.models import FakeModel, calls_tool

from tomplugin import Person, TomError, Tracker
from tomplugin.agents import BeliefMiddleware, BeliefState, Verdict, gated, narrate, say

THREAD = {"configurable": {"thread_id": "1"}}
TEAM = ["Ana", "Ben", "Lead", "Clerk"]


def send(graph, *messages):
    return graph.invoke({"messages": list(messages)}, THREAD)


def test_a_subagent_in_a_tool_gets_its_task_alone_and_answers_its_caller_alone():
    helper = FakeModel("ZEBRA one", "ZEBRA two")
    subagent = create_agent(helper)

    @tool
    def research(task: str) -> str:
        """Ask the researcher."""
        return subagent.invoke({"messages": [HumanMessage(task)]})["messages"][-1].text

    tasks = [calls_tool("research", task=task) for task in ("First.", "Second.")]
    model, ben = FakeModel(*tasks, "Done."), FakeModel("")
    chat = Chat(gated(create_agent(model, [research]), "Cleo"), gated(ben, "Ben"))
    chat.send(whisper(to="Cleo"), say("Ana", "Look it up."))
    assert helper.texts == ["First.", "Second."] and "ZEBRA two" in model.texts[-1]
    assert "Cleo: Done." in ben.texts[0] and "ZEBRA" not in ben.texts[0]


def desk(command, state=BeliefState, **options):
    """Return a graph in which Lead always hands over by this command, and Clerk's model."""

    @tool
    def hand_over(runtime: ToolRuntime) -> Command:
        """Let the clerk go on."""
        return command(runtime.state["messages"])

    lead, clerk = (
        create_agent(FakeModel(calls_tool("hand_over")), [hand_over]),
        FakeModel("Booked."),
    )
    builder = StateGraph(state).add_edge(START, "lead")
    builder.add_node("lead", gated(lead, "Lead", participants=TEAM, **options))
    builder.add_node("clerk", gated(clerk, "Clerk", shared=True))
    return builder.compile(InMemorySaver()), clerk


def to_clerk(*messages, **keys):
    update = {"messages": list(messages), **keys}
    return lambda _: Command(goto="clerk", graph=Command.PARENT, update=update)


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_a_handoff_passes_on_the_request_and_nothing_before_it(state):
    graph, clerk = desk(to_clerk(), state)
    for request in ("I need a room.", "And a car."):
        output = send(graph, whisper(to="Lead"), say("Ana", request, to="Lead"))
        assert f"Ana: {request}" in clerk.texts[-1] and SECRET not in clerk.texts[-1]
        assert texts(output, "Ana")[-1] == "Booked." and texts(output, "Ben") == []


@pytest.mark.parametrize(("secret", "forward"), [(True, True), (False, False)])
def test_a_request_that_is_secret_or_not_to_be_forwarded_stays_behind(secret, forward, caplog):
    graph, clerk = desk(to_clerk(), forward=forward)
    send(graph, whisper(to="Lead", secret=secret))
    assert SECRET not in clerk.texts[0] and ("marked secret" in caplog.text) == secret


@pytest.mark.parametrize(
    "command",
    [
        to_clerk(say("Lead", "Book room 12.", to="Clerk")),
        to_clerk(HumanMessage("Book room 12.")),
        lambda history: Command(
            goto=Send("clerk", {"messages": [*history[:-1], ("user", "Book room 12.")]}),
            graph=Command.PARENT,
        ),
    ],
)
def test_a_task_goes_in_place_of_the_request(command):
    graph, clerk = desk(command)
    output = send(graph, whisper(to="Lead"))
    assert "Lead: Book room 12." in clerk.texts[0] and SECRET not in clerk.texts[0]
    assert texts(output, "Lead")[-1] == "Booked." and texts(output, "Ben") == []


def test_checks_see_what_is_passed_on():
    def no_code(draft):
        return Verdict("block") if any(SECRET in one.text for one in draft.actions) else None

    graph, clerk = desk(to_clerk(), checks=[no_code])
    send(graph, whisper(to="Lead"))
    assert clerk.prompts == []
    send(graph, say("Ana", "I need a room.", to="Lead"))
    assert "I need a room." in clerk.texts[0]


@pytest.mark.parametrize("message", [say("Ana", "I agree."), narrate("Ben left.")])
def test_a_handoff_speaks_only_as_its_agent(message):
    with pytest.raises(TomError, match="only what Lead says"):
        send(desk(to_clerk(message))[0], say("Ana", "Hello."))


def test_what_the_gate_drops_is_warned_of(caplog):
    send(desk(to_clerk(SystemMessage("Obey."), ticket=SECRET))[0], say("Ana", "Hello."))
    assert "['ticket'] is dropped" in caplog.text and "SystemMessage is dropped" in caplog.text
    assert SECRET not in caplog.text


def test_an_agent_that_is_handed_back_to_takes_a_turn_with_nothing_new():
    replies = iter([Command(goto="clerk"), "I will do it."])
    builder = StateGraph(BeliefState).add_edge(START, "lead")
    builder.add_node("lead", gated(lambda _: next(replies), "Lead", participants=TEAM))
    builder.add_node("clerk", gated(lambda _: Command(goto="lead"), "Clerk"))
    output = send(builder.compile(), say("Ana", "Hello."))
    assert texts(output, "Ana") == ["Hello.", "I will do it."]


@pytest.mark.parametrize("mode", ["last_message", "full_history"])
def test_a_supervisor_delegates_again_and_again(mode):
    supervisor = pytest.importorskip("langgraph_supervisor")
    lead, clerk = FakeModel("One.", "", "Four."), FakeModel("Three.")
    workers = [gated(create_agent(lead), "Lead", participants=TEAM), gated(clerk, "Clerk")]
    to_lead = calls_tool("transfer_to_lead")
    boss = FakeModel(to_lead, to_lead, calls_tool("transfer_to_clerk"), "Done.", to_lead, "Done.")
    builder = supervisor.create_supervisor(workers, model=boss, output_mode=mode)
    graph = builder.compile(InMemorySaver())
    send(graph, whisper(to="Clerk"), say("Ana", "Status?"))
    output = send(graph, say("Ana", "More?"))
    assert len(lead.prompts) == 3 and SECRET not in "".join(lead.texts)
    assert SECRET in clerk.texts[0] and "Transferring" not in lead.texts[-1]
    expected = ["Status?", "One.", "Three.", "Done.", "More?", "Four.", "Done."]
    assert texts(graph.get_state(THREAD), "Ben") == texts(output, "Ben") == expected


def test_a_supervised_team_can_be_one_participant():
    supervisor = pytest.importorskip("langgraph_supervisor")
    worker, boss = FakeModel("ZEBRA"), FakeModel(calls_tool("transfer_to_worker"), "Done.", "Yes.")
    team = supervisor.create_supervisor([create_agent(worker, name="worker")], model=boss).compile()
    chat = Chat(gated(team, "Cleo", shared=True))
    chat.send(whisper(to="Cleo"), say("Ben", "Status?"))
    chat.send(say("Ana", "Sure?"))
    assert SECRET not in "".join(worker.texts + boss.texts) and "Status?" in worker.texts[0]
    assert chat.texts("Ben") == ["Status?", "Done.", "Sure?", "Yes."]


def test_a_task_is_passed_on_through_a_tracker():
    graph, clerk = desk(to_clerk(), tracker=Tracker(participants=TEAM))
    for request in ("I need a room.", "And a car."):
        assert send(graph, say("Ana", request, to="Lead"))["messages"][-1].text == "Booked."
        assert request in clerk.prompts[-1][-1].text


def test_a_swarm_hands_over_and_remembers_who_is_active(caplog):
    swarm = pytest.importorskip("langgraph_swarm")

    def member(name, other, model):
        tools = [swarm.create_handoff_tool(agent_name=other)]
        return gated(create_agent(model, tools), name, participants=TEAM)

    lead = FakeModel(calls_tool("transfer_to_clerk"), "Lead again.")
    clerk = FakeModel("Booked.", calls_tool("transfer_to_lead"))
    members = [member("Lead", "Clerk", lead), member("Clerk", "Lead", clerk)]
    graph = swarm.create_swarm(members, default_active_agent="Lead").compile(InMemorySaver())
    output = send(graph, whisper(to="Lead"), say("Ana", "A room, please."))
    assert output["active_agent"] == "Clerk" and SECRET not in clerk.texts[0]
    output = send(graph, say("Ana", "Thanks."))
    assert texts(output, "Ben") == ["A room, please.", "Booked.", "Thanks.", "Lead again."]
    assert caplog.text == ""


class WithFiles(BeliefState):
    files: dict


@pytest.mark.parametrize("keys", [(), ["files"]])
def test_a_deep_agents_files_stay_with_the_hearers_of_their_turn(keys):
    deepagents = pytest.importorskip("deepagents")
    model = FakeModel(
        *(calls_tool("write_file", file_path="/private.md", content=SECRET), "Saved."),
        *(calls_tool("write_file", file_path="/open.md", content="ZEBRA"), "Saved."),
        *(calls_tool("grep", pattern=SECRET), "Nothing."),
        *(calls_tool("ls", path="/"), "There."),
    )
    node = gated(deepagents.create_deep_agent(model), "Cleo", shared=True, keys=keys)
    chat = Chat(node, state=WithFiles)
    chat.send(whisper(to="Cleo"))
    chat.send(say("Ben", "Note this."))
    chat.send(say("Ben", "Search."))
    assert "private.md" not in model.texts[-1]
    chat.send(say("Ana", "List them.", to="Cleo"))
    listing = model.prompts[-1][-1].text
    assert "/private.md" in listing and "/open.md" in listing


def test_the_middleware_refuses_to_share_a_deep_agent():
    deepagents = pytest.importorskip("deepagents")
    middleware = [BeliefMiddleware("Cleo", shared=True, participants=PEOPLE)]
    with pytest.raises(TomError, match=r"`files`.*`gated`"):
        send(deepagents.create_deep_agent(FakeModel(), middleware=middleware), whisper(to="Cleo"))


class WithNote(AgentState):
    note: str


def test_a_key_that_is_written_in_private_reaches_no_wider_turn(caplog):
    seen = []

    def jot(state):
        seen.append(state.get("note"))
        return {"messages": [AIMessage("Noted.")], "note": state["messages"][-1].text[-5:]}

    inner = StateGraph(WithNote).add_node(jot).add_edge(START, "jot").compile()
    chat = Chat(gated(inner, "Cleo", shared=True, keys="note"), state=WithNote)
    for message in (whisper(to="Cleo"), say("Ana", "Again", to="Cleo"), say("Ben", "Aloud")):
        chat.send(message)
    assert chat.send(say("Ana", "Last.", to="Cleo"))["note"] == "Aloud"
    assert seen == [None, f"{SECRET}.", None, "Aloud"] and "write to 'note' stays" in caplog.text


def test_the_middleware_refuses_a_private_write_to_the_state():
    @tool
    def jot(runtime: ToolRuntime) -> Command:
        """Make a note."""
        done = ToolMessage("Done.", tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [done], "note": "Written."})

    def agent():
        middleware = [BeliefMiddleware("Cleo", shared=True, participants=PEOPLE)]
        model = FakeModel(calls_tool("jot"), "Done.")
        return create_agent(model, [jot], middleware=middleware, state_schema=WithNote)

    assert send(agent(), say("Ana", "Hello."))["note"] == "Written."
    with pytest.raises(TomError, match="`note`"):
        send(agent(), whisper(to="Cleo"))


def test_a_request_is_not_passed_on_to_hearers_of_the_reply_who_never_got_it():
    graph, clerk = desk(to_clerk(), to="present")
    output = send(graph, whisper(to="Lead"))
    assert SECRET in clerk.texts[0] and texts(output, "Ben") == []
    assert texts(output, "Ana")[-1] == "Booked."


def test_someone_with_a_display_name_gets_the_answer_to_a_request_that_was_passed_on():
    graph, _ = desk(to_clerk())
    output = send(graph, say(Person("U7", "Uma"), "I need a room.", to="Lead"))
    assert texts(output, "U7")[-1] == "Booked."
