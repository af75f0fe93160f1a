from uuid import uuid4

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.embeddings import WordEmbeddings
from support.models import FakeModel
from support.servers import OwnChroma, OwnPostgres
from support.workers import app, echo, exchanges, note, on, record, saver_at, send

from tomplugin.agents import ChromaRecall, erase, say
from tomplugin.agents.recall import index
from tomplugin.errors import StorageError


@pytest.fixture(scope="module")
def server():
    with OwnPostgres() as server:
        yield server


@pytest.mark.parametrize("lock", [True, False])
def test_postgres_crashes_mid_turn_and_comes_back(server, lock):
    from psycopg import OperationalError

    def crashing(prompt):
        server.crash()
        return echo(prompt)

    thread, failure = str(uuid4()), StorageError if lock else OperationalError
    with saver_at(server.url) as saver:
        graph = app(saver)
        send(graph, thread, note(0), lock=lock)
        saver.conn.timeout = 0.2
        with pytest.raises(failure):
            send(app(saver, crashing), thread, note(1), lock=lock)
        with pytest.raises(failure):
            send(graph, thread, note(1), lock=lock)
        server.start()
        saver.conn.timeout = 60
        send(graph, thread, note(1), lock=lock)
        send(graph, thread, note(2), lock=lock)
        assert record(graph, thread) == exchanges([0, 1, 2])


@pytest.mark.usefixtures("chroma")
def test_chroma_crashes_and_comes_back_and_no_prompt_shows_it(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(index, "REST_SECONDS", 0)
    steady, shaken = FakeModel(), FakeModel()

    def recall(**options):
        return ChromaRecall(60, **{"embeddings": WordEmbeddings(), **options})

    def talk(topic):
        given = {"messages": [say("Ana", f"The {topic} {n} went through.") for n in range(9)]}
        for graph in graphs:
            graph.invoke(given, on("t"))

    with OwnChroma(tmp_path) as server:
        saver, remote = InMemorySaver(), recall(url=server.url)
        graphs = [app(InMemorySaver(), steady, recall=recall()), app(saver, shaken, recall=remote)]
        talk("ticket")
        assert not caplog.records
        server.crash()
        talk("order")
        assert "without its index" in caplog.text
        strict = app(None, recall=recall(url=server.url, required=True))
        with pytest.raises(StorageError, match="Chroma"):
            strict.invoke({"messages": [say("Ana", f"Line {n}.") for n in range(20)]})
        with pytest.raises(StorageError, match="may still be in recall"):
            erase("gone", saver, recall=remote)

        server.start()
        caplog.clear()
        talk("refund")
        assert not caplog.records
        assert shaken.texts == steady.texts

        fresh = WordEmbeddings()
        another = app(saver, recall=recall(url=server.url, embeddings=fresh, required=True))
        another.invoke(note(0), on("t"))
        assert not [line for line in fresh.embedded if "went" in line]  # The gap was filled.
