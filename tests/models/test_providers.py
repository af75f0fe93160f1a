"""The gate and the model calls, through each provider's real adapter."""

import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import SystemMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from support.graphs import SECRET, Chat, texts, whisper
from support.providers import Anthropic, Gemini, Ollama, OpenAI

from tomplugin.agents import BeliefMiddleware, gated, retract, say
from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation import replies
from tomplugin.evaluation.relay import Relay
from tomplugin.models import ReplyCache, UnusableReplyError, call_structured, call_text, chat_model
from tomplugin.reading.model.steps import Steps

PEOPLE = ["Ana Lopez", "Ben", "Dr Cleo"]
THREAD = {"configurable": {"thread_id": "1"}}


@pytest.fixture(params=[OpenAI, Anthropic, Gemini, Ollama])
def provider(request):
    with request.param() as server:
        yield server


@tool
def look() -> str:
    """Look around."""
    return "Nothing there."


def bare(model):
    return Chat(gated(model, "Dr Cleo"), participants=PEOPLE).send


def with_tools(model):
    agent = create_agent(model, [look], system_prompt="Be kind.")
    return Chat(gated(agent, "Dr Cleo"), participants=PEOPLE).send


def under_middleware(model):
    middleware = [BeliefMiddleware("Dr Cleo", participants=PEOPLE)]
    agent = create_agent(model, [look], middleware=middleware, checkpointer=InMemorySaver())
    return lambda *sent: agent.invoke({"messages": list(sent)}, THREAD)


@pytest.mark.parametrize("setup", [bare, with_tools, under_middleware])
def test_a_changing_conversation_breaks_no_rule(provider, setup):
    send = setup(provider.model())
    send(say("Ana Lopez", "Hello.", id="hello"))
    send(say("Ana Lopez", "The review is on Tuesday."), say("Ana Lopez", "  "))
    send(say("Ben", "The review is on Friday."))
    send(SystemMessage("Be brief."), say("Ben", "Between us.", to="Dr Cleo"))
    state = send(retract("hello"), say("Ana Lopez", "Anything else?"))
    assert texts(state, "Ben").count("Noted.") == 5
    assert "Be brief." in json.dumps(provider.requests[-1])


@pytest.mark.parametrize("options", [{"always": True}, {"recall": lambda turn, seen: seen[-2:]}])
def test_a_transcript_may_open_with_the_agents_own_tool_call(provider, options):
    chat = Chat(gated(create_agent(provider.model(), [look]), "Cleo", **options))
    chat.send()
    for _ in range(2):
        chat.send(say("Ana", "Hello."))
    assert chat.texts("Ana")[-3:] == ["Noted.", "Hello.", "Noted."]


def test_a_structured_reply_is_read(provider):
    provider.text = '{"steps": [{"line": 1, "do": "leave", "who": ["Ana"]}]}'
    for model in (provider.model(), Relay(provider.model()).metered()):
        assert call_structured(model, "Ana left.", Steps).steps[0].who == ["Ana"]
    assert len(provider.requests) == 2 and not any(r.get("tools") for r in provider.requests)


def test_thinking_does_not_bring_back_a_retracted_message():
    with Anthropic() as claude:
        chat = Chat(gated(create_agent(claude.model(), [look]), "Cleo"))
        claude.thinking = f"So it is {SECRET}."
        chat.send(whisper(to="Cleo", id="code"))
        claude.thinking = "Hm."
        chat.send(retract("code"), say("Ana", "Hello."))
        assert SECRET not in json.dumps(claude.requests[-2:])


def test_a_cache_breakpoint_reaches_claude():
    block = {"type": "text", "text": "A long brief.", "cache_control": {"type": "ephemeral"}}
    with Anthropic() as claude:
        Chat(gated(claude.model(), "Cleo")).send(say("Ana", [block]), say("Ben", "Hi."))
        sent = claude.requests[0]["messages"][0]["content"][0]
    assert sent == block | {"text": "Ana: A long brief."}


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        (OpenAI, {"ending": "content_filter"}),
        (Anthropic, {"ending": "schema_enforcement_failed"}),
        (Gemini, {"blocks_prompt": True}),
        (Gemini, {"ending": "RECITATION"}),
        (Gemini, {"ending": "BLOCKLIST"}),
        (Gemini, {"ending": "SPII"}),
        (Gemini, {"ending": "MALFORMED_FUNCTION_CALL"}),
        (Gemini, {"ending": "OTHER"}),
        (Ollama, {"ending": "length"}),
    ],
)
def test_a_faulty_reply_is_an_error_and_is_not_cached(kind, fault, tmp_path):
    with kind() as server:
        model = chat_model(server.model(), cache=ReplyCache(tmp_path))
        vars(server).update(fault, text='{"steps": []}')
        for call in (
            lambda: call_text(model, "Hi."),
            lambda: call_structured(model, "Hi.", Steps),
            lambda: Chat(gated(model, "Cleo")).send(say("Ana", "Hi.")),
        ):
            with pytest.raises(UnusableReplyError):
                call()
        vars(server).update(dict.fromkeys(fault), text="Fine.")
        assert call_text(model, "Hi.") == "Fine."


def test_reasoning_in_the_text_is_no_part_of_an_answer():
    with Ollama() as server:
        server.text = "Is it {this}?</think> No."
        assert call_text(server.model(), "Hi.") == "No."
        server.text = "<think>Is it"
        with pytest.raises(UnusableReplyError, match="never ends"):
            call_text(server.model(), "Hi.")


def test_ollama_times_out(monkeypatch):
    monkeypatch.setenv("TOMPLUGIN_MODEL_TIMEOUT", "0.2")
    with Ollama() as server, pytest.raises(ModelError, match="timed out"):
        server.stalls = True
        call_text(chat_model("ollama:mock", base_url=server.url), "Hi.")


def test_batch_files_keep_within_openais_limits(tmp_path, monkeypatch):
    def sizes(count, text=""):
        requests = {f"{number:05}": {"messages": text} for number in range(count)}
        paths = replies.write_batch(tmp_path / "asked.jsonl", requests, "mock")
        return {path.name: len(path.read_bytes().splitlines()) for path in paths}

    assert sizes(50_001) == {"asked.jsonl": 50_000, "asked-2.jsonl": 1}
    monkeypatch.setattr(replies, "_BATCH_BYTES", 2_500)
    assert list(sizes(5, "x" * 1_000).values()) == [2, 2, 1]
    with pytest.raises(InputError, match="larger"):
        sizes(1, "x" * 3_000)
