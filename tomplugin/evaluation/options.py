"""The choices that shape a run of the evaluation."""

import random
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from tomplugin.evaluation.relay import Relay

ARMS = ("alone", "chain-of-thought", "tomplugin")

_Item = TypeVar("_Item")

Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Shows progress: it takes items, their number and a title, and yields the items."""


def _untracked(items: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Comparison:
    """How a model is compared with and without tomplugin."""

    relay: "Relay"
    arms: tuple[str, ...] = ARMS
    model_reads: bool = True
    """The tomplugin arm reads with the model, and not with the key-free reader."""
    model_answers: bool = False
    """The model answers every question from the view's sentences, as in SymbolicToM."""
    filter_by_question: bool = False
    votes: int | None = None
    concurrency: int = 8
    exports: bool = False
    """Requests are written to a file."""


@dataclass(frozen=True)
class RunOptions:
    """What to score, and with what. The defaults score everything with no key."""

    rules: str | None = None
    split: str = "val"
    languages: tuple[str, ...] = ()
    only: str = ""
    sample: int | None = None
    half: Literal["a", "b"] | None = None
    seed: int = 0
    model: "BaseChatModel | None" = None
    tuned_direct: "BaseChatModel | None" = None
    tuned_symbolic: "BaseChatModel | None" = None
    track: Track = _untracked
    comparison: Comparison | None = None
    per_group: int | None = None
    """How many questions of each group to score, in files of cases."""

    def chosen(self, items: Sequence[_Item], key: Callable[[_Item], str] = repr) -> list[_Item]:
        """Return the half and the sample asked for. An item's half depends only on its `key`."""
        kept = [item for item in items if self.half in (None, _half_of(key(item)))]
        if self.sample is None or self.sample >= len(kept):
            return kept
        places = random.Random(self.seed).sample(range(len(kept)), self.sample)
        return [kept[place] for place in sorted(places)]


def _half_of(key: str) -> str:
    return random.Random(zlib.crc32(key.encode(errors="replace"))).choice("ab")
