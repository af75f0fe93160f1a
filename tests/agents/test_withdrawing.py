"""What tools found goes with the message or grant that let them, also in a running turn."""

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from support.graphs import in_a_row
from support.models import FakeModel, calls_tool

from benchmarks.threads import InstantReader
from tomplugin import Tracker, gated, say
from tomplugin.agents import Verdict, current_turn

ENDINGS = {
    "revoke": (lambda t: t.grant("m", "Tom"), lambda t, _: t.revoke("m", "Tom")),
    "retract": (lambda t: t.grant("m", "Tom"), lambda t, id: t.retract(id)),
    "quit": (lambda t: t.join("ops", "Tom", history=True), lambda t, _: t.quit("ops", "Tom")),
    "close": (lambda t: t.publish("ops"), lambda t, _: t.publish("ops", False)),
}


@pytest.fixture
def tracker():
    tracker = Tracker(participants=["Ana", "Ben", "Tom", "Aide"], reader=InstantReader())
    tracker.join("ops", "Ana", "Aide")
    tracker.say("Ana", "The vault opens to 9931.", channel="ops", id="m")
    return tracker


@tool
def search() -> str:
    """Quote the view."""
    return f"Found: {current_turn().view.text()}"


def asking(tracker, meanwhile=lambda: None):
    """Return a function that asks an agent which searches once, and returns its last prompt."""
    model = FakeModel(calls_tool("search"), lambda _: (meanwhile(), "Done.")[1], "Noted.")
    gate = gated(create_agent(model, [search]), "Aide", shared=True, tracker=tracker)
    graph = in_a_row(gate).compile()

    def ask(person, **options):
        graph.invoke({"messages": [say(person, "Well?", to="Aide", **options)]})
        return model.texts[-1]

    return ask


@pytest.mark.parametrize("is_mid_turn", [False, True])
@pytest.mark.parametrize("ending", ENDINGS)
def test_tool_results_go_with_a_grant_however_it_ends(tracker, ending, is_mid_turn):
    give, end = ENDINGS[ending]
    id = give(tracker)
    ask = asking(tracker, lambda: is_mid_turn and end(tracker, id))
    assert "Found: Ana: The vault" in ask("Tom")
    if not is_mid_turn:
        end(tracker, id)
    assert "9931" not in ask("Tom")


def test_tool_results_stay_when_a_hearer_loses_nothing_that_the_agent_had(tracker):
    tracker.join("board", "Ana", "Ben")
    tracker.say("Ana", "Hush.", channel="board")
    for channel in ("board", "empty"):
        tracker.join(channel, "Tom", history=True)
    ask = asking(tracker)
    ask("Tom")
    for channel in ("board", "empty"):
        tracker.quit(channel, "Tom")
    assert "Found" in ask("Tom")


def test_a_running_turn_does_not_write_erased_words_back(tracker, tmp_path):
    asking(tracker, lambda: tracker.erase("m"))("Ana")
    tracker.save(tmp_path / "log.jsonl")
    assert "9931" not in (tmp_path / "log.jsonl").read_text()
    assert tracker.view("Ana").text().endswith("Aide: Done.")


def test_an_erasure_outside_a_running_turn_s_view_costs_it_nothing(tracker):
    ask = asking(tracker, lambda: tracker.erase("m"))
    ask("Tom")
    assert "Found" in ask("Tom")


@pytest.mark.parametrize("what", [{"id": "q"}, {"person": "Ana"}, {"everything": True}])
def test_a_turn_whose_request_is_erased_meanwhile_says_nothing(tracker, what, caplog):
    asking(tracker, lambda: tracker.erase(**what))("Ana", id="q")
    assert "Done." not in tracker.view().text() and "was erased" in caplog.text


@pytest.mark.parametrize("end", [lambda t: t.revoke("m", "Tom"), lambda t: t.erase("m")])
def test_a_draft_is_dropped_if_its_source_is_withdrawn_while_it_awaits_approval(tracker, end):
    tracker.grant("m", "Tom")
    model = FakeModel(calls_tool("search"), "Done.")
    checks = [lambda draft: Verdict("interrupt")]
    gate = gated(create_agent(model, [search]), "Aide", shared=True, tracker=tracker, checks=checks)
    graph, thread = in_a_row(gate).compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"messages": [say("Tom", "Well?", to="Aide")]}, thread)
    end(tracker)
    assert graph.invoke(Command(resume=True), thread)["messages"][-1].text == "Well?"
    graph.invoke({"messages": [say("Tom", "And?", to="Aide")]}, thread)
    assert ["9931" in text for text in model.texts[-2:]] == [True, False]


@tool
def confirm() -> str:
    """Wait for a person."""
    return interrupt("Go on?")


@pytest.mark.parametrize(
    ("meanwhile", "goes_on"),
    [
        (lambda t: t.revoke("m", "Tom"), False),
        (lambda t: t.erase("m"), False),
        (lambda t: t.erase("other"), True),
    ],
)
def test_a_paused_agent_goes_on_only_with_a_prompt_that_it_may_still_have(
    tracker, meanwhile, goes_on, caplog
):
    tracker.grant("m", "Tom")
    tracker.say("Ben", "Hush.", to=["Aide"], id="other")
    model = FakeModel(calls_tool("confirm"), "Done.")
    gate = gated(create_agent(model, [confirm]), "Aide", shared=True, tracker=tracker)
    graph, thread = in_a_row(gate).compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"messages": [say("Tom", "Well?", to="Aide")]}, thread)
    meanwhile(tracker)
    graph.invoke(Command(resume="Yes."), thread)
    assert len(model.texts) == 1 + goes_on
    assert ("paused turn is dropped" in caplog.text) != goes_on
    assert graph.invoke({"messages": []}, thread)["messages"][-1].text == "Done."
    assert ("9931" in model.texts[-1]) == goes_on


@pytest.mark.parametrize("change", [lambda t: t.retract("m"), lambda t: t.edit("m", "Never mind.")])
def test_a_tool_result_goes_with_the_words_that_it_quoted(tracker, change):
    ask = asking(tracker)
    assert "9931" in ask("Ana").partition("Found:")[2]
    change(tracker)
    assert "9931" not in (given := ask("Ana")) and "This result is withheld" in given


def test_a_tool_result_outlasts_the_retraction_of_like_words_outside_its_view(tracker):
    tracker.say("Ana", "Well?", to=["Aide"], id="like")
    ask = asking(tracker)
    ask("Tom")
    tracker.retract("like")
    assert "Found: Tom: Well?" in ask("Tom")
