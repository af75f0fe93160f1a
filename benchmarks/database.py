"""What a stored log costs, and whether it survives its writers being killed.

    python -m benchmarks.database [open|write|kills]

Runs on SQLite, and on the Postgres in TOMPLUGIN_TEST_POSTGRES if that is set. Facts are given, so
no reader runs.
"""

import gc
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple
from uuid import uuid4

from benchmarks.timing import seconds
from tomplugin import Tracker

PEOPLE = ["Ana", "Ben", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hana", "Ivo", "Jo"]
_FILLER = "We went over the figures again and there is still plenty left to settle before then. "
_WRITES = 2_000
_ROUNDS = 3


def say(tracker: Tracker, random: Random, id: str) -> None:
    """Record about 200 bytes from someone, which is a whisper one time in five."""
    speaker, hearer = random.choice(PEOPLE), random.choice(PEOPLE)
    topic, hour = f"review {random.randrange(200)}", f"{random.randint(1, 9)} pm"
    text, to = f"The {topic} is at {hour}. {_FILLER * 2}", None if random.random() < 0.8 else hearer
    tracker.say(speaker, text, to, facts=[(topic, "time", hour)], id=id)


def _connect(where: str) -> Any:
    if "://" in where:
        import psycopg

        return psycopg.connect(where, autocommit=True)
    connection = sqlite3.connect(where, isolation_level=None)
    connection.execute("PRAGMA synchronous = FULL")
    return connection


def _skip_flushing(tracker: Tracker, where: str) -> None:
    """Have a tracker write the same rows without waiting for the disk, to fill a log quickly."""
    database: Any = tracker._journal.database
    setting = "SET synchronous_commit = off" if "://" in where else "PRAGMA synchronous = OFF"
    database._connected().execute(setting)


def report_open(where: str, name: str) -> str:
    """Open a log of 10,000 messages and one of 100,000, each written a message at a time."""
    logs = {size: f"{name}-{size}" for size in (10_000, 100_000)}
    for size, log in logs.items():
        with Tracker.open(where, PEOPLE, name=log) as tracker:
            random = Random(0)
            _skip_flushing(tracker, where)
            for number in range(size):
                say(tracker, random, f"m{number}")
    del tracker

    def opening(log: str) -> None:
        Tracker.open(where, name=log).close()

    def timed(log: str) -> float:
        gc.collect()
        return seconds(opening, log)

    def peak(log: str) -> float:
        gc.collect()
        tracemalloc.start()
        opening(log)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most / 1e6

    times = [[timed(log) for log in logs.values()] for _ in range(_ROUNDS)]
    short, long = (median(column) for column in zip(*times, strict=True))
    small, large = map(peak, logs.values())
    return (
        f"opening 10,000 and 100,000 messages: {short:.2f} and {long:.2f} s, {long / short:.1f} "
        f"times; {small:.0f} and {large:.0f} MB, {large / small:.1f} times (target: 13)"
    )


def report_write(where: str, name: str) -> str:
    """Alternate a message and a bare insert of its row, each on the clock and as durable."""
    mark, random, times = "%s" if "://" in where else "?", Random(0), []
    with Tracker.open(where, PEOPLE, name=name) as tracker, closing(_connect(where)) as bare:
        say(tracker, Random(1), "first")
        last = f"SELECT body FROM tomplugin_log WHERE name = {mark} ORDER BY number DESC LIMIT 1"
        (body,) = bare.execute(last, [name]).fetchone()
        table = f"bare_{uuid4().hex}"
        bare.execute(f"CREATE TABLE {table} (number INTEGER PRIMARY KEY, body TEXT)")
        for number in range(_WRITES):
            start = time.perf_counter()
            say(tracker, random, f"m{number}")
            middle = time.perf_counter()
            bare.execute(f"INSERT INTO {table} VALUES ({mark}, {mark})", [number, body])
            times.append((middle - start, time.perf_counter() - middle))
        bare.execute(f"DROP TABLE {table}")
    ours, plain = (median(column) * 1e3 for column in zip(*times, strict=True))
    return f"a write: {ours:.2f} ms, and {plain:.2f} ms bare: {ours / plain:.1f} times (target: 3)"


class Survival(NamedTuple):
    """What became of the messages of writers that were killed."""

    acknowledged: int
    lost: int
    doubled: int
    out_of_order: int


def _write(pipe: Connection, where: str, name: str, writer: int, first: int) -> None:
    tracker = Tracker.open(where, PEOPLE, name=name)
    for number in count(first):
        tracker.say("Ana", f"{writer} {number}", facts=[], id=f"{writer}-{number}")
        pipe.send(number)


def survival(where: str, name: str, kills: int = 100, writers: int = 4) -> Survival:
    """Kill one of several writers at a random instant, again and again, and count the damage.

    Each successor starts by repeating the last message that was acknowledged.
    """
    fork, random = multiprocessing.get_context("fork"), Random(0)
    acknowledged = [-1] * writers

    def start(writer: int) -> Callable[[], None]:
        ours, theirs = fork.Pipe()
        arguments = (theirs, where, name, writer, max(acknowledged[writer], 0))
        process = fork.Process(target=_write, args=arguments, daemon=True)
        process.start()
        theirs.close()

        def kill() -> None:
            acknowledged[writer] = ours.recv()  # It is past opening, and writing.
            time.sleep(random.random() / 200)
            process.kill()
            process.join()
            with ours, suppress(EOFError, ConnectionError):
                while True:
                    acknowledged[writer] = ours.recv()

        return kill

    running = list(map(start, range(writers)))
    for _ in range(kills - writers):
        writer = random.randrange(writers)
        running[writer]()
        running[writer] = start(writer)
    for kill in running:
        kill()
    with Tracker.open(where, name=name) as tracker:
        texts = [event.text for event in tracker.world.log if event.speech]
    said, sent = Counter(texts), [tuple(map(int, text.split())) for text in texts]
    owed = [f"{w} {number}" for w, last in enumerate(acknowledged) for number in range(last + 1)]
    own = ([number for by, number in sent if by == writer] for writer in range(writers))
    return Survival(
        acknowledged=len(owed),
        lost=sum(text not in said for text in owed),
        doubled=len(texts) - len(said),
        out_of_order=sum(numbers != sorted(numbers) for numbers in own),
    )


def report_kills(where: str, name: str) -> str:
    """Have 4 processes write at once, through 100 kills."""
    return f"4 writers and 100 kills: {survival(where, name)}"


def main(parts: list[str]) -> None:
    """Print each part for each database, and leave no rows behind."""
    reports = {"open": report_open, "write": report_write, "kills": report_kills}
    with tempfile.TemporaryDirectory() as folder:
        homes = {"SQLite": str(Path(folder, "team.db"))}
        if url := os.environ.get("TOMPLUGIN_TEST_POSTGRES"):
            homes["Postgres"] = url
        for kind, where in homes.items():
            for part in parts or reports:
                name = f"benchmark-{uuid4().hex}"
                print(f"{kind}, {reports[part](where, name)}", flush=True)
                with closing(_connect(where)) as connection:
                    connection.execute(f"DELETE FROM tomplugin_log WHERE name LIKE '{name}%'")


if __name__ == "__main__":
    main(sys.argv[1:])
