"""Sentence embeddings from a small hub model, fetched on first use and run on onnxruntime."""

import errno
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomplugin.caching import text_cache
from tomplugin.errors import ModelError

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
FOLDER_VARIABLE = "TOMPLUGIN_EMBEDDING_FOLDER"

_WEIGHTS = "onnx/model.onnx"
_TOKENIZER = "tokenizer.json"
_TOKENS = 256
_CHARACTERS = 16 * _TOKENS
_TOKENS_A_BATCH = 512
_THREADS = 8
_DISK_ERRORS = (
    errno.EACCES,
    errno.EDQUOT,
    errno.EEXIST,
    errno.EFBIG,
    errno.ENOSPC,
    errno.ENOTDIR,
    errno.EROFS,
)


def load() -> None:
    """Fetch and load the model now. Raises `ModelError`, with the cause, if that cannot be done."""
    _model()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """Return one unit-length row for each text, so that a dot product is a cosine.

    Each text runs alone, unpadded: its row never depends on the rest of the batch. Only its
    first 256 tokens count. Raises `ModelError` if the model is not cached and cannot be fetched.
    """
    rows = [_encoded(text[:_CHARACTERS]).whole for text in texts]
    return np.array(rows, dtype=np.float32).reshape(len(rows), DIMENSIONS)


def embed_many(texts: Sequence[str]) -> NDArray[np.float32]:
    """Return what `embed` does, faster and with no cache, for texts that have one audience.

    Texts with the same number of tokens run together, so none is padded, and batches run on
    several cores. A row is the same to the last bit as if its text had run alone.
    """
    tokens = [_tokens(text[:_CHARACTERS]) for text in texts]
    by_length: defaultdict[int, list[int]] = defaultdict(list)
    for number, ids in enumerate(tokens):
        by_length[len(ids)].append(number)
    batches = []
    for length, numbers in by_length.items():
        size = _TOKENS_A_BATCH // length if len(numbers) > 1 and _are_batches_exact() else 1
        batches += [numbers[start : start + size] for start in range(0, len(numbers), size)]
    rows = np.empty((len(texts), DIMENSIONS), dtype=np.float32)

    def run(batch: list[int]) -> None:
        rows[batch] = [_unit(one.mean(axis=0)) for one in _states([tokens[n] for n in batch])]

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _THREADS)) as pool:
        list((pool.map if len(batches) > 1 else map)(run, batches))
    return rows


@cache
def _are_batches_exact() -> bool:
    """Return whether the model gives the same bits in a batch as alone, on this processor.

    Views share vectors, so with whom a line was batched must leave no trace in it.
    """
    batch = [_tokens(f"Line {number} is one of seven.") for number in range(7)]
    return np.array_equal(_states(batch), [_states([ids])[0] for ids in batch])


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
    tokenizer, ids = _model()[0], _tokens(text)
    states = _states([ids])[0]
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


def _tokens(text: str) -> list[int]:
    return list(_model()[0].encode(text.encode(errors="replace").decode()).ids)


def _states(tokens: list[list[int]]) -> NDArray[np.float32]:
    """Return the model's row for each token of some texts of one length."""
    batch = np.array(tokens, dtype=np.int64)
    inputs = {
        "input_ids": batch,
        "attention_mask": np.ones_like(batch),
        "token_type_ids": np.zeros_like(batch),
    }
    return np.asarray(_model()[1].run(None, inputs)[0])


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
    slower = {"SkipLayerNormFusion"}  # on a CPU, than the two steps that it replaces
    return onnxruntime.InferenceSession(
        str(path), options, ["CPUExecutionProvider"], disabled_optimizers=slower
    )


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

    cached = huggingface_hub.try_to_load_from_cache(MODEL, name, revision=REVISION)
    if isinstance(cached, str):
        return cached
    try:
        return str(huggingface_hub.hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # the hub client also lets its HTTP library's errors through
        raise ModelError(
            f"This needs the embedding model {MODEL} (90 MB), which {_failure(error)}, "
            f"or set {FOLDER_VARIABLE} to a copy of it."
        ) from error


def _failure(error: BaseException) -> str:
    """Return why a download failed, and what to do. The hub's own error hides the first cause."""
    from huggingface_hub import constants

    while cause := error.__cause__:
        error = cause
    reason = " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
    if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
        return (
            f"cannot be cached in {constants.HF_HUB_CACHE}: {reason}. "
            "Set HF_HUB_CACHE to a folder that can be written and has room"
        )
    return f"is not cached and cannot be fetched: {reason}. Connect once"
