"""Any number of threads on one tracker."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from operator import add
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, RemoveMessage, SystemMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command
from support.databases import Home
from support.graphs import in_a_row
from support.models import FakeModel, calls_tool

from benchmarks.threads import InstantReader
from tomplugin import BeliefMiddleware, BeliefNode, BeliefState, Tracker, gated, say, visible
from tomplugin.agents import Verdict, join, prompt_for, retract, stream_for
from tomplugin.errors import InputError

TEAM = ["Ana", "Ben", "Tom", "Aide"]


def on(thread):
    return {"configurable": {"thread_id": thread}}


def echo(prompt):
    return f"Re {prompt[-1].text.rpartition(': ')[2]}"


def new_tracker():
    tracker = Tracker(participants=TEAM, reader=InstantReader())
    tracker.join("launch", "Ana", "Ben", "Aide")
    return tracker


class Bot:
    def __init__(self, tracker, agent=None, state=BeliefState, saver=None, **options):
        self.model = FakeModel(echo)
        gate = gated(agent or self.model, "Aide", shared=True, tracker=tracker, **options)
        self.graph = in_a_row(gate, state=state).compile(saver or InMemorySaver())

    def send(self, thread, *messages):
        return self.graph.invoke({"messages": list(messages)}, on(thread))


@pytest.fixture
def tracker():
    return new_tracker()


@tool
def look_up() -> str:
    """Look something up."""
    return "The ledger says 7731."


def looking_model():
    return FakeModel(lambda m: "Found." if m[-1].type == "tool" else calls_tool("look_up")(m))


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_a_turn_has_what_other_threads_and_the_host_recorded_if_its_hearers_may(tracker, state):
    bot = Bot(tracker, state=state)
    bot.send("launch", say("Ana", "Thursday it is.", channel="launch"))
    bot.send("ana", say("Ana", "I am resigning.", to="Aide"))
    tracker.say("Ben", "Bring cake.", channel="launch")
    result = bot.send("ben", say("Ben", "News?", to="Aide"))
    given = bot.model.texts[-1]
    assert "Thursday it is." in given and "Bring cake." in given and "resigning" not in given
    assert [message.text for message in result["messages"]] == ["News?", "Re News?"]
    assert not result.get("belief_log") and "Thursday" not in repr(result)
    assert "Re News?" in tracker.view("Ben").text() and "News" not in tracker.view("Ana").text()


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_another_worker_goes_on_from_the_database_with_the_tool_traffic(kind, tmp_path):
    with Home(kind, tmp_path) as home:
        first, second = (home.open(TEAM, reader=InstantReader()) for _ in range(2))
        Bot(first, create_agent(looking_model(), [look_up])).send("1", say("Ana", "Hm?", to="Aide"))
        bot = Bot(second)
        bot.send("2", say("Ana", "Again?", to="Aide"))
        bot.send("3", say("Ben", "And me?", to="Aide"))
        assert ["7731" in text for text in bot.model.texts] == [True, False]
        assert "7731" not in first.view().text() and "Re Again?" in first.view("Ana").text()
        first.erase(person="Ana")
        assert "7731" not in home.everything()


@pytest.mark.parametrize("middleware", [False, True])
def test_turns_that_run_at_once_each_answer_their_own_message(tracker, middleware):
    sent = {
        "launch": say("Ana", "one", channel="launch"),
        "other": say("Ben", "two", channel="launch"),
        "ben": say("Ben", "three", to="Aide"),
    }
    together = threading.Barrier(len(sent), timeout=60)

    def answer(prompt):
        together.wait()  # No lock is held here, or the others would never arrive.
        if prompt[-1].type != "tool":
            return AIMessage("", tool_calls=[{"name": "look_up", "args": {}, "id": "call_0"}])
        return echo(prompt[:-2])

    own = [BeliefMiddleware("Aide", shared=True, tracker=tracker)] * middleware
    agent = create_agent(FakeModel(answer), [look_up], middleware=own)
    graph = agent if middleware else Bot(tracker, agent).graph
    for message in sent.values():  # Each turn then begins after all three have been said.
        BeliefNode(tracker=tracker).invoke({"messages": [message]})
    with ThreadPoolExecutor(len(sent)) as pool:
        states = pool.map(lambda id: graph.invoke({"messages": [sent[id]]}, on(id)), sent)
        assert [state["messages"][-1].text for state in states] == ["Re one", "Re two", "Re three"]
    assert "three" not in tracker.view("Ana").text() and "Re two" in tracker.view("Ana").text()


def test_asynchronous_threads_share_the_log(tracker):
    graph = Bot(tracker).graph

    async def run():
        given = ({"messages": [say(one, f"from {one}", to="Aide")]} for one in TEAM[:3])
        return await asyncio.gather(*(graph.ainvoke(g, on(str(n))) for n, g in enumerate(given)))

    for person, state in zip(TEAM, asyncio.run(run()), strict=False):
        assert state["messages"][-1].text == f"Re from {person}"
        assert tracker.view(person).text().count("Re from") == 1


def test_someone_who_joins_while_the_model_runs_does_not_get_the_reply(tracker):
    def slow(prompt):
        tracker.join("launch", "Tom", history=True)
        return "Made from what Ana and Ben know."

    Bot(tracker, slow).send("launch", say("Ana", "Well?", channel="launch"))
    told = tracker.view("Aide").shared_with(["Tom"]).text()
    assert "Well?" in told and "Made from" not in told and "Made from" in tracker.view("Ben").text()


@pytest.mark.parametrize("always", [False, True])
def test_rewinding_says_nothing_twice_and_hands_the_reply_back(tracker, always):
    bot = Bot(tracker, always=always)
    bot.send("t", say("Ana", "one", channel="launch"))
    bot.send("t", say("Ana", "two", channel="launch"))
    before = tracker.now
    due = [one for one in bot.graph.get_state_history(on("t")) if one.next]
    replies = [bot.graph.invoke(None, one.config)["messages"][-1] for one in due]
    assert [reply.text for reply in replies] == ["Re two"] * 2 + ["Re one"] * 2
    assert all(reply.response_metadata["tomplugin_repeated"] for reply in replies)
    assert tracker.now == before and len(bot.model.prompts) == 2


def test_the_middleware_does_not_call_its_model_for_a_message_that_it_has_answered(tracker):
    model, message = FakeModel(echo), say("Ana", "one", to="Aide")
    agent = create_agent(model, middleware=[BeliefMiddleware("Aide", tracker=tracker)])
    replies = [agent.invoke({"messages": [message]})["messages"][-1] for _ in range(2)]
    assert replies[0].id == replies[1].id and len(model.prompts) == 1


def test_two_workers_with_one_message_say_one_reply(tracker):
    message, together = say("Ana", "one", to="Aide"), threading.Barrier(2, timeout=60)
    bot = Bot(tracker, lambda prompt: f"Reply {together.wait()}")
    with ThreadPoolExecutor(2) as pool:
        states = list(pool.map(lambda thread: bot.send(thread, message.model_copy()), "ab"))
    assert len({state["messages"][-1].text for state in states}) == 1
    assert tracker.view("Ana").text().count("Reply") == 1


def test_an_old_branch_does_not_undo_an_edit_but_a_new_edit_may(tracker):
    bot = Bot(tracker, when=lambda turn: False)

    def standing():
        return tracker.view("Ben").events()[-1].text

    bot.send("t", say("Ana", "first", channel="launch", id="m"))
    old = bot.graph.get_state(on("t")).config
    bot.send("t", say("Ana", "second", channel="launch", id="m"))
    edited = bot.graph.get_state(on("t")).config
    bot.graph.invoke({"messages": []}, old)
    assert standing() == "second"
    bot.graph.invoke({"messages": [say("Ana", "first", channel="launch", id="m")]}, edited)
    assert standing() == "first"
    tracker.edit("m", "third")
    bot.send("t")
    assert standing() == "third"


def test_the_host_s_edits_retractions_and_erasures_reach_later_prompts(tracker):
    bot = Bot(tracker)
    for word in ("alpha", "beta", "gamma"):
        Bot(tracker, lambda prompt: "Fine.").send(word, say("Ana", word, to="Aide", id=word[0]))
    bot.send("t", say("Ana", "delta", to="Aide", id="d"))
    tracker.edit("a", "omega")
    tracker.retract("b")
    bot.send("u", say("Ana", "Well?", to="Aide"), retract("g"))
    given = bot.model.texts[-1]
    assert "omega" in given and not any(word in given for word in ("alpha", "beta", "gamma"))
    tracker.erase("d")
    bot.send("t", say("Ana", "And now?", to="Aide"))
    assert "Ana: delta" not in bot.model.texts[-1]


def test_a_thread_does_not_bring_back_a_log_that_was_erased(tracker):
    bot = Bot(tracker, when=lambda turn: turn.message.text != "beta")
    for word in ("alpha", "beta"):
        bot.send("t", say("Ana", word, to="Aide"))
    tracker.erase(everything=True)
    bot.send("t", say("Ana", "gamma", to="Aide"))
    assert tracker.view("Ana").text() == "Ana: gamma\nAide: Re gamma"


def test_a_system_message_stays_in_its_thread(tracker):
    bot = Bot(tracker)
    for thread in ("one", "two"):
        bot.send(thread, SystemMessage(f"Rule {thread}", id="rule"), say("Ana", "Hi", to="Aide"))
    bot.send("one", say("Ana", "Again", to="Aide"))
    assert [prompt[0].text for prompt in bot.model.prompts] == ["Rule one", "Rule two", "Rule one"]
    assert "Rule two" not in bot.model.texts[-1]


def test_a_tool_node_s_result_belongs_to_its_own_thread_s_call(tracker):
    @tool
    def private() -> str:
        """Look in Ana's file, while another thread makes a call with the same id."""
        with pytest.raises(RuntimeError):
            graph.invoke({"messages": [say("Ben", "Boom", channel="launch")]}, on("launch"))
        return "Ana earns 7731."

    def answer(prompt):
        if prompt[-1].type == "tool":
            return "Done."
        name = "private" if "Pay" in prompt[-1].text else "boom"
        return AIMessage("", tool_calls=[{"name": name, "args": {}, "id": "call_0"}])

    @tool
    def boom() -> str:
        """Fail."""
        raise RuntimeError

    builder = StateGraph(MessagesState).add_edge(START, "aide").add_edge("tools", "aide")
    builder.add_node("aide", gated(FakeModel(answer), "Aide", shared=True, tracker=tracker))
    builder.add_node("read", BeliefNode()).add_edge("read", "tools")
    builder.add_node("tools", ToolNode([private, boom], handle_tool_errors=False))
    builder.add_conditional_edges("aide", tools_condition, {"tools": "read", "__end__": "__end__"})
    graph = builder.compile()
    state = graph.invoke({"messages": [say("Ana", "Pay?", to="Aide")]}, on("ana"))
    assert state["messages"][-1].text == "Done."
    asked = [say("Ben", "Well?", channel="launch")]
    assert "7731" not in str(prompt_for(asked, "Aide", shared=True, tracker=tracker))


