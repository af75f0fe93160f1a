"""Sentence embeddings from a small hub model, fetched on first use and run on onnxruntime."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomplugin.caching import text_cache
from tomplugin.errors import ModelError

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
FOLDER_VARIABLE = "TOMPLUGIN_EMBEDDING_FOLDER"

_WEIGHTS = "onnx/model.onnx"
_TOKENIZER = "tokenizer.json"
_TOKENS = 256
_CHARACTERS = 16 * _TOKENS


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """Return one unit-length row for each text, so that a dot product is a cosine.

    Each text runs alone, unpadded: its row never depends on the rest of the batch. Only its
    first 256 tokens count. Raises `ModelError` if the model is not cached and cannot be fetched.
    """
    rows = [_encoded(text[:_CHARACTERS]).whole for text in texts]
    return np.array(rows, dtype=np.float32).reshape(len(rows), DIMENSIONS)


def embed_words(text: str) -> tuple[tuple[str, ...], NDArray[np.float32]]:
    """Return a text's words, in lower case, and a unit-length row for each as it is used there."""
    encoded = _encoded(text[:_CHARACTERS])
    return encoded.words, encoded.rows.astype(np.float32)


class _Encoded(NamedTuple):
    whole: NDArray[np.float32]
    words: tuple[str, ...]
    rows: NDArray[np.float16]


@text_cache(maxsize=4096)
def _encoded(text: str) -> _Encoded:
    tokenizer, session = _model()
    ids = list(tokenizer.encode(text.encode(errors="replace").decode()).ids)
    batch = np.array([ids], dtype=np.int64)
    inputs = {
        "input_ids": batch,
        "attention_mask": np.ones_like(batch),
        "token_type_ids": np.zeros_like(batch),
    }
    states: NDArray[np.float32] = session.run(None, inputs)[0][0]
    words: list[str] = []
    sums: list[NDArray[np.float32]] = []
    for token, state in zip(map(tokenizer.id_to_token, ids[1:-1]), states[1:-1], strict=True):
        if token.startswith("##") and words:
            words[-1] += token[2:]
            sums[-1] = sums[-1] + state
        else:
            words.append(token)
            sums.append(state)
    kept = [n for n, word in enumerate(words) if word[0].isalnum()]
    rows = np.array([sums[n] for n in kept], dtype=np.float32).reshape(len(kept), DIMENSIONS)
    whole = _unit(states.mean(axis=0))
    return _Encoded(whole, tuple(words[n] for n in kept), _unit(rows).astype(np.float16))


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def load_tokenizer(path: str | Path, most_tokens: int) -> Any:
    """Return the tokenizer in a file, ready to `encode`, with truncation and no padding.

    It works with tokenizers 0.x, which transformers needs, and with 1.x. Their setters differ,
    so the settings go in through the file format, which they share.
    """
    from tokenizers import Tokenizer

    cut = {"max_length": most_tokens, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
    settings = json.loads(Path(path).read_bytes()) | {"padding": None, "truncation": cut}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def open_session(path: str | Path) -> Any:
    """Return an onnxruntime session for the model in a file."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # short texts gain nothing from more, and sums stay in order
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


@cache
def _model() -> tuple[Any, Any]:
    tokenizer, weights = _file(_TOKENIZER), _file(_WEIGHTS)
    try:
        return load_tokenizer(tokenizer, _TOKENS), open_session(weights)
    except Exception as error:  # neither library has a base class for its errors
        folder = Path(tokenizer).parent
        raise ModelError(
            f"The embedding model in {folder} is damaged. Delete it to fetch it again."
        ) from error


def _file(name: str) -> str:
    if folder := os.environ.get(FOLDER_VARIABLE):
        if not (path := Path(folder, name)).is_file():
            raise ModelError(f"{FOLDER_VARIABLE} names {folder}, which has no {name}.")
        return str(path)

    import huggingface_hub

    if isinstance(cached := huggingface_hub.try_to_load_from_cache(MODEL, name), str):
        return cached
    try:
        return str(huggingface_hub.hf_hub_download(MODEL, name))
    except Exception as error:  # the hub client also lets its HTTP library's errors through
        raise ModelError(
            f"This needs the embedding model {MODEL} (90 MB), which is not cached and cannot be "
            f"fetched. Connect once, or set {FOLDER_VARIABLE} to a copy of it."
        ) from error
