"""Against a real server, which `.ci/run` starts. Its tiny model proves the plumbing alone."""

import os

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from tomplugin import BeliefNode, BeliefState, Tracker, gated, say, visible
from tomplugin.models import UnusableReplyError, call_text, chat_model
from tomplugin.reading.model import ModelReader

URL = os.environ.get("TOMPLUGIN_TEST_LLAMA")
pytestmark = pytest.mark.skipif(not URL, reason="TOMPLUGIN_TEST_LLAMA names no llama.cpp server")


class Prompts(BaseCallbackHandler):
    def __init__(self):
        self.texts = []

    def on_chat_model_start(self, serialized, messages, **_):
        self.texts.append("\n".join(message.text for message in messages[0]))


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return lambda **settings: chat_model("openai:local", temperature=0, timeout=600, **settings)


def test_two_gated_agents_chat_and_a_whisper_reaches_only_one(local):
    prompts = {"Ben": Prompts(), "Cleo": Prompts()}
    builder = StateGraph(BeliefState)
    builder.add_sequence(
        [
            ("beliefs", BeliefNode(participants=["Ana", "Ben", "Cleo"])),
            *(
                (name, gated(local(callbacks=[seen], stop=[".", "!", "?", "\n"]), name))
                for name, seen in prompts.items()
            ),
        ]
    )
    builder.add_edge(START, "beliefs")
    graph = builder.compile(checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke({"messages": [say("Ana", "The code is 4412.", to=["Ben"])]}, thread)
    assert not prompts["Cleo"].texts
    state = graph.invoke({"messages": [say("Ana", "Good morning, everyone.")]}, thread)
    replies = [each for each in state["messages"] if isinstance(each, AIMessage)]
    assert [each.name for each in replies] == ["Ben", "Ben", "Cleo"]
    assert all(each.text.strip() for each in replies)
    assert "4412" in prompts["Ben"].texts[-1]
    assert "Good morning" in prompts["Cleo"].texts[0]
    # What Ben, who knows the code, chooses to say aloud is outside the guarantee.
    assert "4412" not in prompts["Cleo"].texts[0].replace(replies[1].text.strip(), "")
    assert replies[0].id not in {each.id for each in visible(state, "Cleo")}


def test_a_reply_that_is_cut_off_is_an_error(local):
    with pytest.raises(UnusableReplyError, match="cut off"):
        call_text(local(max_tokens=2), "Tell a long story about a fox.")


def test_the_server_takes_the_readers_schema_and_a_cut_off_reading_changes_nothing(local):
    tracker = Tracker(participants=["Ana"], reader=ModelReader(local(max_tokens=8)))
    before = tracker.now
    with pytest.raises(UnusableReplyError, match="cut off"):
        tracker.read("Ana put the key in the box.")
    assert tracker.now == before