def test_an_ungated_model_s_reply_goes_to_its_own_thread_s_audience(tracker):
    def model(state):
        tracker.say("Ben", "Meanwhile.", channel="launch")
        return {"messages": [AIMessage("Between us.")]}

    graph = in_a_row(BeliefNode(tracker=tracker), model, BeliefNode()).compile()
    graph.invoke({"messages": [say("Ana", "Psst.", to="Tom")]})
    assert ["Between us" in tracker.view(one).text() for one in TEAM[:3]] == [True, False, True]


def test_a_bad_message_is_refused_once_and_never_delivered(tracker):
    bot = Bot(tracker)
    with pytest.raises(InputError) as refused:
        bot.send("t", say("Tom", "Let me in.", channel="launch", id="bad"))
    assert refused.value.message_id == "bad"
    tracker.join("launch", "Tom")
    assert bot.send("t", say("Tom", "Hi.", channel="launch"))["messages"][-1].text == "Re Hi."
    assert "Let me in" not in tracker.view().text()
    with pytest.raises(InputError, match="Bem"):
        bot.send("u", say("Ana", "Hi.", to="Bem"))


def test_a_message_sent_again_to_fewer_people_is_refused(tracker):
    bot = Bot(tracker)
    bot.send("t", say("Ana", "Hush.", to=["Aide", "Ben"], id="m"))
    with pytest.raises(InputError):
        bot.send("t", say("Ana", "Hush.", to=["Aide"], id="m"))


