import pytest
from langchain_core.messages import HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from support.models import FakeModel
from support.workers import app, note, on, record

from tomplugin import limits
from tomplugin.agents import current_turn, enter, narrate, say
from tomplugin.errors import LimitError


class NeverReads:
    """A reader for input that must be refused before any work is done on it."""

    def __getattr__(self, name):
        raise AssertionError("The input was read.")


def too_long(limit):
    return "la " * (limit // 3 + 1)


def swollen(message, limit):
    """Return a message as it may come over HTTP, with no check by the call that makes one."""
    return message.model_copy(update={"content": too_long(limit)})


PAST_A_LIMIT = {
    "message": lambda: swollen(say("Ana", "Hi.", id="big"), limits.MESSAGE_CHARACTERS),
    "blocks": lambda: HumanMessage(
        [{"type": "text", "text": too_long(limits.MESSAGE_CHARACTERS // 2)}] * 2, id="big"
    ),
    "document": lambda: swollen(narrate("Hi.", id="big"), limits.DOCUMENT_CHARACTERS),
    "name": lambda: HumanMessage("Hi.", name="A" * (limits.NAME_CHARACTERS + 1), id="big"),
    "participants": lambda: enter([f"P{n}" for n in range(limits.PARTICIPANTS)], id="big"),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_unread_and_the_thread_can_go_on(kind):
    model, saver = FakeModel(), InMemorySaver()
    with pytest.raises(LimitError, match=r"the limit is [\d,]+\. Remove or replace message 'big'"):
        app(saver, model, reader=NeverReads()).invoke({"messages": [PAST_A_LIMIT[kind]()]}, on("t"))
    assert not model.prompts
    graph = app(saver, model)
    graph.invoke({"messages": [RemoveMessage("big"), *note(0)["messages"]]}, on("t"))
    assert record(graph, "t") == ["note 0", "Noted."]


def test_a_reply_past_the_limit_is_refused_and_not_recorded():
    graph = app(InMemorySaver(), FakeModel(too_long(limits.MESSAGE_CHARACTERS), "Noted."))
    with pytest.raises(LimitError):
        graph.invoke(note(0), on("t"))
    graph.invoke(None, on("t"))
    assert record(graph, "t") == ["note 0", "Noted."]


def test_a_chain_past_the_limit_is_refused_inside_a_turn():
    def deep(prompt):
        return current_turn().view.of(*["Ana", "Ben"] * limits.CHAIN_DEPTH).text()

    with pytest.raises(LimitError, match="people in a chain"):
        app(None, deep).invoke(note(0))
