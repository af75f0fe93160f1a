import json
import operator
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypedDict

import pytest
from cachetools import LRUCache
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph, add_messages
from langgraph.managed import RemainingSteps
from langgraph.types import Send
from pydantic import BaseModel
from support.graphs import PEOPLE, SECRET, Chat, in_a_row, texts, whisper
from support.models import FakeModel

from tomplugin import TomError, Tracker
from tomplugin.agents import (
    BeliefNode,
    BeliefState,
    forget,
    gated,
    leave,
    prompt_for,
    retract,
    say,
    visible,
)
from tomplugin.agents._log import cache


class Merging(MessagesState):
    step: str
    remaining: RemainingSteps


class Compact(BeliefState):
    step: str


class Appending(TypedDict):
    messages: Annotated[list, operator.add]
    step: str


class Replacing(TypedDict):
    messages: list
    step: str


class Validated(BaseModel):
    messages: Annotated[list, add_messages]
    step: str


@dataclass
class Fields:
    step: str
    messages: Annotated[list, add_messages] = field(default_factory=list)


@pytest.mark.parametrize("state", [Merging, Compact, Appending, Replacing, Validated, Fields])
def test_any_state_with_messages_works_and_its_routers_keep_their_keys(state):
    def step(values):
        return values["step"] if isinstance(values, dict) else values.step

    model = FakeModel("Hello.")
    builder = StateGraph(state).add_edge(START, "beliefs")
    builder.add_node("beliefs", BeliefNode(PEOPLE)).add_node("cleo", gated(model, "Cleo"))
    builder.add_conditional_edges("beliefs", lambda values: step(values), ["cleo", END])
    assert "belief_log" in builder.compile().channels
    messages = [whisper(), HumanMessage("Hi.", name="Ben")]
    output = builder.compile().invoke({"messages": messages, "step": "cleo"})
    assert [m.text for m in output["messages"]] == ["The code is 4412.", "Hi.", "Hello."]
    assert model.texts == ["Hi."]
    if state is Appending:  # Its messages cannot be stamped, so the output has no record.
        output = BeliefNode(PEOPLE)(output) | output
    assert texts(output, "Cleo") == ["Hi.", "Hello."]
    assert texts(output, "Ana") == ["The code is 4412.", "Hi.", "Hello."]


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
def test_passing_the_messages_on_is_enough_with_no_checkpointer(state):
    model, messages = FakeModel(), []
    graph = in_a_row(gated(model, "Cleo", participants=PEOPLE), state=state).compile()
    for new in (say("Ana", "One."), leave("Ben"), whisper(), say("Ana", "Two.")):
        messages = graph.invoke({"messages": [*messages, new]})["messages"]
        forget()
    assert len(model.prompts) == 3
    assert texts(messages, "Ben") == ["One.", "Noted.", "Ben left.", "The code is 4412."]


def test_labels_survive_a_trip_through_json():
    output = Chat(state=MessagesState).send(leave("Cleo"), whisper())
    sent = json.loads(json.dumps([message.model_dump() for message in output["messages"]]))
    by_hand = {"role": "user", "name": "Ana", "content": "Psst.", "tomplugin": {"to": ["Ben"]}}
    assert texts(Chat().send(*sent, by_hand), "Cleo") == ["Cleo left."]


def test_a_gate_that_is_sent_only_the_messages_still_has_the_log():
    model = FakeModel()
    builder = in_a_row(BeliefNode(PEOPLE)).add_node("cleo", gated(model, "Cleo"))
    builder.add_conditional_edges(
        "node0", lambda s: [Send("cleo", {"messages": s["messages"][1:]})]
    )
    builder.compile().invoke({"messages": [leave("Cleo"), say("Ana", SECRET)]})
    assert SECRET not in model.texts[0]


def test_each_message_is_read_once():
    class Counting:
        texts = []  # noqa: RUF012

        def claims(self, speaker, text, context):
            self.texts.append(text)
            return ()

    chat = Chat(gated(FakeModel("r"), "Cleo"), reader=Counting())
    for text in "ab":
        chat.send(say("Ana", text))
        forget()
    assert Counting.texts == ["a", "r", "b", "r"]

    graph, history = in_a_row(BeliefNode(PEOPLE, reader=Counting())).compile(), [say("Ana", "c")]
    for text in "de":
        output = graph.invoke({"messages": [*history, say("Ana", text)]})
        assert texts(output, "Ben") == ["c", text]
    assert Counting.texts[4:] == ["c", "d", "e"]


def test_parallel_agents_share_one_reading_of_a_message():
    read = []

    class Counting:
        def claims(self, speaker, text, context):
            read.append(text)
            return ()

    builder, reader = StateGraph(BeliefState), Counting()
    for name in ("Ben", "Cleo"):
        node = gated(FakeModel(f"From {name}."), name, participants=PEOPLE, reader=reader)
        builder.add_node(name, node).add_edge(START, name)
    state = builder.compile().invoke({"messages": [say("Ana", "Hi.")]})
    assert sorted(read) == ["From Ben.", "From Cleo.", "Hi."]
    assert texts(state, "Ana") == ["Hi.", "From Ben.", "From Cleo."]


