"""`tomplugin save`: a database's log as a file."""

import sys
from typing import Annotated

import typer

from tomplugin.cli.opening import Database, LogName, open_stored
from tomplugin.cli.terminal import plain
from tomplugin.storage import lines


def command(
    database: Database,
    file: Annotated[str, typer.Argument(help="The file to write; - is standard output.")],
    name: LogName = None,
) -> None:
    """Write a database's log as JSON Lines. It holds every whisper: guard it."""
    with open_stored(database, name) as tracker:
        if file == "-":
            sys.stdout.buffer.writelines(lines.dump(tracker._journal.contents))
        else:
            tracker.save(file)
            print(f"Wrote {plain(file)}", file=sys.stderr)
