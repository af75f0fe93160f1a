"""The shipped encoder, on onnxruntime. It needs no download."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomplugin.caching import text_cache
from tomplugin.embeddings import load_tokenizer, open_session
from tomplugin.errors import ModelError
from tomplugin.reading.learned.windows import Window

FOLDER = Path(__file__).parent / "weights"
_WORD_TOKENS = 6
"""The most tokens kept of one word, which bounds a window of links, keys or other scripts."""
_OPENING, _SEPARATOR = 1, 2


class Scores(NamedTuple):
    """The encoder's logits: `tags` by word, and `pointers` by pointer, word and word."""

    tags: NDArray[np.float32]
    pointers: NDArray[np.float32]


@text_cache(maxsize=16_384)
def encode(word: str) -> tuple[int, ...]:
    """Return the tokens of one word, which opens with "▁" if a space came before it."""
    return tuple(_model()[0].encode(word.encode(errors="replace").decode()).ids)


def score(window: Window) -> Scores:
    """Return the encoder's scores. A window runs alone, so no other text can affect them."""
    return _score(tuple(window.tokens), tuple(window.blocks), tuple(window.firsts))


def word_states(words: Sequence[str]) -> NDArray[np.float32]:
    """Return a middle layer's state for the opening mark of one sentence, and for each word."""
    tokens, firsts = [_OPENING], [0]
    for word in words:
        firsts.append(len(tokens))
        tokens += encode(word)
    tokens.append(_SEPARATOR)
    rows = {"tokens": tokens, "blocks": [0] * len(tokens), "firsts": firsts}
    inputs = {name: np.array([row], np.int64) for name, row in rows.items()}
    states: NDArray[np.float32] = _model()[1].run(["states"], inputs)[0][0]
    return states


@text_cache(maxsize=32)
def _score(*rows: tuple[int, ...]) -> Scores:
    names = ("tokens", "blocks", "firsts")
    inputs = {name: np.array([row], np.int64) for name, row in zip(names, rows, strict=True)}
    tags, pointers = _model()[1].run(["tags", "pointers"], inputs)
    return Scores(tags[0], pointers[0])


@cache
def _model() -> tuple[Any, Any]:
    try:
        tokenizer = load_tokenizer(FOLDER / "tokenizer.json", _WORD_TOKENS)
        return tokenizer, open_session(FOLDER / "encoder.onnx")
    except Exception as error:  # neither library has a base class for its errors
        raise ModelError(f"Cannot load the reader in {FOLDER}. Install tomplugin again.") from error
