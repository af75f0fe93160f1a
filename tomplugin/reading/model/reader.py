"""The model reader."""

import os
import textwrap

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError
from tomplugin.models import ReplyCache, call_structured, chat_model
from tomplugin.prompting import prompt
from tomplugin.reading.formats import parse
from tomplugin.reading.model.document import Document
from tomplugin.reading.model.inference import ChatInference, Inference
from tomplugin.reading.model.lines import numbered, quoted
from tomplugin.reading.model.standing import Standing, retired
from tomplugin.reading.model.steps import Claims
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
    attributes that it contradicts: `True` asks this model, or pass a `LocalInference`.
    """

    def __init__(
        self,
        model: str | BaseChatModel,
        *,
        cache: str | os.PathLike[str] | ReplyCache | None = None,
        nli: bool | Inference = False,
        piece_characters: int = 6_000,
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

    def read(self, text: str, context: View) -> Reading:
        """Read a story or transcript whole. `context` is reality so far."""
        document = Document(numbered(parse(text)), context)
        return document.read(self._model, self._characters, self._inference)

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        """Return what a live message claims. The model is shown nothing beyond `context`."""
        standing = Standing(context)
        recent = [percept.line for percept in context.recent(_RECENT_LINES)]
        facts: list[Fact] = []
        for piece in textwrap.wrap(text, self._characters, replace_whitespace=False):
            request = prompt(
                "read_message_context",
                standing=standing.shown(),
                recent="\n".join(quoted(line[-_RECENT_CHARACTERS:]) for line in recent) or "(none)",
                speaker=quoted(speaker) if speaker else "the host",
                message=quoted(piece),
            )
            messages = [SystemMessage(prompt("read_message")), HumanMessage(request)]
            stated = [
                each.as_fact() for each in call_structured(self._model, messages, Claims).facts
            ]
            facts += [*stated, *retired([standing.update(stated, None)], self._inference)[0]]
            recent = [*recent[1 - _RECENT_LINES :], piece]
        return tuple(facts)
