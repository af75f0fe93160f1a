"""The arguments that several commands share, and opening the file that they name."""

import sys
from typing import Annotated

import typer

from tomplugin import storage
from tomplugin.beliefs.rules import resolve
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError
from tomplugin.reading.formats import read_text
from tomplugin.storage import database, lines
from tomplugin.tracker import Tracker

File = Annotated[
    str,
    typer.Argument(help="A story, chat, saved log or database; - is standard input."),
]
Database = Annotated[str, typer.Argument(help="A SQLite file or a Postgres URL.")]
LogName = Annotated[str | None, typer.Option("--name", help="Which log of a database.")]
RulesName = Annotated[
    str | None, typer.Option("--rules", help="default, tomi, hitom, exploretom or sceptical.")
]
ModelName = Annotated[
    str | None, typer.Option("--model", help="Read with this model, as provider:name.")
]
InferPresence = Annotated[
    bool,
    typer.Option(
        "--infer-presence/--no-infer-presence", help="Guess who came and went from what is said."
    ),
]


def open_stored(
    where: str, name: str | None, rules: str | None = None, model: str | None = None
) -> Tracker:
    """Return a log that a database holds already: the one named, the only one, or the default."""
    if name is None:
        names = database.log_names(where)
        name = names[0] if len(names) == 1 else database.DEFAULT
    return Tracker.open(where, name=name, rules=rules, model=model, create=False)


def open_tracker(
    file: str,
    rules: str | None = None,
    model: str | None = None,
    name: str | None = None,
    infer_presence: bool = True,
) -> Tracker:
    """Return the beliefs in a file or database. The reader's warnings go to standard error."""
    if database.is_database(file):
        return open_stored(file, name, rules, model)
    if name is not None:
        raise InputError(f"--name needs a database, and {file} is not one.")
    tracker = Tracker(rules or "default", model=model)
    text = read_text(file)
    if lines.has_header(text):
        tracker.world = storage.parse(text, file).world
        if rules and resolve(rules) != tracker.world.rules:
            raise InputError(f"{file} was saved under other rules than {rules!r}, and keeps them.")
        return tracker
    for warning in tracker.read(text, infer_presence=infer_presence).warnings:
        print(f"tomplugin: warning: {plain(warning)}", file=sys.stderr)
    return tracker
