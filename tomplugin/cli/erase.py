"""`tomplugin erase`: takes words out of a database for good."""

import sys
from typing import Annotated

import typer

from tomplugin.cli.opening import Database, LogName, open_stored
from tomplugin.errors import InputError


def command(
    database: Database,
    id: Annotated[str | None, typer.Option(help="A message, story or document.")] = None,
    person: Annotated[str | None, typer.Option(help="All that someone said.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="The whole log.")] = False,
    name: LogName = None,
) -> None:
    """Erase a message, a person or a whole log from a database. This cannot be undone."""
    if (id is not None) + (person is not None) + everything != 1:
        raise InputError("Give one of --id, --person and --everything.")
    with open_stored(database, name) as tracker:
        tracker.erase(id, person=person, everything=everything)
    print("Erased.", file=sys.stderr)
