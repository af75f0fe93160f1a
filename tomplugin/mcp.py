"""A tracker served over MCP, for agents that are not in LangChain.

The host decides whom a caller acts as. No tool takes that as an argument.
"""

import hmac
import logging
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Annotated, Any

from langchain_core.tools import StructuredTool, ToolException
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations
from pydantic import AnyHttpUrl, Field
from starlette.applications import Starlette

from tomplugin.agents._prompt.render import heading
from tomplugin.agents.claims import claim_tool
from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.tools import belief_tools
from tomplugin.agents.tools.acting import whispering
from tomplugin.agents.turn import Turn, current_turn, taking
from tomplugin.beliefs import naming
from tomplugin.beliefs.names import fold, unnumbered
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError, ModelError, UnknownNameError
from tomplugin.prompting import prompt
from tomplugin.tracker import Tracker

__all__ = ["mcp_app", "mcp_server"]

SHORTEST_TOKEN = 16

_logger = logging.getLogger("tomplugin")


def mcp_server(
    tracker: Tracker, participant: str, *, recall: ChromaRecall | None = None, say: bool = True
) -> MCPServer:
    """Return a server that acts as one participant. `.run()` serves it on standard streams.

    It checks no token, so for HTTP use `mcp_app`. With `say=False` it only reads.
    """
    handle = _handle(tracker, participant)
    return _server(tracker, lambda: handle, recall, say)


def mcp_app(
    tracker: Tracker,
    tokens: Mapping[str, str],
    *,
    recall: ChromaRecall | None = None,
    say: bool = True,
    host: str = "127.0.0.1",
) -> Starlette:
    """Return an ASGI app that serves Streamable HTTP at `/mcp`, only to callers with a token.

    `tokens` maps each bearer token to the participant that it acts as. `host` is the address
    that it will be bound to: on loopback, requests that name another host are refused.
    """
    if not tokens:
        raise InputError("MCP over HTTP needs at least one token.")
    for token in tokens:
        if not isinstance(token, str) or len(token) < SHORTEST_TOKEN or not token.isascii():
            raise InputError(f"A token is ASCII text of at least {SHORTEST_TOKEN} characters.")
    verifier = _Verifier({token: _handle(tracker, name) for token, name in tokens.items()})
    # The SDK asks for an OAuth issuer. With no resource URL it is never shown or contacted.
    auth = AuthSettings(issuer_url=AnyHttpUrl("http://localhost"), resource_server_url=None)
    server = _server(tracker, _bearer, recall, say, auth=auth, token_verifier=verifier)
    # With no sessions, each request stands on its own token.
    return server.streamable_http_app(stateless_http=True, json_response=True, host=host)


class _Verifier:
    def __init__(self, handles: Mapping[str, str]) -> None:
        self._handles = handles

    async def verify_token(self, token: str) -> AccessToken | None:
        """Return whom a token acts as, or `None` if it is unknown."""
        given = token.encode(errors="replace")
        found = [who for t, who in self._handles.items() if hmac.compare_digest(t.encode(), given)]
        return AccessToken(token=token, client_id=found[0], scopes=[]) if found else None


class _StrictServer(MCPServer):
    """Refuses unknown arguments. The SDK drops them, so a misnamed `to` would speak to everyone."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema = tool.input_schema | {"additionalProperties": False}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema.get("properties", {})
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                takes = ", ".join(known) or "none"
                raise ToolError(f"`{name}` has no argument {unknown[0]!r}. It takes: {takes}.")
        return await super().call_tool(name, arguments, context)


def _bearer() -> str:
    if (access := get_access_token()) is None:
        raise InputError("This needs a bearer token.")
    return access.client_id


def _handle(tracker: Tracker, participant: str) -> str:
    view = tracker.view(participant)
    return naming.handle_of(view, view.chain[0])


def _view_of(tracker: Tracker, handle: str) -> View:
    try:
        return tracker.view(handle)
    except UnknownNameError:  # They were erased, and its message would name those who are left.
        raise InputError("You are no longer a participant.") from None


def _server(
    tracker: Tracker, caller: Callable[[], str], recall: ChromaRecall | None, say: bool, **auth: Any
) -> MCPServer:
    def as_caller(function: Callable[..., str]) -> Callable[..., str]:
        @wraps(function)
        def run(**arguments: Any) -> str:
            # Only the caller's own mistakes are told to it: other errors may name the database.
            try:
                view = _view_of(tracker, caller())
                with taking(Turn(view.chain[0], (), False, tracker._key, view)):
                    return function(**arguments)
            except InputError as error:
                raise ToolError(str(error)) from None

        return run

    server = _StrictServer("tomplugin", instructions=prompt("mcp"), log_level="WARNING", **auth)
    if recall := recall or _default_recall():
        tracker._journal.indexes[recall.erase] = None
    for function, description in _tools(tracker, recall, say):
        server.add_tool(
            as_caller(function),
            description=description,
            annotations=ToolAnnotations(read_only_hint=function.__name__ != "say"),
            structured_output=False,
        )
    return server


def _default_recall() -> ChromaRecall | None:
    try:
        return ChromaRecall()
    except ModelError as error:
        _logger.warning("The tool `recall` is not served. %s", error)
        return None


def _tools(
    tracker: Tracker, recall: ChromaRecall | None, may_say: bool
) -> Iterator[tuple[Callable[..., str], str]]:
    def view(last: Annotated[int, Field(ge=1)] | None = None, details: bool = False) -> str:
        own = current_turn().view
        percepts = own.events() if last is None else own.recent(min(last, sys.maxsize))
        return "\n".join(
            f"{heading(one, own.replied_to(one)) if details else ''}{one.line}" for one in percepts
        )

    def say(text: str, to: list[str] | None = None, channel: str | None = None) -> str:
        _say(tracker, text, to, channel)
        return "Said."  # An id would count the events that the caller never perceived.

    yield view, prompt("mcp_view")
    if may_say:
        yield say, prompt("mcp_say")
    for tool in (*belief_tools(recall=recall), claim_tool()):
        assert isinstance(tool, StructuredTool)
        yield _unwrapped(tool), tool.description


def _unwrapped(tool: StructuredTool) -> Callable[..., str]:
    """Return a LangChain tool's function, with its refusals as `InputError`."""
    function = tool.func
    assert function

    @wraps(function)
    def run(**arguments: Any) -> str:
        try:
            return str(function(**arguments))
        except ToolException as error:
            raise InputError(str(error)) from None

    return run


def _say(tracker: Tracker, text: str, to: list[str] | None, channel: str | None) -> None:
    """Record the caller's message, to people or a channel that their own view has."""
    view = current_turn().view
    speaker = naming.handle_of(view, view.chain[0])
    if not text.strip():
        raise InputError("A message needs some words.")
    if to is not None:
        to = [naming.handle_of(view, one) for one in whispering(view, to, text).to or ()]
    if channel is not None:
        # The tracker's own refusal would tell a hidden channel from one that does not exist.
        with tracker._current():
            if speaker not in tracker.world.scene.channels.get(fold(channel), ()):
                raise InputError("You are in no channel of that name.")
    tracker.say(unnumbered(speaker), text, to, channel=channel)
