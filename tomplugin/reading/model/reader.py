"""The model reader."""

import os
import textwrap
import warnings

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError, ModelError
from tomplugin.models import ReplyCache, call_structured, chat_model
from tomplugin.prompting import prompt
from tomplugin.reading import batches, delivery
from tomplugin.reading.formats.documents import document
from tomplugin.reading.keyfree import KeyFreeReader
from tomplugin.reading.model.document import Document
from tomplugin.reading.model.inference import ChatInference, Inference
from tomplugin.reading.model.lines import numbered, quoted
from tomplugin.reading.model.standing import Standing, retired
from tomplugin.reading.model.steps import Claims, NumberedClaims
from tomplugin.reading.reader import Reading

_RECENT_LINES = 8
_RECENT_CHARACTERS = 600
_SMALLEST_PIECE = 100


class ModelReader:
    """Reads text in any language with a chat model: one call for a story or a message.

    A reply is checked, repaired once, and then refused with a `ModelError`. The model says who
    perceived each line, but cannot reword a line or widen an audience that the text states.

    A text longer than `piece_characters` takes a call for each piece. `cache` is a folder or a
    `ReplyCache` that keeps the replies. With `nli`, a new fact also retires the facts of other
    attributes that it contradicts: `True` asks this model, or pass a `LocalInference`. With
    `fallback`, text for which a call fails is read by the key-free reader, with a warning.
    """

    reads_batches = True
    """Messages that arrive together for one audience are read in one call."""

    def __init__(
        self,
        model: str | BaseChatModel,
        *,
        cache: str | os.PathLike[str] | ReplyCache | None = None,
        nli: bool | Inference = False,
        piece_characters: int = 6_000,
        fallback: bool = False,
    ) -> None:
        if piece_characters < _SMALLEST_PIECE:
            raise InputError(f"piece_characters must be at least {_SMALLEST_PIECE}.")
        if not isinstance(nli, bool) and not hasattr(nli, "contradicts"):
            raise InputError("nli must be True, False, or an inference such as LocalInference().")
        if cache is not None and not isinstance(cache, ReplyCache):
            cache = ReplyCache(cache)
        self._model = chat_model(model, cache=cache)
        self._inference = ChatInference(self._model) if nli is True else nli or None
        self._characters = piece_characters
        self._fallback = fallback

    def read(self, text: str, context: View) -> Reading:
        """Read a story or transcript whole. `context` is reality so far."""
        parts, warnings = document(text)
        lines = numbered(list(delivery.in_context(parts, context)))
        try:
            reading = Document(lines, context).read(self._model, self._characters, self._inference)
        except ModelError as error:
            warnings = [self._falling_back(error)]
            reading = KeyFreeReader().read(text, context)
        reading.warnings += warnings
        return reading

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        """Return what a live message claims.

        The model is shown `context`, and the messages that arrived with this one for the same
        audience.
        """
        try:
            if (place := batches.place_of(speaker, text, context)) is None:
                return self._alone(speaker, text, context)
            batch, number = place
            if batch.facts is None:
                batch.facts = []  # If the call fails, it is not made again for each message.
                batch.facts = self._together(batch.messages, context)
            if batch.facts:
                return batch.facts[number]
            if not self._fallback:
                return self._alone(speaker, text, context)
        except ModelError as error:
            self._falling_back(error)
        return KeyFreeReader().claims(speaker, text, context)

    def _alone(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        standing = Standing(context)
        recent = [percept.line for percept in context.recent(_RECENT_LINES)]
        facts: list[Fact] = []
        for piece in textwrap.wrap(text, self._characters, replace_whitespace=False):
            request = _request(
                "read_message",
                standing,
                recent,
                speaker=quoted(speaker) if speaker else "the host",
                message=quoted(piece),
            )
            stated = [one.as_fact() for one in call_structured(self._model, request, Claims).facts]
            facts += [*stated, *retired([standing.update(stated, None)], self._inference)[0]]
            recent = [*recent[1 - _RECENT_LINES :], piece]
        return tuple(facts)

    def _together(self, messages: list[tuple[str, str]], context: View) -> list[tuple[Fact, ...]]:
        standing = Standing(context)
        recent = [percept.line for percept in context.recent(_RECENT_LINES)]
        lines = (f"{n} {quoted(who)}: {quoted(text)}" for n, (who, text) in enumerate(messages, 1))
        request = _request("read_messages", standing, recent, messages="\n".join(lines))

        def check(reply: NumberedClaims) -> None:
            if not all(1 <= one.message <= len(messages) for one in reply.facts):
                raise ValueError(f'Each "message" is a number from 1 to {len(messages)}.')

        stated: list[list[Fact]] = [[] for _ in messages]
        for one in call_structured(self._model, request, NumberedClaims, check=check).facts:
            stated[one.message - 1].append(one.as_fact())
        ended = retired([standing.update(facts, None) for facts in stated], self._inference)
        return [(*facts, *gone) for facts, gone in zip(stated, ended, strict=True)]

    def _falling_back(self, error: ModelError) -> str:
        """Warn that the key-free reader takes over, and return the warning; or else raise."""
        if not self._fallback:
            raise error
        warning = f"The model failed, so the key-free reader read this text. {error}"
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
        return warning


def _request(name: str, standing: Standing, recent: list[str], **parts: str) -> list[BaseMessage]:
    earlier = "\n".join(quoted(line[-_RECENT_CHARACTERS:]) for line in recent) or "(none)"
    in_use = standing.shown(presence=False)  # a small model would copy those for every message
    return [
        SystemMessage(prompt(name, rules=prompt("read_message_rules"))),
        HumanMessage(prompt(f"{name}_context", standing=in_use, recent=earlier, **parts)),
    ]
