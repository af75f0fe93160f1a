import signal
from contextlib import suppress
from random import Random

from support import jobs
from support.workers import app, exchanges, note, record, saver_at, send, start

KILLS = 100
STEPS_IN_A_TURN = 17


def kill_workers(place, lock):
    """Kill a worker at every step of a turn. Each next one resends what was not acknowledged."""
    fuses = [1 + n % (STEPS_IN_A_TURN + 8) for n in range(KILLS)]
    Random(0).shuffle(fuses)
    acknowledged, saved_unacknowledged = 0, 0
    with saver_at(place) as saver:
        graph = app(saver)
        for steps in fuses:
            worker, pipe = start(jobs.die_mid_turn, place, lock, acknowledged, steps)
            with pipe, suppress(EOFError):
                while True:
                    acknowledged = pipe.recv() + 1
            worker.join()
            assert worker.exitcode == -signal.SIGKILL

            texts, kept = record(graph, "t"), 2 * acknowledged
            assert len(texts) in ((kept, kept + 2) if lock else (kept, kept + 1, kept + 2))
            assert texts == exchanges(range(acknowledged + 1))[: len(texts)]
            saved_unacknowledged += len(texts) > kept
        send(graph, "t", note(acknowledged), lock=lock)
        assert record(graph, "t") == exchanges(range(acknowledged + 1))
    assert acknowledged >= 10
    assert saved_unacknowledged


def test_no_acknowledged_message_is_lost_or_doubled(place):
    kill_workers(place, lock=False)


def test_under_the_lock_a_turn_is_also_saved_whole_or_not_at_all(postgres):
    kill_workers(postgres, lock=True)
