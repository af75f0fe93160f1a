"""A model's replies kept in OpenAI's Batch format, which serves for batches and for resuming."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from tomplugin.errors import InputError, StorageError
from tomplugin.evaluation.cases import first_row, rows

_JOURNAL_VERSION = 1
_BATCH_REQUESTS = 50_000
_BATCH_BYTES = 200_000_000


class Reply(BaseModel):
    """What came back for one request."""

    text: str = ""
    finish_reason: str = "stop"
    input_tokens: int = 0
    output_tokens: int = 0

    def as_response(self) -> dict[str, Any]:
        """Return the `response` of a line in a Batch output file."""
        choice = {"message": {"content": self.text}, "finish_reason": self.finish_reason}
        usage = {"prompt_tokens": self.input_tokens, "completion_tokens": self.output_tokens}
        return {"status_code": 200, "body": {"choices": [choice], "usage": usage}}


def request_id(body: dict[str, Any]) -> str:
    """Return a request's `custom_id`, which depends on its content alone."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:20]


def batch_replies(paths: Sequence[Path]) -> dict[str, Reply]:
    """Return the replies in Batch output files, by id. A failed request counts as unanswered."""
    replies = {}
    for path in paths:
        for number, row in rows(path):
            try:
                if reply := _reply_in(row):
                    replies[str(row["custom_id"])] = reply
            except (LookupError, TypeError, AttributeError, ValidationError):
                raise InputError(
                    f"{path}, line {number}: not a reply in OpenAI's Batch format."
                ) from None
    return replies


def write_batch(path: Path, requests: dict[str, dict[str, Any]], model: str) -> list[Path]:
    """Write requests as Batch input files, within OpenAI's limits, and return their paths.

    After `a.jsonl` comes `a-2.jsonl`. Only a file of requests is ever overwritten.
    """
    head = {"method": "POST", "url": "/v1/chat/completions"}
    parts = _within_limits(
        json.dumps({"custom_id": key, **head, "body": {"model": model, **body}}).encode() + b"\n"
        for key, body in sorted(requests.items())
    )
    paths = [path, *(path.with_stem(f"{path.stem}-{n}") for n in range(2, len(parts) + 1))]
    for file in paths:
        if file.is_file() and file.stat().st_size and not {"url", "body"} <= first_row(file).keys():
            raise InputError(f"{file} is not a file of requests, so it is not overwritten.")
    for file, lines in zip(paths, parts, strict=True):
        try:
            file.write_bytes(b"".join(lines))
        except OSError as error:
            raise StorageError(f"Cannot write {file}: {error.strerror}.") from None
    return paths


def _within_limits(lines: Iterable[bytes]) -> list[list[bytes]]:
    parts: list[list[bytes]] = [[]]
    size = 0
    for line in lines:
        if len(line) > _BATCH_BYTES:
            raise InputError("One request is larger than a Batch file may be.")
        if len(parts[-1]) == _BATCH_REQUESTS or size + len(line) > _BATCH_BYTES:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts


class Journal:
    """A file to which each live reply is added as it comes, so that a stopped run can go on."""

    def __init__(self, path: Path, model: str) -> None:
        self._path, self._model, self._lock = path, model, threading.Lock()

    def open(self) -> dict[str, Reply]:
        """Return this model's replies so far. A line that a crash cut short is passed over."""
        try:
            data = self._path.read_bytes() if self._path.exists() else b""
        except OSError as error:
            raise StorageError(f"Cannot read {self._path}: {error.strerror}.") from None
        mark = json.dumps({"journal": _JOURNAL_VERSION})[:-1].encode() + b","
        replies = {}
        for line in data.splitlines():
            if not (line.startswith(mark) or mark.startswith(line)):
                raise InputError(f"{self._path} was not written by --resume in this version.")
            try:
                row = json.loads(line)
                if row["model"] == self._model and (reply := _reply_in(row)):
                    replies[row["custom_id"]] = reply
            except (ValueError, LookupError, TypeError, AttributeError):
                continue
        self._append("\n" if data and not data.endswith(b"\n") else "")
        return replies

    def add(self, key: str, reply: Reply) -> None:
        """Keep one reply."""
        row = {"journal": _JOURNAL_VERSION, "model": self._model, "custom_id": key}
        self._append(json.dumps(row | {"response": reply.as_response()}) + "\n")

    def _append(self, text: str) -> None:
        def private(path: str, flags: int) -> int:
            return os.open(path, flags, 0o600)

        try:
            with self._lock, open(self._path, "a", encoding="utf-8", opener=private) as file:
                file.write(text)
        except OSError as error:
            raise StorageError(f"Cannot write {self._path}: {error.strerror}.") from None


def _reply_in(row: dict[str, Any]) -> Reply | None:
    response = row["response"]
    if row.get("error") or not response or response.get("status_code", 200) != 200:
        return None
    choice, usage = response["body"]["choices"][0], response["body"].get("usage") or {}
    message = choice["message"]
    return Reply(
        text=message.get("content") or "",
        finish_reason="refusal"
        if message.get("refusal")
        else choice.get("finish_reason") or "stop",
        input_tokens=usage.get("prompt_tokens", 0),
        output_tokens=usage.get("completion_tokens", 0),
    )
