from hashlib import shake_128

import chromadb
import numpy as np
import pytest
from chromadb.api.models.Collection import Collection
from support.embeddings import WordEmbeddings
from support.graphs import PEOPLE, in_a_row
from support.models import FakeModel

from tomplugin import Tracker, embeddings
from tomplugin.agents import ChromaRecall, Turn, current_turn, gated, say
from tomplugin.agents.recall.vectors import Embedder
from tomplugin.beliefs import views
from tomplugin.errors import ModelError

OLD = "My sister breeds alpacas in Peru."


def noise(texts):
    """Return random vectors, on which an approximate search does worst."""
    rows = [np.frombuffer(shake_128(text.encode()).digest(64), dtype=np.int8) for text in texts]
    return np.array(rows, dtype=np.float32)


def filled(count=400, hidden=False):
    tracker = Tracker(participants=PEOPLE)
    tracker.say("Ana", OLD, id="old", facts=[])
    for number in range(count):
        tracker.say("Ana", f"Ticket {number} went through.", facts=[])
        if hidden:
            tracker.say("Ana", f"Ticket {number} is a fraud.", to="Ben", facts=[])
    return tracker


def turn_of(tracker, person="Cleo"):
    return Turn(person, (), False, tracker._key, tracker.view(person))


def found(recall, turn, query="alpacas", count=8):
    return [percept.text for percept in recall.search(turn, query, count)]


def spied(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)

    def spy(*arguments, **options):
        calls.append(arguments)
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, spy)
    return calls


@pytest.fixture
def client(tmp_path):
    return chromadb.PersistentClient(tmp_path)


def test_hidden_lines_in_the_same_collection_change_nothing(monkeypatch, client):
    monkeypatch.setattr(embeddings, "load", lambda: None)
    monkeypatch.setattr(embeddings, "embed_many", noise)
    recall, results = ChromaRecall(client=client, required=True, timeout=300), []
    for hidden in (False, True):
        tracker = filled(hidden=hidden)
        found(recall, turn_of(tracker, "Ben"))
        results.append([found(recall, turn_of(tracker), f"fraud {n}", 40) for n in range(5)])
    assert sorted(one.count() for one in client.list_collections()) == [401, 801]
    assert results[0] == results[1]

    # What the search leaves out is scored here, to the same result.
    query = Collection.query

    def forgetful(self, *arguments, n_results, **options):
        return query(self, *arguments, **options, n_results=n_results // 8)

    monkeypatch.setattr(Collection, "query", forgetful)
    assert [found(recall, turn_of(tracker), f"fraud {n}", 40) for n in range(5)] == results[0]


def test_a_later_turn_reads_only_what_is_new_and_writes_are_small(monkeypatch, client):
    writes, reads, searches = (spied(monkeypatch, Collection, n) for n in ("add", "get", "query"))
    tracker, model = filled(), FakeModel()
    recall = ChromaRecall(200, client=client, embeddings=WordEmbeddings(), timeout=300)
    graph = in_a_row(gated(model, "Cleo", tracker=tracker, recall=recall)).compile()
    graph.invoke({"messages": [say("Ben", "Hello.", facts=[])]})
    assert [len(ids) for _, ids, _ in writes] == [300, 102]

    reads.clear()
    perceived = spied(monkeypatch, views, "perceive")
    tracker.edit(tracker.say("Ana", "Oops.", facts=[]), "Never mind.", facts=[])
    graph.invoke({"messages": [say("Ben", "Who has alpacas?", facts=[])]})
    assert OLD in model.texts[-1]
    assert len(searches) == 2
    assert sum(len(ids) for _, ids in reads) < 50
    assert len(perceived) < 150


def test_a_batch_holds_one_audience():
    class Batches(WordEmbeddings):
        def embed_documents(self, texts):
            batches.append({"fraud" in text for text in texts})
            return super().embed_documents(texts)

    batches = []
    found(ChromaRecall(embeddings=Batches()), turn_of(filled(5, hidden=True), "Ben"))
    assert batches == [{False}, {True}]


def test_it_chooses_only_among_the_percepts_that_it_is_given():
    tracker, recall = filled(40), ChromaRecall(100, embeddings=WordEmbeddings())
    tracker.say("Ben", "Who has alpacas?", facts=[])
    turn = turn_of(tracker)
    old, *rest = turn.view.events()
    assert old in recall(turn, [old, *rest])
    assert old not in recall(turn, rest)
    assert OLD in found(recall, turn)


def test_a_folder_that_the_host_has_open_is_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = chromadb.PersistentClient(tmp_path.name, chromadb.Settings(allow_reset=True))
    own.create_collection("handbook", embedding_function=None)
    recall = ChromaRecall(path=tmp_path.name, embeddings=WordEmbeddings(), required=True)
    turn = turn_of(filled(5))
    assert OLD in found(recall, turn)
    assert own.count_collections() == 2
    recall.erase(turn.conversation)
    assert [one.name for one in own.list_collections()] == ["handbook"]


@pytest.mark.parametrize("what", [{"id": "old"}, {"person": "Ana"}, {"everything": True}])
def test_erasing_reaches_a_recall_that_only_a_tool_used(what, client):
    tracker, recall = filled(5), ChromaRecall(client=client, embeddings=WordEmbeddings())

    def agent(prompt):
        turns.append(current_turn())
        return found(recall, current_turn())[0]

    turns = []
    graph = in_a_row(gated(agent, "Cleo", tracker=tracker)).compile()
    graph.invoke({"messages": [say("Ben", "Hello.", facts=[])]})
    assert client.list_collections()
    tracker.erase(**what)
    assert not client.list_collections()
    found(recall, turns[0])  # A turn that was still running puts nothing back.
    assert not client.list_collections()


def test_erasing_deletes_the_files_of_vectors(client, tmp_path):
    tracker, recall = filled(1_000), ChromaRecall(client=client, embeddings=WordEmbeddings())
    found(recall, turn_of(tracker))
    vector = Embedder(WordEmbeddings()).vectors([f"Ana: {OLD}"]).astype(np.float32).tobytes()
    assert any(vector in file.read_bytes() for file in tmp_path.glob("*/*"))
    tracker.erase("old", recall=recall)
    assert not list(tmp_path.glob("*/*"))


def test_a_default_model_that_is_missing_is_reported_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(tmp_path))
    embeddings._model.cache_clear()
    with pytest.raises(ModelError, match="which has no"):
        ChromaRecall()
