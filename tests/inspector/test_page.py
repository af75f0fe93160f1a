import json
import re
import sqlite3

import pytest
from hypothesis import given, settings
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from support.busy import busy
from support.histories import histories

from tomplugin import BeliefNode, BeliefState, Person, TomError, Tracker, gated, say
from tomplugin.cli.main import main
from tomplugin.inspector import page
from tomplugin.inspector.threads import read_thread


def data_in(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


def inspect(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(["inspect", *map(str, arguments)])
    return exit.value.code


@settings(max_examples=25)
@given(history=histories)
def test_a_persons_page_does_not_depend_on_what_they_missed(history):
    plain, plotted = Tracker(), Tracker()
    for action in history:
        plain.record([action])
        plotted.record([action])
        plotted.say("Zed", "plotting", to=["Ana"], facts=[("key", "location", "vault")])
        plotted.enter("Yan", "hall", secretly=True)
    assert page(plotted, "Cleo") == page(plain, "Cleo")
    assert "vault" in page(plotted)


def plot(tracker):
    """Record a little of everything, and none of it where Cleo could perceive it."""
    tracker.join("plot", "Ana", "Zed")
    facts = [("launch", "time", "never")]
    said = tracker.say("Ana", "plotting", channel="plot", facts=facts)
    reply = tracker.say("Zed", "agreed", to=["Ana"], bcc=["Ben"], reply_to=said, facts=[])
    tracker.edit(said, "plotting again", facts=facts)
    tracker.grant(said, ["Ben"])
    tracker.retract(reply)
    tracker.trust("Ben", "Ana", False)
    tracker.say(Person("U9", "Eve"), "a namesake", to=["Zed"], facts=[])


def test_a_persons_page_does_not_depend_on_hidden_channels_edits_grants_or_trust():
    for seed in range(28):
        (plain, _), (plotted, _) = busy(seed), busy(seed, between=plot)
        assert data_in(page(plotted, "Cleo")) == data_in(page(plain, "Cleo")), seed
    assert "plotting again" in page(plotted)


def test_a_persons_page_has_no_words_that_their_view_lacks():
    for seed in range(70):
        tracker, _ = busy(seed)
        held, seen = str(data_in(page(tracker, "Cleo"))), tracker.view("Cleo").text()
        assert set(re.findall(r"Words \d+", held)) == set(re.findall(r"Words \d+", seen)), seed


@pytest.fixture(params=[BeliefState, MessagesState])
def database(request, tmp_path):
    builder = StateGraph(request.param)
    builder.add_node("beliefs", BeliefNode(participants=["Ana", "Ben", "Cleo"]))
    builder.add_node("cleo", gated(FakeListChatModel(responses=["Hello Ana."]), "Cleo"))
    builder.add_edge(START, "beliefs").add_edge("beliefs", "cleo")
    connection = sqlite3.connect(tmp_path / "chat.db", check_same_thread=False)
    graph = builder.compile(checkpointer=SqliteSaver(connection))
    messages = [say("Ana", "The code is 4412.", to=["Ben"]), say("Ana", "Hello Cleo.")]
    graph.invoke({"messages": messages}, {"configurable": {"thread_id": "one"}})
    graph.invoke({"messages": [say("Ben", "Later.")]}, {"configurable": {"thread_id": "one"}})
    graph.invoke({"messages": [say("Ben", "Elsewhere.")]}, {"configurable": {"thread_id": "two"}})
    connection.close()
    return tmp_path / "chat.db"


def test_a_thread_shows_the_prompt_behind_each_reply(database, tmp_path):
    before, output = database.read_bytes(), tmp_path / "page.html"
    assert inspect(database, "--thread", "one", "--output", output) == 0
    data = data_in(output.read_text(encoding="utf-8"))
    first, second = (str([data["parts"][n] for n in turn["prompt"]]) for turn in data["turns"])
    assert "Hello Cleo." in first and "Later." not in first and "Later." in second
    assert "4412" in str(data["wordings"]) and "4412" not in first + second
    assert "Elsewhere" not in str(data)
    assert database.read_bytes() == before


def test_the_prompt_behind_a_reply_opens_in_the_browser(database, show):
    tab = show(page(read_thread(str(database), "one")))
    tab.select_option("#chain-0", "Cleo")
    tab.click("#turn-title")
    assert "Later." in tab.inner_text("#prompt") and "4412" not in tab.inner_text("#prompt")


def test_a_persons_page_of_a_thread_has_no_other_agents_prompts(database, tmp_path):
    for person, turns, told in (("Cleo", 2, False), ("Ben", 0, True)):
        inspect(database, "--thread", "one", "--as", person, "-o", tmp_path / "page.html")
        data = data_in((tmp_path / "page.html").read_text(encoding="utf-8"))
        assert (len(data["turns"]), "4412" in str(data)) == (turns, told)


def test_bad_arguments_get_one_line(database, tmp_path, capsys):
    story = tmp_path / "story.txt"
    story.write_text("Ana entered the hall.")
    for arguments, cause in [
        ((database,), "name one with --thread"),
        ((database, "--thread", "three"), "'three' is not there"),
        ((story, "--thread", "one"), "not one"),
        ((story, "--output", story), "overwrite"),
        ((story, "--output", tmp_path / "missing" / "page.html"), "Cannot write"),
        ((story, "--as", "Anna"), "Did you mean 'Ana'"),
    ]:
        assert inspect(*arguments) == 1
        assert cause in capsys.readouterr().err
    assert story.read_text() == "Ana entered the hall."


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_a_thread_that_is_stuck_on_a_bad_message_can_be_inspected(state, tmp_path, capsys):
    builder = StateGraph(state).add_node("beliefs", BeliefNode(["Ana", "Ben"]))
    thread = {"configurable": {"thread_id": "1"}}
    with SqliteSaver.from_conn_string(str(tmp_path / "stuck.db")) as saver:
        graph = builder.add_edge(START, "beliefs").compile(saver)
        graph.invoke({"messages": [say("Ana", "Hello.")]}, thread)
        with pytest.raises(TomError):
            graph.invoke({"messages": [say("Ana", "Psst.", to="Zed", id="bad")]}, thread)
    assert inspect(tmp_path / "stuck.db", "--output", tmp_path / "page.html") == 0
    assert "'bad'" in capsys.readouterr().err
    data = data_in((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert data["wordings"] == [["", "Ana", "Hello.", []]]


def test_only_its_owner_may_read_a_page(tmp_path):
    story, new, old = (tmp_path / name for name in ("story.txt", "new.html", "old.html"))
    story.write_text("Ana entered the hall.")
    old.touch()
    old.chmod(0o644)
    for output in (new, old):
        assert inspect(story, "--output", output) == 0
        assert output.stat().st_mode & 0o777 == 0o600
