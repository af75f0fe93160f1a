import json
import re

import pytest
from langchain_core.language_models import SimpleChatModel
from langgraph.graph import START, StateGraph

from tomplugin import BeliefNode, BeliefState, Tracker, say
from tomplugin.errors import InputError, ModelError
from tomplugin.reading.model import ModelReader

PEOPLE = ["Ana", "Ben", "Cleo"]


class Echo(SimpleChatModel):
    """Gives each numbered message the fact that its text is the value of "last"."""

    requests: list[str]
    down: bool = False

    @property
    def _llm_type(self):
        return "echo"

    def _call(self, messages, *_, **__):
        self.requests.append(request := messages[-1].text)
        if self.down:
            raise ConnectionError("down")
        lines = re.findall(r'^(\d+) "\w+": "(.*)"$', request, re.M)
        facts = [{"message": n, "subject": "last", "attribute": "is", "value": v} for n, v in lines]
        return json.dumps({"facts": facts})


def recorded(*messages, down=False, fallback=False):
    model = Echo(requests=[], down=down)
    tracker = Tracker(participants=PEOPLE, reader=ModelReader(model, fallback=fallback))
    tracker.say_all(dict(zip(("speaker", "text", "to"), one, strict=False)) for one in messages)
    return tracker, model.requests


def test_a_history_takes_one_call_for_forty_messages_and_each_gets_its_own_facts():
    tracker, requests = recorded(*((PEOPLE[n % 2], f"m{n % 7}") for n in range(80)))
    assert len(requests) == 2
    assert all([f.value for f in one.facts] == [one.text] for one in tracker.view().events())


def test_a_whisper_is_neither_in_a_public_call_nor_changes_it():
    public = [("Ana", "one"), ("Ben", "two")]
    _, plain = recorded(*public)
    _, mixed = recorded(public[0], ("Ana", "psst", "Ben"), ("Ben", "what", "Ana"), public[1])
    assert [request for request in mixed if "psst" not in request] == plain and len(mixed) == 2


def test_a_graph_reads_its_new_messages_together():
    model = Echo(requests=[])
    node = BeliefNode(participants=PEOPLE, reader=ModelReader(model))
    graph = StateGraph(BeliefState).add_node("read", node).add_edge(START, "read").compile()
    state = graph.invoke({"messages": [say("Ana", f"m{n}") for n in range(9)]})
    assert len(model.requests) == 1
    assert Tracker.from_state(state).view("Cleo").get("last", "is") == "m8"


def test_a_failed_call_falls_back_only_if_asked():
    messages = [("Ana", "The code is 4412."), ("Ben", "Pro is $49/mo")]
    with pytest.raises(ModelError):
        recorded(*messages, down=True)
    with pytest.warns(RuntimeWarning, match="key-free reader"):
        tracker, requests = recorded(*messages, down=True, fallback=True)
    assert len(requests) == 1 and tracker.view("Cleo").get("Pro", "price") == "$49/mo"
    with pytest.warns(RuntimeWarning):
        assert tracker.read("Ana put the key in the box.").warnings


@pytest.mark.parametrize("message", [("Ana", "hi"), {"speaker": "Ana"}, {"who": "A", "text": "x"}])
def test_a_malformed_message_is_refused_before_any_is_recorded(message):
    tracker = Tracker()
    with pytest.raises(InputError, match="arguments"):
        tracker.say_all([{"speaker": "Ana", "text": "hi"}, message])
    assert tracker.now == 0