def test_messages_with_no_id_are_told_apart_by_their_thread(tracker):
    class Appending(TypedDict):
        messages: Annotated[list, add]

    bot = Bot(tracker, state=Appending)
    for thread, person in (("a", "Ana"), ("b", "Ben"), ("a", "Ana")):
        bot.send(thread, {"role": "user", "name": person, "content": "hi"})
    assert tracker.view("Tom").text().count(": hi") == 3 == len(bot.model.prompts)
    with pytest.raises(InputError, match="needs an id"):
        gated(echo, "Aide", tracker=tracker).invoke({"messages": [("user", "hi")]})


def test_looking_at_a_thread_needs_the_tracker_and_records_nothing(tracker):
    bot = Bot(tracker)
    tracker.say("Ben", "Elsewhere.", channel="launch")
    state, before = bot.send("t", say("Ana", "one", to="Aide")), tracker.now
    assert [m.text for m in visible(state, "Ana", tracker=tracker)] == ["one", "Re one"]
    assert visible(state, "Ben", tracker=tracker) == []
    with pytest.raises(InputError, match="tracker="):
        visible(state, "Ben")
    assert "Elsewhere" in str(prompt_for([say("Ben", "Hm?")], "Aide", tracker=tracker))
    assert tracker.now == before


def test_a_stream_has_the_viewer_s_part_of_its_own_thread(tracker):
    bot = Bot(tracker)
    bot.send("t", say("Ana", "one", channel="launch", id="m"))

    def streamed(viewer, *messages):
        found = stream_for(bot.graph, viewer, {"messages": list(messages)}, on("t"))
        return [m.text for m in found if m.type in ("human", "ai", "remove")]

    assert streamed("Ben", RemoveMessage("m"), say("Ana", "two", channel="launch")) == [
        "two",
        "Re two",
    ]
    assert streamed("Ben", say("Ana", "three", to="Aide")) == []


