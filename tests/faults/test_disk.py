import errno
import os
import sqlite3
from contextlib import contextmanager

import pytest
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration
from support.workers import app, exchanges, note, record, saver_at, send

from tomplugin import Tracker
from tomplugin.errors import StorageError
from tomplugin.models import ReplyCache

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    """Have the kernel refuse any write past `size` bytes of a file, as a full disk would."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def no_space(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("room", [0, 100, 20_000, "until the flush to disk"])
def test_a_full_disk_during_save_leaves_the_old_log_and_the_tracker_whole(
    tmp_path, monkeypatch, room
):
    path, tracker = tmp_path / "log.jsonl", Tracker(participants=["Ana", "Ben"])
    tracker.change("key", "location", "box", by="Ana")
    tracker.save(path)
    before = path.read_bytes()
    tracker.say("Ana", "la " * 10_000)
    tracker.change("key", "location", "drawer", by="Ana")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"^Cannot save .*\.$"):
        if isinstance(room, str):
            patch.setattr(os, "fsync", no_space)
            tracker.save(path)
        else:
            with room_for(room):
                tracker.save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)

    tracker.save(path)
    assert Tracker.load(path).view("Ben").get("key", "location") == "drawer"


def test_a_reply_that_a_full_disk_cut_short_is_not_served(tmp_path):
    cache, reply = ReplyCache(tmp_path, "t"), [ChatGeneration(message=AIMessage("la " * 10_000))]
    with pytest.raises(StorageError), room_for(100):
        cache.update("prompt", "model", reply)
    assert cache.lookup("prompt", "model") is None


def test_a_full_checkpoint_database_loses_no_acknowledged_turn(tmp_path):
    with saver_at(tmp_path / "threads.sqlite") as saver:
        graph, acknowledged = app(saver), 0
        saver.conn.execute("PRAGMA max_page_count = 16")
        with pytest.raises(sqlite3.OperationalError, match="full"):
            for number in range(100):
                send(graph, "t", note(number), lock=False)
                acknowledged += 1
        saver.conn.execute("PRAGMA max_page_count = 100000")
        send(graph, "t", note(acknowledged), lock=False)
        assert acknowledged
        assert record(graph, "t") == exchanges(range(acknowledged + 1))
