"""`tomplugin import`: adds a conversation to a log in a database."""

import sys
from typing import Annotated

import typer

from tomplugin.cli.opening import Database, InferPresence, LogName, ModelName, RulesName
from tomplugin.errors import InputError
from tomplugin.inspector.threads import read_thread
from tomplugin.storage.database import DEFAULT, is_database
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
    conversation = read_thread(source, thread) if is_database(source) else source
    with Tracker.open(database, name=name or DEFAULT, rules=rules, model=model) as tracker:
        before = tracker.now
        tracker.import_from(conversation, infer_presence=infer_presence)
        print(f"Imported {tracker.now - before:,} events.", file=sys.stderr)
