"""`tomplugin import`: adds a conversation to a log in a database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tomplugin.cli.opening import Database, InferPresence, LogName, ModelName, RulesName
from tomplugin.errors import InputError
from tomplugin.inspector.threads import read_thread
from tomplugin.reading.formats import read_text
from tomplugin.storage.database import DEFAULT, is_database, log_names
from tomplugin.tracker import Tracker


def command(
    source: Annotated[
        str,
        typer.Argument(
            help="A saved log, story, chat export or checkpoint database; - is standard input."
        ),
    ],
    database: Database,
    name: LogName = None,
    thread: Annotated[
        str | None, typer.Option(help="Which thread of a checkpoint database.")
    ] = None,
    rules: RulesName = None,
    model: ModelName = None,
    infer_presence: InferPresence = True,
) -> None:
    """Add a conversation to a database's log, creating that if need be. Twice does no harm."""
    if thread is not None and not is_database(source):
        raise InputError(f"--thread needs a checkpoint database, and {source} is not one.")
    if database == "-":
        raise InputError("The database is a SQLite file or a Postgres URL, not standard output.")
    if is_database(source):
        if thread is None and log_names(source):
            raise InputError(
                "The source holds a log. Write it with `tomplugin save`, and import that."
            )
    elif source != "-" and not Path(source).exists():
        read_text(source)  # It raises, before a mistyped name can leave an empty log behind.
    conversation = read_thread(source, thread) if is_database(source) else source
    with Tracker.open(database, name=name or DEFAULT, rules=rules, model=model) as tracker:
        before = tracker.now
        tracker.import_from(conversation, infer_presence=infer_presence)
        print(f"Imported {tracker.now - before:,} events.", file=sys.stderr)
