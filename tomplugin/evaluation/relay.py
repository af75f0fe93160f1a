"""Stands between the evaluation and a model: counts calls, reuses replies and gathers batches."""

import json
import threading
from collections import defaultdict
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableLambda
from pydantic import Field

from tomplugin.errors import ModelError, StorageError, TomError
from tomplugin.evaluation.replies import Journal, Reply, request_id
from tomplugin.evaluation.scores import Usage
from tomplugin.models import UnusableReplyError, model_errors
from tomplugin.models.chat import structured
from tomplugin.models.failures import ending

_FAILURES_IN_A_ROW = 8


class WaitingError(TomError):
    """A reply is needed that no batch has brought yet."""


class Relay:
    """Answers requests from known replies, or else from `model`, or else notes them as wanted.

    Each distinct request is made once, however many threads ask.
    """

    def __init__(
        self,
        model: BaseChatModel | None,
        replies: dict[str, Reply] | None = None,
        journal: Journal | None = None,
    ) -> None:
        self.model, self._journal = model, journal
        self.wanted: dict[str, dict[str, Any]] = {}
        """The bodies of the requests that had no reply, by id."""
        self._replies = (replies or {}) | (journal.open() if journal else {})
        self._lock = threading.Lock()
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._failures = 0
        self._halt: TomError | None = None

    def metered(self) -> "Metered":
        """Return a chat model that goes through this relay, with its own count of calls."""
        return Metered(relay=self, cache=False)

    def check(self) -> None:
        """Raise the error that makes it pointless to go on, if there has been one."""
        if self._halt:
            raise self._halt

    def reply(self, messages: list[BaseMessage], shape: dict[str, Any] | None) -> tuple[str, Reply]:
        """Return a request's id and its reply."""
        body: dict[str, Any] = {"messages": convert_to_openai_messages(messages)}
        if shape:
            form = {"name": shape.get("title", "reply"), "schema": shape}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        key = request_id(body)
        with self._lock:
            turn = self._turns[key]
        with turn:
            if key not in self._replies:
                if self.model is None:
                    self.wanted[key] = body
                    raise WaitingError("A request has no reply yet.")
                self._keep(key, self._call(self.model, messages, shape))
        return key, self._replies[key]

    def _call(
        self, model: BaseChatModel, messages: list[BaseMessage], shape: dict[str, Any] | None
    ) -> Reply:
        self.check()
        runnable: Runnable[Any, Any] = structured(model, shape) if shape else model
        try:
            with model_errors(everything=True):
                output = runnable.invoke(messages)
        except UnusableReplyError:
            raise
        except ModelError as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                self._halt = ModelError(f"Stopped after {_FAILURES_IN_A_ROW} failures. {error}")
            raise
        self._failures = 0
        return _reply_from(output["raw"] if shape else output)

    def _keep(self, key: str, reply: Reply) -> None:
        self._replies[key] = reply
        try:
            if self._journal:
                self._journal.add(key, reply)
        except StorageError as error:
            self._halt = error


class Metered(BaseChatModel):
    """The chat model that one arm is given."""

    relay: Relay
    used: dict[str, Reply] = Field(default_factory=dict)

    @property
    def usage(self) -> Usage:
        """The distinct requests answered so far, and their tokens."""
        return Usage(
            len(self.used),
            sum(reply.input_tokens for reply in self.used.values()),
            sum(reply.output_tokens for reply in self.used.values()),
        )

    def with_structured_output(self, schema: Any, **settings: Any) -> Runnable[Any, Any]:
        """Ask for a JSON Schema, and return the raw reply alone, as `call_structured` needs."""
        if self.relay.model:  # raises, if that model has no structured output
            structured(self.relay.model, schema)
        return self.bind(shape=schema) | RunnableLambda(lambda raw: {"raw": raw})

    @property
    def _llm_type(self) -> str:
        return "metered"

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **asked: Any
    ) -> ChatResult:
        key, reply = self.relay.reply(messages, asked.get("shape"))
        self.used[key] = reply
        message = AIMessage(reply.text, response_metadata={"finish_reason": reply.finish_reason})
        return ChatResult(generations=[ChatGeneration(message=message)])


def _reply_from(message: AIMessage) -> Reply:
    usage, calls = message.usage_metadata, message.tool_calls
    return Reply(
        text=json.dumps(calls[0]["args"], ensure_ascii=False) if calls else str(message.text),
        finish_reason=ending(message),
        input_tokens=usage["input_tokens"] if usage else 0,
        output_tokens=usage["output_tokens"] if usage else 0,
    )
