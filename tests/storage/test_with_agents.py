"""Importing and erasing, for what agents keep beside the events."""

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from support.embeddings import WordEmbeddings
from support.graphs import in_a_row
from support.models import FakeModel, calls_tool
from support.workers import app, on

from tomplugin import Tracker
from tomplugin.agents import BeliefNode, ChromaRecall, belief_tools, gated, say
from tomplugin.errors import StorageError


def test_an_imported_thread_goes_on_with_its_tool_traffic_until_that_is_erased(home):
    def graph(model, **options):
        agent = create_agent(model, belief_tools())
        node = gated(agent, "Cleo", participants=["Ana", "Ben", "Cleo"], **options)
        return in_a_row(node).compile(saver)

    saver = InMemorySaver()
    before = graph(FakeModel(calls_tool("my_beliefs"), "Noted."))
    before.invoke({"messages": [say("Ana", "The code is 771942.", id="m")]}, on("1"))
    home.open([]).import_from(before.get_state(on("1")))

    tracker, model = home.open([]), FakeModel("Hello.", "Goodbye.")
    after = graph(model, tracker=tracker)
    after.invoke({"messages": [say("Ben", "Hi.")]}, on("1"))
    assert [one.type for one in model.prompts[0]].count("tool") == 1
    assert tracker.view().text().count("771942") == 1

    tracker.erase("m")
    after.invoke({"messages": [say("Ben", "Bye.")]}, on("1"))
    assert "771942" not in home.everything() + repr(model.prompts[-1])

    tracker.erase(person="Ben")
    after.invoke({"messages": [say("Ana", "Alone?")]}, on("1"))
    assert "Ben" not in repr(model.prompts[-1]) and "Bye." not in home.everything()


def test_erasing_reaches_recall_from_any_process(sqlite, tmp_path):
    import chromadb

    client = chromadb.PersistentClient(tmp_path / "chroma")
    recall = ChromaRecall(client=client, embeddings=WordEmbeddings(), budget=60)
    tracker = sqlite.open()
    for number in range(40):
        tracker.say("Ana", f"Remark number {number} about the plan.", id=str(number), facts=[])
    graph = app(None, FakeModel("Yes."), tracker=tracker, recall=recall)
    ways = [
        lambda: tracker.erase("0"),
        lambda: sqlite.open().erase("1", recall=recall),
        lambda: sqlite.open().erase("2") or tracker.view(),
    ]
    for erase in ways:
        graph.invoke({"messages": [say("Ben", "What of the plan?")]})
        assert client.list_collections()
        erase()
        assert not client.list_collections()


def test_a_recall_that_is_down_is_reported_and_the_log_is_erased_all_the_same(sqlite):
    class Down:
        def erase(self, conversation):
            raise StorageError("Cannot use Chroma.")

    tracker = sqlite.open()
    tracker.say("Ana", "The code is 771942.", id="m", facts=[])
    with pytest.raises(StorageError, match=r"erase again.*Chroma"):
        tracker.erase("m", recall=Down())
    assert "771942" not in sqlite.everything() + tracker.view().text()


@pytest.mark.parametrize("by_graph", [False, True])
def test_a_new_participant_whose_name_looks_like_a_known_one_is_someone_else(tmp_path, by_graph):
    path, people = tmp_path / "team.db", ["An Nguyen", "Bo"]
    Tracker.open(path, ["Nguyen", "Bo"]).close()
    for _ in range(2):
        with Tracker.open(path, () if by_graph else people) as tracker:
            if by_graph:
                BeliefNode(people, tracker=tracker).invoke({"messages": []})
            tracker.say("Bo", "For An.", to="An Nguyen")
            assert tracker.view("Nguyen").text() == "" and len(tracker.view().people()) == 3


def test_a_code_that_a_tool_took_out_of_an_erased_message_goes_too(tmp_path):
    tracker = Tracker(participants=["Ana", "Aide"])
    tracker.say("Ana", "Ring me on 5550142 about QX77 in 2027.", to="Aide", id="m", facts=[])
    tracker.say("Ana", "Welcome to 2027.", facts=[])

    @tool
    def dial(number: str) -> str:
        """Ring a number."""
        return f"No answer from {number} on case QX77 in 2027."

    agent = create_agent(FakeModel(calls_tool("dial", number="5550142"), "Done."), [dial])
    graph = in_a_row(gated(agent, "Aide", tracker=tracker)).compile()
    graph.invoke({"messages": [say("Ana", "Try it.", to="Aide")]})
    tracker.erase("m")
    tracker.save(path := tmp_path / "log.jsonl")
    assert "from [erased] on case [erased] in 2027" in (saved := path.read_text())
    assert "5550142" not in saved
