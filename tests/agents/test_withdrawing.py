"""What tools found goes with the grant that let them, also if it ends while the turn runs."""

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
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
def test_what_is_withdrawn_while_a_turn_is_paused_is_not_in_later_prompts(tracker, end):
    tracker.grant("m", "Tom")
    model = FakeModel(calls_tool("search"), "Done.")
    checks = [lambda draft: Verdict("interrupt")]
    gate = gated(create_agent(model, [search]), "Aide", shared=True, tracker=tracker, checks=checks)
    graph, thread = in_a_row(gate).compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"messages": [say("Tom", "Well?", to="Aide")]}, thread)
    end(tracker)
    assert graph.invoke(Command(resume=True), thread)["messages"][-1].text == "Done."
    graph.invoke({"messages": [say("Tom", "And?", to="Aide")]}, thread)
    assert ["9931" in text for text in model.texts[-2:]] == [True, False]
