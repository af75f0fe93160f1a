from contextlib import ExitStack
from random import Random
from uuid import uuid4

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support import jobs
from support.embeddings import WordEmbeddings
from support.models import FakeModel
from support.workers import app, exchanges, note, on, one_worker, record, saver_at, send, start

from tomplugin.agents import ChromaRecall, enter, leave, retract, say
from tomplugin.errors import StorageError


def script(number):
    return [
        [say("Ana", f"My sister breeds {number} alpacas in Peru.")],
        [say("Ana", f"The code is 44{number}.", to="Ben")],
        [say("Ben", "Lunch is at noon.", id="lunch"), leave("Cleo"), say("Ana", "She has gone.")],
        [enter("Cleo"), *(say("Ben", f"Ticket {n} went through.") for n in range(8))],
        [say("Ben", "Lunch is at one.", id="lunch"), say("Ana", "When is lunch?", id="when")],
        [retract("when"), say("Ben", "Which country has those alpacas?")],
    ]


def test_any_worker_takes_any_turn_and_gives_the_prompts_that_one_process_would(postgres, chroma):
    scripts, random = {f"{uuid4()}": script(number) for number in range(6)}, Random(0)
    prompts, embedded = {thread: [] for thread in scripts}, {thread: [] for thread in scripts}
    with ExitStack() as stack:
        workers = [stack.enter_context(one_worker()) for _ in range(3)]
        for turn in range(len(script(0))):
            running = {
                thread: random.choice(workers).submit(
                    jobs.serve, postgres, chroma, thread, {"messages": turns[turn]}
                )
                for thread, turns in scripts.items()
            }
            for thread, job in running.items():
                given, lines = job.result()
                prompts[thread] += given
                embedded[thread] += lines

    for thread, turns in scripts.items():
        model = FakeModel()
        alone = app(InMemorySaver(), model, recall=ChromaRecall(60, embeddings=WordEmbeddings()))
        for messages in turns:
            alone.invoke({"messages": messages}, on(thread))
        assert prompts[thread] == [[message.text for message in one] for one in model.prompts]
        assert "Peru" in str(prompts[thread][-1])
        assert "The code" not in str(prompts[thread])
        assert len(embedded[thread]) == len(set(embedded[thread])) > 0


def test_with_no_lock_two_workers_on_one_thread_lose_an_acknowledged_turn(postgres):
    with saver_at(postgres) as saver:
        graph = app(saver)
        send(graph, "t", note(0), lock=False)
        _, slow = start(jobs.pause_in_the_model, postgres, False, 1)
        assert slow.recv() == "thinking"
        send(graph, "t", note(2), lock=False)
        slow.send("answer")
        assert slow.recv() == "saved"
        assert record(graph, "t") == exchanges([0, 1])


def test_under_the_lock_the_second_worker_waits_and_other_threads_do_not(postgres):
    with saver_at(postgres) as saver:
        graph = app(saver)
        _, slow = start(jobs.pause_in_the_model, postgres, True, 1)
        assert slow.recv() == "thinking"
        with pytest.raises(StorageError, match="Another worker"):
            send(graph, "t", note(2), wait=0.05)
        send(graph, "other", note(3), wait=0)
        _, waiting = start(jobs.pause_in_the_model, postgres, True, 2)
        assert not waiting.poll(0.3)
        slow.send("answer")
        waiting.send("answer")
        assert [slow.recv(), waiting.recv(), waiting.recv()] == ["saved", "thinking", "saved"]
        assert record(graph, "t") == exchanges([1, 2])


def test_under_the_lock_four_workers_on_one_thread_lose_nothing(postgres):
    with ExitStack() as stack:
        workers = [stack.enter_context(one_worker()) for _ in range(4)]
        running = [
            w.submit(jobs.send_notes, postgres, range(n, 24, 4)) for n, w in enumerate(workers)
        ]
        for job in running:
            job.result()
    with saver_at(postgres) as saver:
        texts = record(app(saver), "t")
    order = [int(text.split()[1]) for text in texts[::2]]
    assert sorted(order) == list(range(24))
    assert texts == exchanges(order)


def test_a_worker_whose_clock_is_behind_waits_or_refuses(postgres):
    with saver_at(postgres) as saver, one_worker() as fast:
        graph = app(saver)
        fast.submit(jobs.send_notes, postgres, [0], clock_ahead=1).result()
        send(graph, "t", note(1))
        fast.submit(jobs.send_notes, postgres, [2], clock_ahead=3600).result()
        with pytest.raises(StorageError, match="clocks"):
            send(graph, "t", note(3))
        assert record(graph, "t") == exchanges([0, 1, 2])
