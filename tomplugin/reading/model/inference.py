"""Natural-language inference, which retires a fact that a newer one of another attribute denies."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

from langchain_core.language_models import BaseChatModel

from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.errors import ModelError
from tomplugin.models import call_structured, chat_model
from tomplugin.prompting import prompt
from tomplugin.reading.model.steps import Contradictions

Pair = tuple[str, str]
"""A later statement, and an earlier one that it may contradict."""

_PAIRS_A_CALL = 100


class Inference(Protocol):
    """Judges contradictions."""

    def contradicts(self, pairs: Sequence[Pair]) -> list[bool]:
        """Return for each pair whether its later statement rules out its earlier one."""


class ChatInference:
    """Inference by a chat model, with many pairs to a call."""

    def __init__(self, model: str | BaseChatModel) -> None:
        self._model = chat_model(model)

    def contradicts(self, pairs: Sequence[Pair]) -> list[bool]:
        """Return for each pair whether its later statement rules out its earlier one."""
        verdicts, rest = [], iter(pairs)
        while batch := list(islice(rest, _PAIRS_A_CALL)):
            verdicts += self._judged(batch)
        return verdicts

    def _judged(self, pairs: Sequence[Pair]) -> list[bool]:
        numbers = range(1, len(pairs) + 1)

        def check(reply: Contradictions) -> None:
            if not set(reply.contradicted) <= set(numbers):
                raise ValueError(f"The pairs are numbered 1 to {len(pairs)}.")

        listed = "\n".join(
            f"[{number}] {json.dumps({'earlier': earlier, 'later': later}, ensure_ascii=False)}"
            for number, (later, earlier) in zip(numbers, pairs, strict=True)
        )
        request = prompt("contradictions", pairs=listed)
        reply = call_structured(self._model, request, Contradictions, check=check)
        return [number in reply.contradicted for number in numbers]


class LocalInference:
    """Inference by a classifier on this machine, fetched on first use. It needs `tomplugin[nli]`.

    `name` is a hub model or a folder. A pair counts when the model gives contradiction at least
    the probability `threshold`, which is high since a wrong verdict erases a true fact.
    """

    def __init__(self, name: str = "facebook/bart-large-mnli", threshold: float = 0.9) -> None:
        self._name, self._threshold, self._lock = name, threshold, threading.Lock()

    def contradicts(self, pairs: Sequence[Pair]) -> list[bool]:
        """Return for each pair whether its later statement rules out its earlier one."""
        if not pairs:
            return []
        inputs = [{"text": later, "text_pair": earlier} for later, earlier in pairs]
        with self._lock:
            scores = self._classifier(inputs, top_k=None, truncation=True, batch_size=8)
        return [
            any(_is_contradiction(row["label"]) and row["score"] >= self._threshold for row in rows)
            for rows in scores
        ]

    @cached_property
    def _classifier(self) -> Any:
        try:
            from transformers import pipeline
        except ImportError:
            raise ModelError("Local inference needs: pip install 'tomplugin[nli]'") from None
        try:
            classifier = pipeline("text-classification", model=self._name)
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            raise ModelError(f"Cannot load the inference model {self._name!r}: {cause}") from error
        if not any(map(_is_contradiction, classifier.model.config.label2id)):
            raise ModelError(
                f"{self._name!r} is not an inference model: no label is contradiction."
            )
        return classifier


def statement(fact: Fact) -> str:
    """Word a fact as a sentence."""
    subject = fact.subject if fact.subject[:1].isupper() else f"The {fact.subject}"
    if fact.attribute == LOCATION:
        relation = {"surface": "on the", "person": "with"}.get(fact.kind or "", "in the")
        return f"{subject} is {relation} {fact.value}."
    if fact.attribute in ("state", "status", "condition"):
        return f"{subject} is {fact.value}."
    return f"{subject}'s {fact.attribute} is {fact.value}."


def _is_contradiction(label: str) -> bool:
    return label.lower().startswith("contradict")
