import asyncio
from contextlib import suppress
from pathlib import Path

import pytest

pytest.importorskip("langgraph.checkpoint.postgres")

import psycopg
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.types import Command
from psycopg_pool import AsyncConnectionPool
from support.models import FakeModel
from support.workers import app, exchanges, note, on, record, saver_at, send

from tomplugin.agents import Verdict, erase, say, stream_for
from tomplugin.agents.postgres import alocked, locked
from tomplugin.errors import InputError, StorageError


@pytest.fixture
def graph(postgres):
    with saver_at(postgres) as saver:
        yield app(saver)


def test_a_message_that_cannot_be_read_is_not_left_in_the_thread(graph):
    send(graph, "t", note(0))
    with pytest.raises(InputError, match="Zed"):
        send(graph, "t", {"messages": [say("Ana", "Psst.", to="Zed")]})
    send(graph, "t", note(1))
    assert record(graph, "t") == exchanges([0, 1])


def test_a_turn_can_be_streamed_paused_and_resumed(graph):
    with locked(graph, "t") as held:
        assert [message.text for message in stream_for(held, "Ben", note(0))] == exchanges([0])
    careful = app(graph.checkpointer, checks=[lambda draft: Verdict("interrupt", "Look first.")])
    assert send(careful, "t", note(1))["__interrupt__"]
    send(careful, "t", Command(resume=True))
    assert record(graph, "t") == exchanges([0, 1])


def test_a_worker_that_has_lost_the_lock_cannot_write(graph, postgres):
    with pytest.raises(StorageError), locked(graph, "t") as held:
        held.invoke(note(0))
        with psycopg.connect(postgres, autocommit=True) as admin:
            backend = held.checkpointer.conn.info.backend_pid
            admin.execute("SELECT pg_terminate_backend(%s)", [backend])
        send(graph, "t", note(1))
        held.invoke(note(2))
    assert record(graph, "t") == exchanges([1])


def test_a_failure_that_the_block_swallows_is_still_reported(graph):
    with pytest.raises(StorageError, match="nothing was saved"), locked(graph, "t") as held:
        held.invoke(note(0))
        with suppress(psycopg.DataError):
            held.checkpointer.conn.execute("SELECT 1 / 0")
    assert record(graph, "t") == []


def test_the_copy_does_not_work_after_the_block(graph):
    with locked(graph, "t") as held:
        late = held.stream(note(0))
    with pytest.raises(InputError, match="block"):
        list(late)
    assert record(graph, "t") == []


async def test_tasks_on_one_thread_lose_nothing_and_a_cancelled_one_leaves_nothing(postgres):
    async def hang(prompt):
        await asyncio.sleep(600)

    async def turn(graph, number):
        async with alocked(graph, "t") as held:
            await held.ainvoke(note(number))

    async with AsyncConnectionPool(postgres, kwargs={"autocommit": True}, open=False) as pool:
        saver = AsyncPostgresSaver(pool)
        graph = app(saver)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(turn(app(saver, hang), 99), 0.5)
        await asyncio.gather(*(turn(graph, number) for number in range(10)))
        texts = await asyncio.to_thread(record, graph, "t")
        order = [int(text.split()[1]) for text in texts[::2]]
        assert (sorted(order), texts) == (list(range(10)), exchanges(order))

        async with alocked(graph, "t") as held:
            await asyncio.to_thread(erase, "t", held.checkpointer)
        assert not (await graph.aget_state(on("t"))).values.get("messages")


@pytest.mark.parametrize(
    ("thread", "wait", "words"),
    [("t", 1, "PostgresSaver"), (None, 1, "id"), ("a\0", 1, "id"), ("t", -1, "wait")],
)
async def test_bad_arguments_are_refused(thread, wait, words):
    graph = app(InMemorySaver())
    with pytest.raises(InputError, match=words), locked(graph, thread, wait=wait):
        pass
    with pytest.raises(InputError, match=words):
        async with alocked(graph, thread, wait=wait):
            pass


def test_the_manuals_worker_runs(postgres, chroma):
    page = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
    worker = {"DATABASE_URL": postgres, "CHROMA_URL": chroma, "agent": FakeModel()}
    exec(page.partition("```py\n")[2].partition("```")[0], worker)
    with worker["pool"]:
        shown = [worker["post"]("t", "Ana", "Hello.", "1") for _ in range(2)]
    assert [[message.text for message in some] for some in shown] == [["Hello.", "Noted."]] * 2
