"""Saved logs: a header line, then one event to a line, as JSON Lines."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tomplugin.beliefs import records
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.rules import Rules
from tomplugin.beliefs.world import World
from tomplugin.errors import StorageError, TomError
from tomplugin.narration import describe

_NAME = "tomplugin-log"
SIGNATURE = f'"format": "{_NAME}"'
"""How a header starts. With anything before it, the file is a damaged log and not a story."""


def save(world: World, path: str | os.PathLike[str]) -> None:
    """Write a log. The file is replaced whole or not at all; a new one is its owner's alone."""
    target = Path(path).resolve()
    events = world.log[:]
    header = {
        "format": _NAME,
        "version": records.FORMAT,
        "rules": world.rules.model_dump(),
        "events": len(events),
    }
    draft = None
    try:
        _refuse_to_replace_newer(target)
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".tomplugin-", suffix=".tmp")
        with os.fdopen(handle, "wb") as file:
            for record in (header, *map(records.dump, events)):
                line = json.dumps(record, ensure_ascii=False)
                file.write(line.encode("utf-8", "backslashreplace") + b"\n")
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        Path(draft).replace(target)
    except OSError as error:
        raise StorageError(f"Cannot save {path}: {error.strerror}.") from error
    finally:
        if draft:
            Path(draft).unlink(missing_ok=True)


def _refuse_to_replace_newer(target: Path) -> None:
    if target.is_file():
        with target.open("rb") as file, suppress(ValueError):
            header = json.loads(file.readline(1000))
            if isinstance(header, dict) and header.get("format") == _NAME:
                _refuse_newer(header, str(target))


def _refuse_newer(header: dict[str, Any], name: str) -> None:
    version = header.get("version")
    if isinstance(version, int) and version > records.FORMAT:
        raise StorageError(
            f"{name} is in format {version}, from a newer version of tomplugin. "
            f"This one knows format {records.FORMAT}: upgrade to use it."
        )


def is_saved_log(text: str) -> bool:
    """Return whether a text sets out to be a saved log, whole or damaged."""
    start = text[:1000].lstrip("\ufeff \t\r\n")
    return start.startswith("{") and f'"{_NAME}"' in start.partition("\n")[0]


def load(path: str | os.PathLike[str]) -> World:
    """Read a saved log. The file is never changed."""
    try:
        data = Path(path).read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise StorageError(f"{path} is damaged, or is not a saved log: it is not text.") from None
    return parse(text, str(path))


def parse(text: str, name: str) -> World:
    """Read the text of a saved log. `name` is what errors call it."""
    if not is_saved_log(text):
        raise StorageError(f"{name} is not a saved log: its first line is not a log's header.")
    numbered = enumerate(text.lstrip("\ufeff").split("\n"), start=1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    world, count = _open(_json(*lines[0], name), name)
    for number, line in lines[1:]:
        data = _json(number, line, name)
        try:
            event = records.load(data)
            world.append(event)
            _check_people(world, event)
        except TomError as error:
            raise StorageError(f"{name} is damaged at line {number}: {error}") from None
    if count != len(world.log):
        raise StorageError(f"{name} is damaged: it has {len(world.log)} of its {count} events.")
    return world


def _json(number: int, line: str, name: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise StorageError(f"{name} is damaged at line {number}: it is not JSON.") from None


def _open(header: dict[str, Any], name: str) -> tuple[World, int]:
    _refuse_newer(header, name)
    try:
        rules = Rules.model_validate(header.get("rules"))
    except ValidationError:
        rules = None
    count = header.get("events")
    if rules is None or header.get("version") != records.FORMAT or not isinstance(count, int):
        raise StorageError(f"{name} is damaged: its header lacks a valid version, rules or count.")
    return World(rules, describe), count


def _check_people(world: World, event: Event) -> None:
    audience = event.audience
    if len(world.log.audiences.get(audience, ())) == 1:
        named = audience.perceivers | audience.missed | audience.addressed
        if strangers := named.difference(world.log.people.values()):
            raise StorageError(f"{min(strangers)!r} is in an audience, and was never met.")