def test_a_draft_that_waits_for_approval_is_sent_once_to_its_first_hearers(tracker):
    bot = Bot(tracker, checks=[lambda draft: Verdict("interrupt")])
    bot.send("t", say("Ana", "one", channel="launch"))
    tracker.join("launch", "Tom")
    tracker.say("Tom", "Hello.", channel="launch")
    assert bot.graph.invoke(Command(resume=True), on("t"))["messages"][-1].text == "Re one"
    assert ["Re one" in tracker.view(one).text() for one in TEAM[:3]] == [True, True, False]


def test_a_thread_with_its_own_log_goes_on_once_it_is_imported_with_its_tool_traffic():
    saver, agent = InMemorySaver(), create_agent(looking_model(), [look_up])
    old = Bot(None, agent, saver=saver, participants=TEAM, reader=InstantReader())
    old.send("t", join("ops", "Ana", "Aide"), say("Ana", "Hm?", channel="ops"))
    tracker = Tracker(reader=InstantReader())
    with pytest.raises(InputError, match="import_from"):
        Bot(tracker, saver=saver).send("t")
    tracker.import_from(old.graph.get_state(on("t")))
    bot = Bot(tracker, saver=saver)
    bot.send("t", say("Ana", "Again?", channel="ops"))
    assert "7731" in bot.model.texts[-1] and bot.model.texts[-1].count("Hm?") == 1


def test_settings_that_contradict_the_tracker_are_refused(tracker):
    given = {"messages": [say("Ana", "Hi.")]}
    for options in ({"rules": "tomi"}, {"reader": InstantReader()}):
        with pytest.raises(InputError):
            BeliefNode(tracker=tracker, **options).invoke(given)
    with pytest.raises(InputError, match="Tracker"):
        BeliefNode(tracker="team.db")
    with pytest.raises(InputError, match="different trackers"):
        in_a_row(BeliefNode(tracker=tracker), BeliefNode(tracker=Tracker())).compile().invoke(given)


def test_an_agent_that_is_handed_over_to_again_takes_another_turn(tracker):
    steps = iter([Command(goto="aide"), Command(goto="aide"), None])
    worker = FakeModel("First.", "Second.")
    builder = StateGraph(BeliefState).add_edge(START, "tom").add_edge("aide", "tom")
    builder.add_node("tom", gated(lambda prompt: next(steps), "Tom", tracker=tracker))
    builder.add_node("aide", gated(worker, "Aide"))
    state = builder.compile().invoke({"messages": [say("Ana", "Go.")]})
    assert [message.text for message in state["messages"]] == ["Go.", "First.", "Second."]


def test_the_same_id_and_words_from_someone_else_do_not_get_the_first_one_s_reply(
    tracker,
):
    bot = Bot(tracker)
    bot.send("ana", say("Ana", "Hi.", to="Aide", id="1"))
    with pytest.raises(InputError, match="another source"):
        bot.send("ben", say("Ben", "Hi.", to="Aide", id="1"))
