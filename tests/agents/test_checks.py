import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.types import Command
from support.graphs import SECRET, Chat, whisper
from support.models import FakeModel, calls_tool

from tomplugin import TomError
from tomplugin.agents import Verdict, gated, prompt_for, queue, say, stream_for
from tomplugin.beliefs.actions import Say


def no_code(outcome):
    def check(draft):
        words = " ".join([draft.text, *(action.text for action in draft.actions)])
        return Verdict(outcome, "Leave the code out.") if SECRET in words else None

    return check


@tool(response_format="content_and_artifact")
def tell_ben(words: str):
    """Whisper to Ben."""
    return "Done.", queue(Say(speaker="Cleo", text=words, to=("Ben",)))


async def test_a_retry_shows_the_reason_and_keeps_nothing_of_the_draft():
    for send in ("send", "asend"):
        model = FakeModel("It is 4412.", "No.")
        chat = Chat(gated(model, "Cleo", checks=[no_code("retry")]))
        state = getattr(chat, send)(say("Ben", "Code?"))
        state = await state if send == "asend" else state
        assert "Leave the code out." in model.prompts[1][-1].text
        assert chat.texts("Ben") == ["Code?", "No."]
        assert SECRET not in repr(prompt_for(state, "Cleo"))


def test_a_draft_that_never_passes_is_blocked_and_is_not_tried_again():
    model = FakeModel("It is 4412.")
    chat = Chat(gated(model, "Cleo", checks=[no_code("retry")], retries=1))
    chat.send(say("Ben", "Code?"))
    chat.send()
    assert (len(model.prompts), chat.texts("Ben")) == (2, ["Code?"])


def test_a_block_stops_the_actions_too_and_outranks_an_interrupt():
    agent = create_agent(FakeModel(calls_tool("tell_ben", words=SECRET), "Sent."), [tell_ben])
    chat = Chat(gated(agent, "Cleo", checks=[no_code("interrupt"), no_code("block")]))
    assert "__interrupt__" not in chat.send(say("Ana", "Go."))
    assert chat.texts("Ben") == ["Go."]


@pytest.mark.parametrize(
    ("answer", "heard"), [(True, ["It is 4412."]), (False, []), ("Ask Ana.", ["Ask Ana."])]
)
async def test_an_approval_is_of_that_very_draft(answer, heard):
    for resume in ("invoke", "ainvoke"):
        model = FakeModel("It is 4412.", "Another 4412.")
        chat = Chat(gated(model, "Cleo", checks=[no_code("interrupt")]))
        (pause,) = chat.send(say("Ben", "Code?"))["__interrupt__"]
        assert (pause.value["draft"], pause.value["hearers"]) == ("It is 4412.", ["Ana", "Ben"])
        running = getattr(chat.graph, resume)(Command(resume=answer), chat.config)
        if resume == "ainvoke":
            await running
        assert (chat.texts("Ben")[1:], len(model.prompts)) == (heard, 1)


@pytest.mark.parametrize("checks", [[], [lambda draft: None]])
def test_a_message_that_comes_with_a_resume_cannot_widen_the_paused_reply(checks):
    model = FakeModel(calls_tool("tell_ben", words="Hi."), "It is 4412.", "Hello, Ben.")
    agent = create_agent(
        model, [tell_ben], middleware=[HumanInTheLoopMiddleware({"tell_ben": True})]
    )
    chat = Chat(gated(agent, "Cleo", shared=True, checks=checks))
    chat.send(whisper(to="Cleo"))
    approve = {"decisions": [{"type": "approve"}]}
    chat.graph.invoke(
        Command(resume=approve, update={"messages": [say("Ben", "Yo.")]}), chat.config
    )
    assert chat.texts("Ana")[-1] == "It is 4412."
    chat.send()
    assert chat.texts("Ben") == ["Yo.", "Hi.", "Hello, Ben."]


def test_a_draft_is_not_streamed():
    for stream in (
        lambda chat, given: stream_for(chat.graph, "Ben", given, chat.config),
        lambda chat, given: chat.graph.stream(given, chat.config, stream_mode="messages"),
    ):
        chat = Chat(gated(FakeModel("It is 4412.", "No."), "Cleo", checks=[no_code("retry")]))
        seen = repr(list(stream(chat, {"messages": [say("Ben", "Code?")]})))
        assert "No." in seen and "is 4412" not in seen


def test_a_check_that_returns_nonsense_sends_nothing():
    chat = Chat(gated(FakeModel(), "Cleo", checks=[lambda draft: False]))
    with pytest.raises(TomError, match="Verdict"):
        chat.send(say("Ben", "Hi."))
    assert chat.texts("Ben") == ["Hi."]