def test_forks_and_rewinds_have_the_beliefs_of_their_own_branch():
    chat = Chat()
    chat.send(say("Ana", "The code is 1."))
    fork = chat.graph.get_state(chat.config).config
    first = chat.send(say("Ana", "The code is 2."))
    second = chat.graph.invoke({"messages": [say("Ana", "The code is 3.")]}, fork)
    states = (first, second, chat.graph.get_state(fork), first)
    assert [Tracker.from_state(s).view("Ben").get("code", "value") for s in states] == list("2312")


def test_an_edit_of_a_parallel_reply_finds_it_after_the_merge():
    builder = StateGraph(BeliefState)
    for name in ("Ben", "Cleo"):
        node = gated(FakeModel(f"From {name}.", ""), name, participants=PEOPLE)
        builder.add_node(name, node).add_edge(START, name)
    state = builder.compile().invoke({"messages": [say("Ana", "Hi.")]})
    state["messages"].append(retract(state["messages"][-1].id))
    assert texts(state, "Ana") == texts(state["messages"], "Ana") == ["Hi.", "From Ben."]


def test_a_tracker_from_the_state_is_a_copy():
    state = Chat().send(say("Ana", "Hi."))
    Tracker.from_state(state).say("Ana", "Only here.")
    assert texts(state, "Ben") == ["Hi."]


async def test_another_process_can_take_the_next_turn(tmp_path):
    model, path = FakeModel(), tmp_path / "thread.sqlite"
    with closing(sqlite3.connect(path, check_same_thread=False)) as database:
        first = Chat(gated(model, "Cleo"), saver=SqliteSaver(database))
        first.send(whisper(), whisper(to="Cleo", id="mine"), leave("Ben"))
    forget()
    async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
        second = Chat(gated(create_agent(model), "Cleo"), saver=saver)
        second.config = first.config
        output = await second.asend(say("Ana", "Still?"))
    assert model.texts[1].count("The code is 4412.") == 1
    assert texts(output, "Ben")[-1] == "Ben left."


def test_a_thread_grows_in_step_with_its_turns_even_around_an_agent():
    def size(database):
        tables = ("SELECT length(checkpoint) FROM checkpoints", "SELECT length(value) FROM writes")
        return sum(length for table in tables for (length,) in database.execute(table))

    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        chat, sizes = (
            Chat(gated(create_agent(FakeModel()), "Cleo"), saver=SqliteSaver(database)),
            [],
        )
        for _ in range(24):
            chat.send(say("Ana", "x" * 500))
            sizes.append(size(database))
    assert sizes[23] < 4.2 * sizes[5]


def test_conversations_at_once_never_see_each_other_even_with_the_same_ids():
    graph = in_a_row(gated(lambda given: given[0].text, "Cleo")).compile()

    def converse(number):
        state = {"messages": []}
        for turn in range(3):
            new = say("Ana", f"{number}", id=f"m{turn}")
            state = graph.invoke({**state, "messages": [*state["messages"], new]})
        return set(texts(state, "Cleo"))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(converse, range(16))) == [{str(number)} for number in range(16)]


def test_the_cache_is_bounded_and_erasable(monkeypatch):
    forget()
    monkeypatch.setattr(cache, "_kept", LRUCache(3))
    chats = [Chat() for _ in range(5)]
    visible([chat.send(whisper()) for chat in chats][-1], "Ben")
    threads = [chat.config["configurable"]["thread_id"] for chat in chats]
    assert [thread for thread, _ in cache._kept] == [*threads[3:], None]
    forget(threads[4])
    assert [thread for thread, _ in cache._kept] == [threads[3]]
    monkeypatch.setattr(cache, "CHARACTERS", 10)
    chats[0].send(whisper())
    assert [thread for thread, _ in cache._kept] == [threads[0]]


def test_a_log_of_format_1_opens():
    log = Path(__file__).with_name("format-1.jsonl").read_text(encoding="utf-8").splitlines()
    state = {"messages": [], "belief_log": log}
    assert texts(state, "Ben") == ["The code is 9.", "Ben left."]
    assert texts(state, "Cleo") == ["Ben left.", "You are the host.", "Look.", "Found it."]
    assert "ZEBRA" in repr(prompt_for(state, "Cleo"))


@pytest.mark.parametrize(
    ("line", "words"),
    [('{"format":3}', "newer"), ("{", "damaged"), (3, "damaged"), ('{"format":1}', "damaged")],
)
def test_a_newer_or_damaged_log_is_refused(line, words):
    state = Chat().send(whisper())
    with pytest.raises(TomError, match=words):
        visible({**state, "belief_log": [*state["belief_log"], line]}, "Ben")


def test_text_that_cannot_be_stored_is_refused():
    with pytest.raises(TomError):
        visible([say("Ana", "\ud800")], "Ana")


def test_a_node_annotated_with_messages_state_can_join_a_belief_state_graph():
    def greet(state: MessagesState):
        return {"messages": [say("Ana", "Hi.")]}

    assert texts(Chat(greet, gated(FakeModel(), "Cleo")).send(), "Ben") == ["Hi.", "Noted."]
