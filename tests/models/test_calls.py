import traceback

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel
from support.openai_server import FAILURES, FILTERED, OpenAIServer, Reply

from tomplugin.errors import InputError, ModelError
from tomplugin.models import (
    ReplyCache,
    acall_structured,
    acall_text,
    call_structured,
    call_text,
    chat_model,
    checked,
    model_errors,
)

SECRET = "The code is 4412."


class Count(BaseModel):
    number: int


async def call(kind, model):
    match kind:
        case "text":
            return call_text(model, SECRET)
        case "async text":
            return await acall_text(model, SECRET)
        case "structured":
            return call_structured(model, SECRET, Count)
        case "async structured":
            return await acall_structured(model, SECRET, Count)
    with model_errors():
        return checked(model.invoke(SECRET))


@pytest.mark.parametrize("kind", ["text", "async text", "structured", "async structured", "own"])
@pytest.mark.parametrize(("cause", "reply"), [*FAILURES.items(), ("refused", FILTERED)])
async def test_a_failure_is_named_and_quotes_no_prompt(kind, cause, reply):
    with OpenAIServer(reply) as server, pytest.raises(ModelError, match=cause) as caught:
        await call(kind, server.model(timeout=0.2 if reply.delay else 20))
    assert "4412" not in "".join(traceback.format_exception(caught.value))


def test_a_named_model_goes_to_the_base_url_without_a_key(monkeypatch):
    with OpenAIServer("<think>Hm.</think> Hello.") as server:
        server.use(monkeypatch)
        assert call_text("openai:llama3:8b", "Hi") == "Hello."
    assert server.requests[0]["model"] == "llama3:8b"


@pytest.mark.parametrize("model", ["", "gpt", "openai:", 7])
def test_a_malformed_name_is_refused(model):
    with pytest.raises(InputError, match="openai:gpt-6-luna"):
        chat_model(model)


def test_an_unknown_provider_is_named_in_one_line():
    with pytest.raises(ModelError, match="nobody:x") as caught:
        chat_model("nobody:x")
    assert "\n" not in str(caught.value)


def test_the_time_out_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    monkeypatch.setenv("TOMPLUGIN_MODEL_TIMEOUT", "7")
    assert chat_model("openai:mock").request_timeout == 7
    monkeypatch.setenv("TOMPLUGIN_MODEL_TIMEOUT", "soon")
    with pytest.raises(InputError, match="number of seconds"):
        chat_model("openai:mock")


def test_errors_that_are_not_a_models_pass_unchanged():
    with pytest.raises(KeyError), model_errors():
        raise KeyError("a tool's own")


@pytest.mark.parametrize("bad", ["no JSON", {"number": "many"}, '{"number": 1', ""])
def test_a_malformed_reply_is_repaired_once(bad):
    with OpenAIServer(bad, {"number": 3}) as server:
        assert call_structured(server.model(), "Count.", Count) == Count(number=3)
    assert "cannot be used" in server.prompts[1]


def test_a_reply_that_fails_its_check_twice_is_refused():
    def check(count):
        raise ValueError(f"{count.number} is wrong")

    with OpenAIServer({"number": 4412}) as server, pytest.raises(ModelError) as caught:
        call_structured(server.model(), "Count.", Count, check=check)
    assert len(server.requests) == 2
    assert "4412 is wrong" in server.prompts[1]
    assert "4412" not in str(caught.value)


def test_a_model_without_structured_output_may_reply_in_a_code_fence():
    model = GenericFakeChatModel(messages=iter(['Sure:\n```json\n{"number": 2}\n```']))
    assert call_structured(model, "Count.", Count).number == 2


def test_a_structured_reply_may_come_as_a_tool_call():
    with OpenAIServer(Reply(None, tool_calls=(("Count", {"number": 5}),))) as server:
        assert call_structured(server.model(), "Count.", Count).number == 5


async def test_a_call_inside_a_graph_reaches_none_of_its_streams():
    with OpenAIServer("marzipan") as server:

        def node(state):
            call_text(server.model(), "Hi")
            return {"messages": [AIMessage("Done.")]}

        graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
        seen = list(graph.stream({"messages": ["Go"]}, stream_mode="messages"))
        seen += [event async for event in graph.astream_events({"messages": ["Go"]})]
    assert len(server.requests) == 2
    assert "Done." in str(seen)
    assert "marzipan" not in str(seen)


def test_cached_replies_are_kept_and_erased_by_conversation(tmp_path):
    first, second = ReplyCache(tmp_path, "../first"), ReplyCache(tmp_path, "second")
    with OpenAIServer(*({"number": n} for n in range(1, 9))) as server:

        def count(cache):
            return call_structured(chat_model(server.model(), cache=cache), SECRET, Count).number

        assert [count(first), count(second), count(first)] == [1, 2, 1]
        first.erase()
        assert [count(first), count(second)] == [3, 2]
        files = list(tmp_path.glob("*/*.json"))
        assert len(files) == 2
        for file in files:
            assert SECRET not in file.read_text()
            file.write_text("{damaged")
        assert count(first) == 4


def test_a_cut_off_reply_is_not_cached(tmp_path):
    with OpenAIServer(FAILURES["cut off"], "Whole.") as server:
        model = chat_model(server.model(), cache=ReplyCache(tmp_path))
        with pytest.raises(ModelError):
            call_text(model, "Hi")
        assert call_text(model, "Hi") == "Whole."
