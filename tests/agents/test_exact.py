"""Exact prompts and stored lines. Change the files in `exact/` only on purpose."""

import json
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from support.graphs import Chat

from tomplugin.agents import act, brief, gated, join, leave, prompt_for, retract, say
from tomplugin.beliefs.actions import Change
from tomplugin.beliefs.facts import Fact

EXACT = Path(__file__).with_name("exact")


class Unread:
    """A reader that finds no facts, so that only the given ones count."""

    def claims(self, speaker, text, context):
        return ()


def conversation():
    def agent(given):
        return [
            AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "call"}]),
            ToolMessage("Nothing there.", tool_call_id="call"),
            AIMessage("<think>Hm.</think>Noted.", id="reply"),
        ]

    def code(value):
        return [Fact("code", "value", value)]

    output = Chat(gated(agent, "Cleo"), reader=Unread()).send(
        SystemMessage("Be brief.", id="system"),
        say("Ana", "The code is 1.", facts=code("1"), id="open"),
        say("Ana", "The code is 2.", to="Cleo", facts=code("2"), secret=True, id="whisper"),
        say("Ben", "Between us.", to="Ana", bcc="Cleo", id="copy"),
        brief("Cleo", "You keep the minutes.", id="brief"),
        join("ops", "Ana", "Cleo", id="join"),
        say("Ana", "Standing by.", channel="ops", id="post"),
        say("Ben", "Wrong room.", id="slip"),
        retract("slip", id="retraction"),
        leave("Ben", id="leave"),
        act(Change(subject="key", attribute="location", value="drawer", by="Ana"), id="move"),
        HumanMessage("Any news?", name="Ana", id="question"),
    )
    edit = say("Ana", "The code is 3.", facts=code("3"), id="open")
    return Chat(reader=Unread()).graph.invoke(
        {**output, "messages": [*output["messages"], edit]}, {"configurable": {"thread_id": "1"}}
    )


def prompt_text(state, person, shared):
    given = prompt_for(state, person, shared=shared, reader=Unread())
    return "".join(f"== {one.type} {one.id}\n{one.text}\n" for one in given)


@pytest.fixture(scope="module")
def state():
    return conversation()


@pytest.mark.parametrize(("person", "shared"), [("Ben", False), ("Cleo", False), ("Cleo", True)])
def test_a_prompt_is_exactly_this(state, person, shared):
    expected = EXACT / f"{person}{'-shared' * shared}.txt".lower()
    assert prompt_text(state, person, shared) == expected.read_text(encoding="utf-8")


def test_a_chat_with_one_person_is_given_as_it_was_sent():
    sent = [SystemMessage("Be brief."), HumanMessage("Hi."), AIMessage("Hello."), HumanMessage("?")]
    given = prompt_for(sent, "Cleo", reader=Unread())
    assert [(one.type, one.content) for one in given] == [(one.type, one.content) for one in sent]


def test_the_stored_lines_are_exactly_these_apart_from_their_version(state):
    def unversioned(lines):
        return [json.loads(line) | {"format": None} for line in lines]

    expected = (EXACT / "log.jsonl").read_text(encoding="utf-8").splitlines()
    assert unversioned(state["belief_log"]) == unversioned(expected)
