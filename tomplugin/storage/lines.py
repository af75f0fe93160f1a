"""The stored form of a log: a header line, then one event to a line, each in JSON.

What is kept beside the events follows them, in as many lines as the header's `parts` says.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from tomplugin.beliefs import records
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.world import World
from tomplugin.errors import StorageError, TomError
from tomplugin.narration import describe
from tomplugin.storage.contents import Contents

_NAME = "tomplugin-log"
SIGNATURE = f'"format": "{_NAME}"'
"""How a header starts. With anything before it, the file is a damaged log and not a story."""


def dump(contents: Contents) -> Iterator[bytes]:
    """Yield a log's lines in UTF-8, each with its line end."""
    events, parts = contents.world.log[:], list(contents.other_parts())
    header = {
        "format": _NAME,
        "version": records.FORMAT,
        "rules": contents.world.rules.model_dump(),
        "events": len(events),
    }
    if parts:
        header["parts"] = len(parts)
    dumped = [records.dump(event, contents.world.log) for event in events]
    for record in (header, *dumped, *parts):
        yield json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"


def refuse_newer(first_line: bytes, name: str) -> None:
    """Raise `StorageError` if `first_line` is the header of a format that is not yet known."""
    with suppress(ValueError):
        header = json.loads(first_line)
        if isinstance(header, dict) and header.get("format") == _NAME:
            check_version(header.get("version"), name)


def check_version(version: object, name: str) -> None:
    """Raise `StorageError` if `version` is that of a format that is not yet known."""
    if isinstance(version, int) and version > records.FORMAT:
        raise StorageError(
            f"{name} is in format {version}, from a newer version of tomplugin. "
            f"This one knows format {records.FORMAT}: upgrade to use it."
        )


def is_saved_log(text: str) -> bool:
    """Return whether a text sets out to be a saved log, whole or damaged."""
    start = text[:1000].lstrip("\ufeff \t\r\n")
    return start.startswith("{") and f'"{_NAME}"' in start.partition("\n")[0]


def has_header(text: str) -> bool:
    """Return whether a text is a saved log, or one with something stray before its header."""
    return is_saved_log(text) or SIGNATURE in text[:200]


def parse(text: str, name: str) -> Contents:
    """Read the text of a saved log. `name` is what errors call it."""
    if not is_saved_log(text):
        raise StorageError(f"{name} is not a saved log: its first line is not a log's header.")
    numbered = enumerate(text.lstrip("\ufeff").split("\n"), start=1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    header = _json(*lines[0], name)
    world, count = _open(header, name)
    contents, parts = Contents(world), header.get("parts", 0)
    for place, (number, line) in enumerate(lines[1:]):
        data = _json(number, line, name)
        try:
            (contents.add if parts and place >= count else contents.add_event)(data)
        except TomError as error:
            raise StorageError(f"{name} is damaged at line {number}: {error}") from None
    if count != len(world.log):
        raise StorageError(f"{name} is damaged: it has {len(world.log)} of its {count} events.")
    if parts != len(lines) - 1 - count:
        raise StorageError(f"{name} is damaged: it lacks some of what was kept after its events.")
    return contents


def _json(number: int, line: str, name: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise StorageError(f"{name} is damaged at line {number}: it is not JSON.") from None


def _open(header: dict[str, Any], name: str) -> tuple[World, int]:
    check_version(header.get("version"), name)
    try:
        rules = Rules.model_validate(header.get("rules"))
    except ValidationError:
        rules = None
    count = header.get("events")
    if rules is None or header.get("version") not in records.READABLE or not isinstance(count, int):
        raise StorageError(f"{name} is damaged: its header lacks a valid version, rules or count.")
    return World(rules, describe), count
