"""Text and structured calls that stay out of the user's stream and fail with one clear error."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableConfig
from pydantic import BaseModel, ValidationError

from tomplugin.models.chat import chat_model, structured
from tomplugin.models.failures import UnusableReplyError, checked, ending, model_errors
from tomplugin.models.reasoning import after_thinking, is_unclosed
from tomplugin.prompting import prompt

_Parsed = TypeVar("_Parsed", bound=BaseModel)
_Prompt = str | Sequence[BaseMessage]

_PROBLEMS_SHOWN = 8


def call_text(model: str | BaseChatModel, messages: _Prompt) -> str:
    """Return the model's reply to a prompt or a list of messages, as text."""
    chat = chat_model(model)
    with model_errors(everything=True):
        reply = chat.invoke(_listed(messages), _unstreamed())
    return _words(checked(reply))


async def acall_text(model: str | BaseChatModel, messages: _Prompt) -> str:
    """Do as `call_text`, asynchronously."""
    chat = chat_model(model)
    with model_errors(everything=True):
        reply = await chat.ainvoke(_listed(messages), _unstreamed())
    return _words(checked(reply))


def call_structured(
    model: str | BaseChatModel,
    messages: _Prompt,
    schema: type[_Parsed],
    *,
    check: Callable[[_Parsed], object] | None = None,
    repairs: int = 1,
) -> _Parsed:
    """Return the model's reply as a `schema`.

    `check` raises `ValueError` to reject a reply. The model is shown what was wrong, up to
    `repairs` times; then an `UnusableReplyError` is raised. A model with no structured output is
    given the schema in its prompt.
    """
    exchange = _Exchange(chat_model(model), _listed(messages), schema, check, repairs)
    while True:
        with model_errors(everything=True):
            output = exchange.runnable.invoke(exchange.messages, _unstreamed())
        if (parsed := exchange.accept(output)) is not None:
            return parsed


async def acall_structured(
    model: str | BaseChatModel,
    messages: _Prompt,
    schema: type[_Parsed],
    *,
    check: Callable[[_Parsed], object] | None = None,
    repairs: int = 1,
) -> _Parsed:
    """Do as `call_structured`, asynchronously."""
    exchange = _Exchange(chat_model(model), _listed(messages), schema, check, repairs)
    while True:
        with model_errors(everything=True):
            output = await exchange.runnable.ainvoke(exchange.messages, _unstreamed())
        if (parsed := exchange.accept(output)) is not None:
            return parsed


class _Exchange(Generic[_Parsed]):
    """One structured request, with the repairs that follow it."""

    def __init__(
        self,
        model: BaseChatModel,
        messages: list[BaseMessage],
        schema: type[_Parsed],
        check: Callable[[_Parsed], object] | None,
        repairs: int,
    ) -> None:
        self.messages, self._schema, self._check, self._repairs = messages, schema, check, repairs
        # Given a class, providers validate the reply themselves and lose the text to be repaired.
        shape = schema.model_json_schema()
        self.runnable: Runnable[Any, Any]
        try:
            self.runnable = structured(model, shape)
        except (NotImplementedError, AttributeError):
            self.runnable = model
            request = prompt("structured_reply", schema=json.dumps(shape, ensure_ascii=False))
            self.messages = _ending_with(messages, request)

    def accept(self, output: BaseMessage | dict[str, Any]) -> _Parsed | None:
        """Return the parsed reply, or `None` if the model is to be asked again."""
        reply = output["raw"] if isinstance(output, dict) else output
        if ending(reply) == "malformed" and self._repairs > 0:
            self._repairs -= 1  # There is nothing to show it, but the same request may succeed.
            return None
        written = _json_in(checked(reply))
        try:
            parsed = self._schema.model_validate_json(written)
            if self._check:
                self._check(parsed)
        except ValueError as error:
            if self._repairs <= 0:
                fault = "the required form" if isinstance(error, ValidationError) else "its checks"
                message = f"The model's reply is unusable: it fails {fault}."
                raise UnusableReplyError(message) from None
            self._repairs -= 1
            request = prompt("structured_repair", problems=_problems(error))
            self.messages = [*self.messages, AIMessage(written or "{}"), HumanMessage(request)]
            return None
        return parsed


def _unstreamed() -> RunnableConfig:
    # The tag keeps tokens out of LangGraph's streams. `astream_events` ignores it, so the call
    # also inherits no callbacks from the run around it. Those set on the model still fire.
    return {"tags": ["nostream"], "callbacks": []}


def _listed(messages: _Prompt) -> list[BaseMessage]:
    return [HumanMessage(messages)] if isinstance(messages, str) else list(messages)


def _ending_with(messages: list[BaseMessage], request: str) -> list[BaseMessage]:
    last = messages[-1]
    if isinstance(last, HumanMessage) and isinstance(last.content, str):
        return [*messages[:-1], HumanMessage(f"{last.content}\n\n{request}")]
    return [*messages, HumanMessage(request)]


def _words(reply: BaseMessage) -> str:
    text = str(reply.text)
    if not (words := after_thinking(text).strip()) and is_unclosed(text):
        raise UnusableReplyError("The model's reply is unusable: its reasoning never ends.")
    return words


def _json_in(reply: BaseMessage) -> str:
    if isinstance(reply, AIMessage) and reply.tool_calls:
        return json.dumps(reply.tool_calls[0]["args"], ensure_ascii=False)
    text = _words(reply)
    start, end = text.find("{"), text.rfind("}")
    return text[start : end + 1] if 0 <= start < end else text


def _problems(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "\n".join(
        f"{'.'.join(map(str, problem['loc'])) or 'reply'}: {problem['msg']}"
        for problem in error.errors()[:_PROBLEMS_SHOWN]
    )
