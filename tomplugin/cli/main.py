"""The `tomplugin` command. Each subcommand is a module here, imported only when it is run."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from tomplugin.cli.terminal import plain
from tomplugin.errors import TomError

COMMANDS = {
    "demo": "Show a false belief and a whisper, as each person has them.",
    "ask": "Answer a question about a story, a transcript, a saved log or a database.",
    "view": "Print what someone perceived, or their belief graph.",
    "inspect": "Write an HTML page for exploring everyone's beliefs.",
    "import": "Add a saved log, a chat export or a checkpointed thread to a database.",
    "save": "Write a database's log as a file.",
    "erase": "Erase a message, a person or a whole log from a database.",
    "mcp": "Serve a log over MCP, as one participant or by bearer token.",
    "chat": "Run a group chat from a scenario.",
    "check": "Check an SMCDEL file.",
    "plan": "Plan actions that bring about beliefs.",
    "avalon": "Play Avalon, infer roles from game logs, or run a tournament.",
    "eval": "Score the readers or a model on benchmark files.",
    "tune": "Export fine-tuning data for puzzles, and submit and follow a job.",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"tomplugin {version('tomplugin')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A theory of mind for agents: who perceived what, and what each of them believes."""


def application(chosen: str | None) -> typer.Typer:
    """Return the command line, with the chosen command loaded and the others only listed."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name, summary in COMMANDS.items():
        if name != chosen:
            app.command(name, help=summary)(lambda: None)
            continue
        command = import_module(f"tomplugin.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A fault in its input is one line on standard error, and exit status 1."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # A closed input reads as empty.
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    try:
        chosen = next((word for word in words if not word.startswith("-")), None)
        application(chosen)(words, prog_name="tomplugin")
    except TomError as error:
        print(f"tomplugin: {' '.join(plain(str(error)).split())}", file=sys.stderr)
        raise SystemExit(1) from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
