"""An export that comes as a folder or a zip: Slack's, Telegram's or WhatsApp's."""

import json
import re
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from tomplugin.errors import InputError
from tomplugin.reading.formats import jsontext, slack

Folder = Path | zipfile.Path
ReadFile = Callable[[Folder], str]

_SLACK_LISTS = {
    f"{name}.json" for name in ("users", "org_users", "channels", "groups", "dms", "mpims")
}
_SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SINGLE = re.compile(r"result\.json|_chat\.txt|.*WhatsApp.*\.txt")
_OTHERS = {
    "word": "an Office document from Word: save it as plain text, or a Teams transcript as .vtt",
    "xl": "an Office document from Excel: save it as CSV",
    "ppt": "an Office document from PowerPoint",
    "mimetype": "an OpenDocument file or an e-book: save it as plain text",
    "conversations.json": "a ChatGPT or Claude export, which is not read",
    "messages.html": "a Telegram web page: export it as JSON",
    "Takeout": "a Google Takeout archive: give the .mbox file in it",
}


def export_text(folder: Folder, name: str, read_file: ReadFile) -> str | None:
    """Return the text of the export in a folder, or `None` if it holds none.

    A Slack workspace comes as one JSON object with its files. `name` is what an error calls it.
    """
    entries = outer = _entries(folder)
    if len(entries) == 1 and not any(map(_days, entries.values())):
        entries = _entries(*entries.values()) or entries  # zipped with the folder around it
    if not _SLACK_LISTS.isdisjoint(entries) or any(map(_days, entries.values())):
        files = {key: one for key, one in entries.items() if key in _SLACK_LISTS}
        files |= {f"{key}/{day.name}": day for key, one in entries.items() for day in _days(one)}
        return _bundle(files, name, read_file)
    if days := _days(folder):
        return _bundle({f"{folder.name}/{day.name}": day for day in days}, name, read_file)
    if len(chats := [one for key, one in entries.items() if _SINGLE.fullmatch(key)]) == 1:
        return read_file(chats[0])
    if other := next((_OTHERS[key] for key in (*outer, *entries) if key in _OTHERS), None):
        raise InputError(f"{name} is {other}.")
    return None


def _entries(folder: Folder) -> dict[str, Folder]:
    listed: Iterable[Folder] = folder.iterdir() if folder.is_dir() else ()
    return {one.name: one for one in listed if not one.name.startswith((".", "__MACOSX"))}


def _days(folder: Folder) -> list[Folder]:
    return [one for key, one in _entries(folder).items() if _SLACK_DAY.fullmatch(key)]


def _bundle(files: dict[str, Folder], name: str, read_file: ReadFile) -> str:
    bundle = {}
    for path, file in files.items():
        text = read_file(file)
        try:
            items = jsontext.objects(list(jsontext.values(text)))
        except InputError as error:
            raise InputError(f"In {path!r} of {name}: {error}") from None
        bundle[path] = [slack.trimmed(one) for one in items]
    return json.dumps({slack.BUNDLE: bundle}, ensure_ascii=False, separators=(",", ":"))
