"""`tomplugin inspect`: one HTML page for exploring a story, a log or a thread."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tomplugin.cli.opening import InferPresence, LogName, ModelName, RulesName, open_tracker
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError, StorageError
from tomplugin.inspector import page
from tomplugin.inspector.threads import read_thread
from tomplugin.storage.database import is_database, log_names

_OWNER_ONLY = 0o600


def command(
    file: Annotated[
        str,
        typer.Argument(help="A story, transcript, saved log, SQLite file or Postgres URL."),
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", help="The page to write; - is standard output.")
    ] = "beliefs.html",
    viewer: Annotated[
        str | None, typer.Option("--as", help="Put in nothing beyond this person's view.")
    ] = None,
    thread: Annotated[
        str | None, typer.Option(help="Which thread of a checkpoint database.")
    ] = None,
    rules: RulesName = None,
    model: ModelName = None,
    name: LogName = None,
    infer_presence: InferPresence = True,
) -> None:
    """Write a self-contained HTML page for exploring everyone's beliefs."""
    if output != "-" and Path(output).resolve() == Path(file).resolve():
        raise InputError(f"The page would overwrite {file}. Choose another --output.")
    if thread is not None and name is not None:
        raise InputError("Give --thread for a checkpointed thread or --name for a log, not both.")
    if is_database(file) and (thread is not None or not (name or log_names(file))):
        if rules or model:
            raise InputError("A thread has been read already: --rules and --model do not apply.")
        html = _thread_page(read_thread(file, thread), viewer)
    elif thread is not None:
        raise InputError(f"--thread needs a checkpoint database, and {file} is not one.")
    else:
        with open_tracker(file, rules, model, name, infer_presence) as tracker:
            html = page(tracker, viewer)
    if output == "-":
        sys.stdout.buffer.write(html.encode())
        return
    try:
        _write_privately(output, html.encode())
    except OSError as error:
        raise StorageError(f"Cannot write {output}: {error.strerror}.") from error
    print(f"Wrote {plain(output)}", file=sys.stderr)


def _write_privately(path: str, content: bytes) -> None:
    """Write a file that only its owner may read, even if it was there before."""
    target = Path(path)
    target.touch(_OWNER_ONLY)
    if target.is_file():  # and not a device, such as /dev/null
        target.chmod(_OWNER_ONLY)
    target.write_bytes(content)


def _thread_page(state: dict[str, Any], viewer: str | None) -> str:
    """Return the page for a thread's state, and warn of each message that it has refused."""
    logger, handler = logging.getLogger("tomplugin"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("tomplugin: warning: %(message)s"))
    logger.addHandler(handler)
    try:
        return page(state, viewer)
    finally:
        logger.removeHandler(handler)
