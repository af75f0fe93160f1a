"""Worker processes that serve one small app. Each is forked from a process that is already warm."""

import multiprocessing
import os
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from langgraph.checkpoint.sqlite import SqliteSaver
from support.graphs import PEOPLE, in_a_row

from tomplugin.agents import BeliefNode, BeliefState, gated, say, visible


def echo(prompt):
    """Stand in for a model: repeat the last message, and say how many earlier replies it saw."""
    last = prompt[-1].text.rpartition(": ")[2]
    return f"Reply {sum(message.type == 'ai' for message in prompt)} to {last}"


def app(saver, agent=echo, state=BeliefState, **options):
    nodes = BeliefNode(participants=PEOPLE), gated(agent, "Cleo", **options)
    return in_a_row(*nodes, state=state).compile(saver)


def on(thread):
    return {"configurable": {"thread_id": thread}}


def note(number):
    """Return a turn's input. Made again, it has the same id, as a client's retry would."""
    return {"messages": [say("Ana", f"note {number}", id=f"note-{number}")]}


def exchanges(numbers):
    """Return the record that these notes should leave, with `echo` as the agent."""
    pairs = ((f"note {n}", f"Reply {count} to note {n}") for count, n in enumerate(numbers))
    return [text for pair in pairs for text in pair]


def record(graph, thread):
    """Return the texts of a thread, on which its messages and its log must agree."""
    state = graph.get_state(on(thread))
    texts = [message.text for message in state.values.get("messages", [])]
    assert [message.text for message in visible(state, "Cleo")] == texts
    return texts


@contextmanager
def saver_at(place, timeout=30):
    """Give a checkpointer for a Postgres URL or a SQLite file."""
    if isinstance(place, Path):
        with closing(sqlite3.connect(place, check_same_thread=False)) as connection:
            yield SqliteSaver(connection)
        return
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg_pool import ConnectionPool

    options = {"min_size": 1, "max_size": 8, "timeout": timeout, "kwargs": {"autocommit": True}}
    with ConnectionPool(place, check=ConnectionPool.check_connection, **options) as pool:
        yield PostgresSaver(pool)


def send(graph, thread, given, *, lock=True, **options):
    """Take one turn. Returning is the acknowledgement."""
    if not lock:
        return graph.invoke(given, on(thread))
    from tomplugin.agents.postgres import locked

    with locked(graph, thread, **options) as held:
        return held.invoke(given)


@cache
def _context():
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["support.warm"])
    tests = Path(__file__).parent.parent
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(map(str, (tests, tests.parent)))):
        forkserver.ensure_running()
    return context


def start(job, *arguments):
    """Run `job(pipe, *arguments)` in a new worker. Return it, and the pipe's other end."""
    ours, theirs = _context().Pipe()
    with theirs:
        worker = _context().Process(target=job, args=(theirs, *arguments), daemon=True)
        worker.start()
    return worker, ours


def one_worker():
    """Return an executor that runs every job in the same process of its own."""
    return ProcessPoolExecutor(1, mp_context=_context())
