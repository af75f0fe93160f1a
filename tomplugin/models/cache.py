"""Keeps models' replies on disk, in a folder for each conversation."""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.caches import BaseCache
from langchain_core.messages import BaseMessage, message_to_dict, messages_from_dict
from langchain_core.outputs import ChatGeneration, Generation
from pydantic_core import to_json

from tomplugin.errors import StorageError
from tomplugin.models.failures import fault_in
from tomplugin.models.reasoning import is_unclosed
from tomplugin.storage.atomic import write_atomically

_VERSION = 1


class ReplyCache(BaseCache):
    """A LangChain cache on disk: `chat_model(name, cache=ReplyCache(folder, "thread-7"))`.

    Conversations share no entries, and `erase` removes all of one. Prompts are stored only as
    hashes; replies are stored as they are, readable by their owner alone. Refused, cut-off and
    malformed replies are not kept, and an entry that cannot be read counts as absent.
    """

    def __init__(self, folder: str | os.PathLike[str], conversation: str = "") -> None:
        self._folder = Path(folder).expanduser() / f"replies-{_digest(conversation)[:32]}"

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        """Return the stored reply to `prompt` from this model with these settings, if any."""
        try:
            entry = json.loads(self._file(prompt, llm_string).read_bytes())
            if entry["version"] != _VERSION:
                return None
            replies = messages_from_dict(entry["replies"])
            if any(map(_is_faulty, replies)):  # Earlier versions kept some of these.
                return None
            return [ChatGeneration(message=reply) for reply in replies]
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        """Store a reply, atomically."""
        replies = [each.message for each in return_val if isinstance(each, ChatGeneration)]
        if not replies or any(map(_is_faulty, replies)):
            return
        entry = {"version": _VERSION, "replies": [message_to_dict(reply) for reply in replies]}
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._file(prompt, llm_string), [to_json(entry, fallback=str)])
        except OSError as error:
            raise StorageError(f"Cannot write to {self._folder}: {error.strerror}.") from error

    def erase(self) -> None:
        """Remove every reply kept for this conversation."""
        try:
            shutil.rmtree(self._folder)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(f"Cannot erase {self._folder}: {error.strerror}.") from error

    def clear(self, **kwargs: Any) -> None:
        """Do as `erase`, under LangChain's name for it."""
        self.erase()

    def _file(self, prompt: str, llm_string: str) -> Path:
        return self._folder / f"{_digest(llm_string, prompt)}.json"


def _is_faulty(reply: BaseMessage) -> bool:
    return fault_in(reply) is not None or is_unclosed(str(reply.text))


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
