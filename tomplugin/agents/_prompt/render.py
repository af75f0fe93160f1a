"""Renders each item of a view as LangChain messages, and joins those into a transcript."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile
from operator import attrgetter
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    messages_from_dict,
)

from tomplugin.agents._log.content import is_traffic, spoken
from tomplugin.agents._log.format import Entry, Work
from tomplugin.agents._log.labels import GIVEN
from tomplugin.agents._prompt.dating import timestamp
from tomplugin.beliefs.percepts import Percept
from tomplugin.prompting import prompt

LAST_CUE = f"{GIVEN}cue-last"

_NOT_IN_NAMES = re.compile(r"[\s<|\\/>]+")
_NAME_LENGTH = 64
_QUOTED = 80
"""How much of a message is quoted beside a reply to it."""


@dataclass(frozen=True)
class PromptItem:
    """A percept, a system message or some of the viewer's own tool traffic."""

    number: int
    """Its place in the view. A prompt's ids count only these, so they have no telling gaps."""
    line: int
    """The line of the log that put it there."""
    viewer: str
    entry: Entry
    percept: Percept | None
    work: Work | None
    """The entry's private part, if the viewer may be given it."""
    parent: Percept | None = None
    """The message that it replies to, if the view holds that."""

    @cached_property
    def unchanged(self) -> list[BaseMessage]:
        """The messages as they were sent, for a conversation with one other person."""
        entry, percept = self.entry, self.percept
        # Anthropic refuses a blank message, so that one keeps its speaker in the text.
        if percept is None or self.is_own or not percept.text.strip():
            return self.attributed
        name = None if entry.role == "user" else _name_field(percept.speaker)
        if entry.role == "ai":
            return self._numbered(HumanMessage(self.content, name=name))
        return self._numbered(HumanMessage(self.content, name=name, additional_kwargs=entry.extras))

    @cached_property
    def attributed(self) -> list[BaseMessage]:
        """The messages with each speaker in the text, since many chat templates drop `name`."""
        entry, percept = self.entry, self.percept
        traffic = list(filter(None, map(_without_reasoning, self.traffic)))
        if entry.kind == "system":
            return self._numbered(SystemMessage(self.content, additional_kwargs=entry.extras))
        if percept is None:
            return self._numbered(*traffic)
        if self.is_own:
            return self._numbered(*traffic, AIMessage(self.content))
        if not isinstance(entry.content, list):
            return self._numbered(HumanMessage(f"{heading(percept, self.parent)}{percept.line}"))
        others = [b for b in entry.content if isinstance(b, dict) and b.get("type") != "text"]
        words = {"type": "text", "text": f"{heading(percept, self.parent)}{percept.line}"}
        # The text blocks become one, so a breakpoint on any of them goes on the last block.
        marks = [b for b in entry.content if isinstance(b, dict) and "cache_control" in b]
        blocks: list[Any] = [words, *others]
        if marks and marks[-1].get("type") == "text":
            blocks[-1] = blocks[-1] | {"cache_control": marks[-1]["cache_control"]}
        return self._numbered(HumanMessage(blocks))

    @cached_property
    def traffic(self) -> list[BaseMessage]:
        """The viewer's tool calls and their results, with the reasoning that went with them."""
        return self._numbered(*messages_from_dict(self.work.traffic)) if self.work else []

    @property
    def is_pending(self) -> bool:
        """Whether it is tool traffic that did not end its turn."""
        if self.percept or self.work is None or self.work.answered is not None:
            return False
        return all(map(is_traffic, self.traffic))

    @property
    def content(self) -> str | list[Any]:
        """What was said or sent."""
        if self.entry.content is not None:
            return self.entry.content
        return self.percept.text if self.percept else ""

    def shown(self, id: str) -> BaseMessage:
        """Return the message as a person is shown it: no label, no stamp and no tool traffic."""
        entry, percept = self.entry, self.percept
        if percept is None:
            return SystemMessage(deepcopy(self.content), id=id)
        name = None if percept.reported or entry.role in ("user", "assistant") else percept.speaker
        kind = AIMessage if entry.role in ("ai", "assistant") else HumanMessage
        return kind(deepcopy(self.content), name=name, id=id)

    @property
    def is_own(self) -> bool:
        """Whether the viewer is given it as something that they said."""
        percept = self.percept
        if percept is None or percept.reported or self.entry.role == "assistant":
            return self.entry.role == "assistant"
        in_the_open = not (percept.private or percept.channel)
        return percept.speaker == self.viewer and (self.entry.role == "ai" or in_the_open)

    def _numbered(self, *messages: BaseMessage) -> list[BaseMessage]:
        for part, message in enumerate(messages):
            message.id = f"{GIVEN}{self.number}.{part}"
        return list(messages)


