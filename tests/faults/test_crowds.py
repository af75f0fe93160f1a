import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from cachetools import LRUCache
from langgraph.checkpoint.memory import InMemorySaver
from support.embeddings import WordEmbeddings
from support.workers import app, on, saver_at, send

from tomplugin import Tracker
from tomplugin.agents import ChromaRecall, current_turn, say, visible
from tomplugin.agents._log import cache

CONVERSATIONS = 200


def turns(number):
    """The same people and message ids in every conversation. Only the tags differ."""
    yield {
        "messages": [
            say("Ana", f"The password is tag{number}.", id="1"),
            say("Ana", f"Keep whisper{number} from Cleo.", to="Ben", id="2"),
        ]
    }
    yield {"messages": [say("Ben", f"What was the password for tag{number}?", id="3")]}


def tell_all(prompt):
    """Stand in for a model: say every tag in the prompt and in the turn's view."""
    text = f"{[message.text for message in prompt]} {current_turn().view.text()}"
    return " ".join(sorted(set(re.findall(r"(?:tag|whisper)\d+", text))))


def check(number, state):
    replies = [message.text for message in state["messages"] if message.type == "ai"]
    assert replies == [f"tag{number}"] * 2
    assert set(re.findall(r"(?:tag|whisper)(\d+)", str(state))) == {str(number)}
    assert len(visible(state, "Cleo")) == 4
    assert Tracker.from_state(state).view("Cleo").get("password", "value") == f"tag{number}"


async def test_200_conversations_in_the_model_at_once_never_see_each_other(monkeypatch):
    monkeypatch.setattr(cache, "_kept", LRUCache(150))  # Some are evicted in mid-turn.
    together = asyncio.Barrier(CONVERSATIONS)

    async def model(prompt):
        await together.wait()
        return tell_all(prompt)

    graph = app(InMemorySaver(), model)

    async def talk(number):
        for given in turns(number):
            state = await graph.ainvoke(given, on(str(number)))
        check(number, state)

    await asyncio.wait_for(asyncio.gather(*map(talk, range(CONVERSATIONS))), 300)


def test_200_conversations_share_postgres_and_chroma_and_never_see_each_other(postgres, chroma):
    recall = ChromaRecall(30, url=chroma, embeddings=WordEmbeddings(), required=True, timeout=120)
    run, together = uuid4(), threading.Barrier(CONVERSATIONS)

    def talk(number):
        together.wait(300)
        for given in turns(number):
            state = send(graph, f"{run}-{number}", given)
        check(number, state)

    with saver_at(postgres, timeout=300) as saver, ThreadPoolExecutor(CONVERSATIONS) as pool:
        graph = app(saver, tell_all, recall=recall)
        list(pool.map(talk, range(CONVERSATIONS)))
