"""One bad message is refused once, reaches nobody, and does not stop its thread."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import MessagesState
from support.graphs import PEOPLE, Chat, in_a_row, texts
from support.models import FakeModel

from tomplugin import BeliefMiddleware, BeliefState, TomError, limits
from tomplugin.agents import brief, enter, forget, gated, retract, say
from tomplugin.agents._log import refusals
from tomplugin.agents.assistant import shared_assistant
from tomplugin.errors import LimitError

BAD = {
    "recipient": lambda: say("Ana", "Bad?", to="Dan", id="bad"),
    "channel": lambda: say("Ana", "Bad.", channel="ops", id="bad"),
    "half an emoji": lambda: HumanMessage("Bad \ud83d", name="Ana", id="bad"),
    "in a block": lambda: HumanMessage([{"type": "text", "text": "Bad \ud83d"}], id="bad"),
    "label": lambda: HumanMessage("Bad.", id="bad", additional_kwargs={"tomplugin": {"to": 3}}),
}


def as_another_worker():
    forget()
    refusals._raised.clear()


def refused(chat, *messages):
    with pytest.raises(TomError) as error:
        chat.send(*messages)
    return error.value


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
@pytest.mark.parametrize("kind", BAD)
def test_the_next_turn_goes_on_and_the_message_is_never_delivered(kind, state):
    model = FakeModel()
    chat = Chat(gated(model, "Cleo"), state=state)
    assert refused(chat, BAD[kind](), say("Ben", "One.")).message_id == "bad"
    assert texts(chat.graph.get_state(chat.config), "Ben") == ["One."]
    as_another_worker()
    chat.send(say("Ben", "Two."))
    as_another_worker()
    chat.send(enter("Dan"), retract("bad"), say("Ben", "Three."))
    assert chat.texts("Ben")[:2] == ["One.", "Two."]
    assert "Bad" not in str([model.prompts, chat.texts("Ana"), chat.texts("Dan")])


def test_all_the_bad_messages_of_a_run_are_refused_together():
    chat = Chat()
    error = refused(chat, BAD["recipient"](), say("Ana", "Bad.", to="Eve", id="worse"))
    assert error.message_ids == ("bad", "worse")
    assert texts(chat.send(say("Ben", "Next.")), "Ana") == ["Next."]


@pytest.mark.parametrize("later", [False, True])
def test_a_refused_message_can_be_mended_or_removed(later):
    chat = Chat()
    refused(chat, BAD["recipient"](), say("Ana", "Bad.", to="Eve", id="worse"))
    if later:
        chat.send(say("Cleo", "Meanwhile.", to="Ana"))
    assert refused(chat, say("Ana", "Bad?", to="Bne", id="bad")).message_ids == ("bad",)
    chat.send(say("Ana", "Good.", to="Ben", id="bad"), RemoveMessage("worse"))
    assert chat.texts("Ben") == ["Good."]


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_a_resumed_run_goes_on_with_a_database(durability):
    with SqliteSaver.from_conn_string(":memory:") as saver:
        chat = Chat(gated(FakeModel(), "Cleo"), saver=saver)
        given = {"messages": [say("Ben", "One."), BAD["recipient"]()]}
        with pytest.raises(TomError):
            chat.graph.invoke(given, chat.config, durability=durability)
        as_another_worker()
        assert texts(chat.graph.invoke(None, chat.config), "Ben") == ["One.", "Noted."]


def test_it_goes_on_asynchronously():
    chat = Chat()
    with pytest.raises(TomError):
        asyncio.run(chat.asend(BAD["recipient"]()))
    assert texts(asyncio.run(chat.asend(say("Ben", "Next."))), "Ana") == ["Next."]


def test_a_retry_does_not_swallow_the_error_and_a_host_may_keep_the_list():
    node = gated(FakeModel(), "Cleo", participants=PEOPLE).with_retry(wait_exponential_jitter=False)
    graph, messages = in_a_row(node).compile(), [say("Ana", "Bad.", to="Dan")]
    with pytest.raises(TomError):
        graph.invoke({"messages": messages})
    output = graph.invoke({"messages": [*messages, say("Ben", "Next.")]})
    assert texts(output, "Ana") == ["Next.", "Noted."]


def test_the_middleware_and_the_assistant_go_on_too():
    middleware = [BeliefMiddleware("Cleo", participants=PEOPLE)]
    agent = create_agent(FakeModel(), middleware=middleware, checkpointer=InMemorySaver())
    assistant = shared_assistant(participants=PEOPLE, checkpointer=InMemorySaver())
    post = {"post": {"speaker": "Ben", "text": "Next."}}
    for graph, given in [(agent, {"messages": [say("Ben", "Next.")]}), (assistant, post)]:
        thread = {"configurable": {"thread_id": "1"}}
        with pytest.raises(TomError):
            graph.invoke({"messages": [BAD["recipient"]()]}, thread)
        as_another_worker()
        assert texts(graph.invoke(given, thread), "Ana")[0] == "Next."


@pytest.mark.parametrize(
    "first, again",
    [
        (say("Ana", "Hi.", id="m"), say("Ana", "Hi.", to="Ben", id="m")),
        (say("Ana", "Hi.", to="Ben", bcc="Cleo", id="m"), say("Ana", "Hi.", to="Ben", id="m")),
        (brief(["Ben", "Cleo"], "Hi.", id="m"), brief("Ben", "Hi.", id="m")),
    ],
)
def test_the_same_words_for_fewer_people_are_refused(first, again):
    chat = Chat()
    chat.send(first)
    chat.send(first)
    assert refused(chat, again).message_id == "m"
    as_another_worker()
    assert texts(chat.send(retract("m")), "Cleo") == []


def test_the_limits_cover_content_blocks(monkeypatch):
    half = {"type": "text", "text": "x" * (limits.MESSAGE_CHARACTERS // 2 + 1)}
    with pytest.raises(LimitError):
        say("Ana", [half, half])
    monkeypatch.setattr(limits, "ATTACHED_CHARACTERS", 100)
    image = [{"type": "image_url", "image_url": {"url": "x" * 101}}]
    assert isinstance(refused(Chat(), HumanMessage(image)), LimitError)
