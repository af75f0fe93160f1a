import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.openai_server import STALLED, OpenAIServer
from support.workers import app, echo, exchanges, note, on, record, saver_at, send

from tomplugin.errors import ModelError, StorageError
from tomplugin.models import chat_model


def test_a_model_that_hangs_times_out_and_the_turn_can_be_taken_again(place, monkeypatch):
    lock = isinstance(place, str)
    with OpenAIServer(STALLED) as server, saver_at(place) as saver:
        server.use(monkeypatch)
        monkeypatch.setenv("TOMPLUGIN_MODEL_TIMEOUT", "0.2")
        graph, hung = app(saver), app(saver, chat_model("openai:mock", max_retries=0))
        send(graph, "t", note(0), lock=lock)
        with pytest.raises(ModelError, match="timed out"):
            send(hung, "t", note(1), lock=lock)
        assert record(graph, "t") == exchanges([0]) + ([] if lock else ["note 1"])
        send(graph, "t", note(1), lock=lock, wait=0)
        assert record(graph, "t") == exchanges([0, 1])


def test_while_a_model_hangs_its_thread_can_be_read_and_others_go_on():
    called, release, saver = threading.Event(), threading.Event(), InMemorySaver()

    def hang(prompt):
        called.set()
        release.wait(60)
        return echo(prompt)

    graph = app(saver)
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(app(saver, hang).invoke, note(0), on("t"), durability="sync")
        assert called.wait(60)
        graph.invoke(note(1), on("other"))
        assert (record(graph, "t"), record(graph, "other")) == (["note 0"], exchanges([1]))
        assert not stuck.done()
        release.set()
    assert record(graph, "t") == exchanges([0])


async def test_a_turn_that_is_cancelled_in_the_model_can_be_resumed():
    called, saver = asyncio.Event(), InMemorySaver()

    async def hang(prompt):
        called.set()
        await asyncio.sleep(600)

    turn = asyncio.create_task(app(saver, hang).ainvoke(note(0), on("t")))
    await called.wait()
    turn.cancel()
    with pytest.raises(asyncio.CancelledError):
        await turn
    await app(saver).ainvoke(None, on("t"))
    assert record(app(saver), "t") == exchanges([0])


def test_postgres_can_take_the_lock_from_a_worker_that_never_returns(postgres):
    called, release = threading.Event(), threading.Event()

    def hang(prompt):
        called.set()
        release.wait(60)
        return "Too late."

    impatient = f"{postgres}?options=-cidle_in_transaction_session_timeout%3D2s"
    with saver_at(impatient) as first, saver_at(postgres) as second, ThreadPoolExecutor() as pool:
        send(app(second), "t", note(0))
        stuck = pool.submit(send, app(first, hang), "t", note(2))
        assert called.wait(60)
        send(app(second), "t", note(1))
        release.set()
        with pytest.raises(StorageError):
            stuck.result()
        assert record(app(second), "t") == exchanges([0, 1])