def _name_field(name: str | None) -> str | None:
    """Return a name in the form that OpenAI takes as a message's `name`."""
    return name and _NOT_IN_NAMES.sub("_", name)[:_NAME_LENGTH]


def _without_reasoning(message: BaseMessage) -> BaseMessage | None:
    """Return a message of a finished turn as words and tool calls alone, if it has any.

    Reasoning may quote what has since been retracted, and a provider that signs it refuses it
    once anything before it has changed.
    """
    if not isinstance(message, AIMessage):
        return message.model_copy()
    content, calls = spoken(message), message.tool_calls
    if not (content or calls):
        return None
    return AIMessage(content, tool_calls=calls, name=_name_field(message.name))


def heading(percept: Percept, parent: Percept | None) -> str:
    """Return the notes that stand before a line in a prompt, such as "[private: Ana, Ben] "."""
    notes = [timestamp(percept.time)] if percept.time else []
    if percept.reported:
        is_briefing = percept.is_speech and percept.speaker is None
        notes.insert(0, "private briefing" if is_briefing else "narrator")
        return "".join(f"[{note}] " for note in notes)
    if percept.channel is not None:
        notes.append(f"channel: {percept.channel}")
    if percept.private:
        notes.append(f"private: {', '.join(sorted(percept.audience.open))}")
    if percept.audience.secret:
        notes.append(f"also heard in secret by: {', '.join(sorted(percept.audience.secret))}")
    if parent:
        # As JSON and with no bracket, so that the parent's words cannot end this note.
        words = " ".join(parent.text[: 4 * _QUOTED].replace("]", ")").split())
        words = words if len(words) <= _QUOTED else f"{words[:_QUOTED]}…"
        notes.append(
            f"reply to {parent.speaker or 'the host'}, {json.dumps(words, ensure_ascii=False)}"
        )
    return "".join(f"[{note}] " for note in notes)


def transcript(items: Sequence[PromptItem], plain: bool, regular: bool) -> list[BaseMessage]:
    """Return the messages of items that are not system messages. `plain` ones are as sent."""
    pending = list(takewhile(attrgetter("is_pending"), reversed(items)))[::-1]
    form = attrgetter("unchanged" if plain else "attributed")
    messages = list(chain.from_iterable(map(form, items[: len(items) - len(pending)])))
    # Providers need the reasoning of the turn in progress back, exactly as it was.
    messages += chain.from_iterable(item.traffic for item in pending)
    if not regular:
        messages = _well_formed(messages)
    if not messages or messages[-1].type == "ai":
        # A model would take its own last message as the start of this one.
        messages.append(_cue("last"))
    if is_traffic(messages[0]):
        # Gemini refuses a tool call that follows nothing.
        messages.insert(0, _cue("first"))
    return messages


def _well_formed(messages: list[BaseMessage]) -> list[BaseMessage]:
    """Put each tool's result after its call, and leave out either one that lacks the other."""
    results: dict[str | None, BaseMessage] = {}
    backward: list[BaseMessage] = []
    for message in reversed(messages):
        if type(message) is HumanMessage:
            backward.append(message)
        elif isinstance(message, ToolMessage):
            results[message.tool_call_id] = message
        elif isinstance(message, AIMessage) and message.tool_calls:
            answers = [results.pop(call["id"], None) for call in reversed(message.tool_calls)]
            if all(answers):
                backward += [*filter(None, answers), message]
        else:
            if backward and message.type == backward[-1].type == "ai":
                backward.append(_cue(str(message.id).removeprefix(GIVEN)))
            backward.append(message)
    return backward[::-1]


def _cue(place: str) -> HumanMessage:
    return HumanMessage(prompt("gate_cue"), id=f"{GIVEN}cue-{place}")
