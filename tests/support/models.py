"""Fake chat models that answer at once and remember what they were given."""

import json
import re
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from pydantic import Field


class FakeModel(BaseChatModel):
    """Gives its replies in order, and then repeats the last.

    A reply is a text, an `AIMessage`, an exception to raise, or a function from the prompt's
    messages to one of those.
    """

    replies: list[Any]
    prompts: list[Any] = Field(default_factory=list)
    """The messages of each call."""

    def __init__(self, *replies, **fields):
        super().__init__(replies=list(replies) or ["Noted."], **fields)

    @property
    def texts(self):
        """The prompt of each call, as one text."""
        return ["\n".join(message.text for message in prompt) for prompt in self.prompts]

    @property
    def _llm_type(self):
        return "fake"

    def bind_tools(self, tools, **options):
        return self

    def _reply(self, messages):
        reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append(list(messages))
        if callable(reply):
            reply = reply(messages)
        if isinstance(reply, BaseException):
            raise reply
        return AIMessage(reply) if isinstance(reply, str) else reply.model_copy(deep=True)

    def _generate(self, messages, stop=None, run_manager=None, **options):
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages))])

    def _stream(self, messages, stop=None, run_manager=None, **options):
        reply = self._reply(messages)
        pieces = re.findall(r"\s*\S+|\s+", reply.content) if isinstance(reply.content, str) else []
        for piece in pieces or [reply.content]:
            yield ChatGenerationChunk(message=AIMessageChunk(piece))
        calls = [
            {"name": call["name"], "args": json.dumps(call["args"]), "id": call["id"], "index": n}
            for n, call in enumerate(reply.tool_calls)
        ]
        last = AIMessageChunk(
            "",
            tool_call_chunks=calls,
            response_metadata=reply.response_metadata,
            chunk_position="last",
        )
        yield ChatGenerationChunk(message=last)


def calls_tool(tool, /, **arguments):
    """Return a reply for `FakeModel` that calls one tool."""

    def reply(messages):
        call = {"name": tool, "args": arguments, "id": f"call_{uuid4().hex}"}
        return AIMessage("", tool_calls=[call])

    return reply
