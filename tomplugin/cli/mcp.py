"""`tomplugin mcp`: serves a log to agents that speak MCP."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import TypeAdapter, ValidationError

from tomplugin.cli.opening import InferPresence, LogName, ModelName, open_tracker
from tomplugin.errors import InputError
from tomplugin.reading.formats import read_text
from tomplugin.storage import database


def command(
    log: Annotated[str, typer.Argument(help="A database, or a file to serve without `say`.")],
    participant: Annotated[
        str | None, typer.Option("--as", help="Serve this participant on standard streams.")
    ] = None,
    tokens: Annotated[
        Path | None, typer.Option(help='Serve HTTP. A JSON file of {"token": "participant"}.')
    ] = None,
    host: Annotated[str, typer.Option(help="The address for HTTP.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65_535, help="The port for HTTP.")] = 8000,
    name: LogName = None,
    model: ModelName = None,
    infer_presence: InferPresence = True,
) -> None:
    """Serve a log over MCP: to one participant with --as, or to many with --tokens."""
    if (participant is None) == (tokens is None):
        raise InputError("Give either --as NAME, or --tokens FILE to serve HTTP.")
    if log == "-":
        raise InputError("The log cannot come from standard input, which MCP itself uses.")
    import uvicorn

    from tomplugin.mcp import mcp_app, mcp_server

    say = database.is_database(log)  # What is said to a file's tracker would be lost.
    with open_tracker(log, model=model, name=name, infer_presence=infer_presence) as tracker:
        if tokens is None:
            mcp_server(tracker, participant or "", say=say).run()
        else:
            app = mcp_app(tracker, _tokens(tokens), say=say, host=host)
            uvicorn.run(app, host=host, port=port, access_log=False)


def _tokens(path: Path) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json(read_text(path))
    except ValidationError:  # Its message would quote the tokens.
        raise InputError(f'{path} is not a JSON object of {{"token": "participant"}}.') from None
