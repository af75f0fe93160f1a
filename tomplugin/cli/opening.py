"""The arguments that several commands share, and opening the file that they name."""

import sys
from typing import Annotated

import typer

from tomplugin import storage
from tomplugin.beliefs.rules import resolve
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError
from tomplugin.reading.formats import read_text
from tomplugin.tracker import Tracker

File = Annotated[
    str, typer.Argument(help="A story, transcript, chat export or saved log; - is standard input.")
]
RulesName = Annotated[
    str | None, typer.Option("--rules", help="default, tomi, hitom or exploretom.")
]
ModelName = Annotated[
    str | None, typer.Option("--model", help="Read with this model, as provider:name.")
]


def open_tracker(file: str, rules: str | None = None, model: str | None = None) -> Tracker:
    """Return the beliefs in a file. The reader's warnings go to standard error."""
    tracker = Tracker(rules or "default", model=model)
    text = read_text(file)
    if storage.is_saved_log(text) or storage.SIGNATURE in text[:200]:
        tracker.world = storage.parse(text, file).world
        if rules and resolve(rules) != tracker.world.rules:
            raise InputError(f"{file} was saved under other rules than {rules!r}, and keeps them.")
        return tracker
    for warning in tracker.read(text).warnings:
        print(f"tomplugin: warning: {plain(warning)}", file=sys.stderr)
    return tracker
