"""What the tests have worker processes do."""

import os
import signal
import time
from contextlib import ExitStack
from functools import cache
from itertools import count
from unittest.mock import patch

from support.embeddings import WordEmbeddings
from support.workers import app, echo, note, saver_at, send

from tomplugin.agents import ChromaRecall

_open = ExitStack()


def die_mid_turn(pipe, place, lock, first, steps):
    """Send notes from `first` on, acknowledge each, and be killed after some steps of the work.

    A step is the start or end of a write or of the model's call, or the end of a turn.
    """
    taken = count(1)

    def step():
        if next(taken) >= steps:
            os.kill(os.getpid(), signal.SIGKILL)

    def stepping(call):
        def stepped(*arguments, **options):
            step()
            result = call(*arguments, **options)
            step()
            return result

        return stepped

    with saver_at(place) as saver:
        kind = type(saver)
        kind.put, kind.put_writes = stepping(kind.put), stepping(kind.put_writes)
        graph = app(saver, lambda prompt: stepping(echo)(prompt))
        for number in count(first):
            send(graph, "t", note(number), lock=lock)
            step()
            pipe.send(number)


def pause_in_the_model(pipe, url, lock, number):
    """Send a note. Say when the model is called, answer when told, and then acknowledge."""

    def model(prompt):
        pipe.send("thinking")
        pipe.recv()
        return echo(prompt)

    with saver_at(url) as saver:
        send(app(saver, model), "t", note(number), lock=lock)
    pipe.send("saved")


def send_notes(url, numbers, clock_ahead=0):
    now = time.time_ns
    with saver_at(url) as saver, patch("time.time_ns", lambda: now() + int(clock_ahead * 1e9)):
        graph = app(saver)
        for number in numbers:
            send(graph, "t", note(number))


@cache
def _service(url, chroma):
    prompts, embeddings = [], WordEmbeddings()

    def model(prompt):
        prompts.append([message.text for message in prompt])
        return "Noted."

    recall = ChromaRecall(60, url=chroma, embeddings=embeddings, required=True)
    return app(_open.enter_context(saver_at(url)), model, recall=recall), prompts, embeddings


def serve(url, chroma, thread, given):
    """Take one turn with recall. Return the prompts given, and the lines that were embedded."""
    graph, prompts, embeddings = _service(url, chroma)
    prompts.clear()
    embeddings.embedded.clear()
    send(graph, thread, given)
    return prompts, embeddings.embedded
