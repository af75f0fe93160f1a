"""The gate as one line of an existing `create_agent` agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Any, NotRequired, Unpack, cast

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain.agents.middleware.types import (
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    OmitFromOutput,
    ToolCallRequest,
)
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
from langchain_core.messages.utils import convert_to_messages
from langchain_core.runnables import ensure_config, run_in_executor
from langgraph.types import Command

from tomplugin.agents._conversation import Conversation
from tomplugin.agents._log.content import is_traffic
from tomplugin.agents._log.labels import was_given
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec, OpenTurn
from tomplugin.agents._runner import STRUCTURED
from tomplugin.agents.messages import Names
from tomplugin.agents.state import LOG, WHOLE_LOG_CHANNEL
from tomplugin.agents.turn import Recall, queued, running_turn, taking
from tomplugin.models import checked, model_errors

_ToolResult = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    belief_log: NotRequired[Annotated[list[str], WHOLE_LOG_CHANNEL, OmitFromOutput]]


class BeliefMiddleware(AgentMiddleware[_State, Any, Any]):
    """Gives an agent's model and tools only what `participant` perceived. List it first.

    It covers the model request and the tools. Middleware that reads the state, or that is listed
    before it, is outside it and sees every message. `gated` has no such gap: prefer it.

    The arguments are those of `gated`. The model is called on every turn. Keys that the host or
    other middleware add to the state are not gated.
    """

    state_schema = _State

    def __init__(
        self,
        participant: str,
        *,
        shared: bool = False,
        to: Names | None = None,
        recall: Recall | None = None,
        participants: Names | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._spec = AgentSpec.of(participant, shared, to, recall)
        self._settings = Settings.of(participants, options, agent=self._spec.participant)

    def before_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Record the input before other middleware can trim or rewrite it."""
        if _already_gated(state):
            return None
        return self._conversation(state).read().update()

    async def abefore_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Do as `before_agent`, asynchronously."""
        return await run_in_executor(None, self.before_agent, state, runtime)

    def after_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Record what other middleware added, and the actions of a turn that had no reply."""
        if _already_gated(state) or not (actions := self._actions(state)):
            return self.before_agent(state, runtime)
        open_turn = self._spec.open(self._conversation(state))
        return open_turn.conversation.update(open_turn.close(None, (), actions))

    async def aafter_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Do as `after_agent`, asynchronously."""
        return await run_in_executor(None, self.after_agent, state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any] | ExtendedModelResponse[Any]:
        """Call the model on the participant's view, and record its reply."""
        if _already_gated(request.state):
            return handler(request)
        open_turn, narrowed = self._narrow(request)
        with taking(open_turn.turn), model_errors():
            response = handler(narrowed)
        return self._record(open_turn, request, response)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any] | ExtendedModelResponse[Any]:
        """Do as `wrap_model_call`, asynchronously."""
        if _already_gated(request.state):
            return await handler(request)
        open_turn, narrowed = await run_in_executor(None, self._narrow, request)
        with taking(open_turn.turn), model_errors():
            response = await handler(narrowed)
        return await run_in_executor(None, self._record, open_turn, request, response)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _ToolResult]
    ) -> _ToolResult:
        """Run a tool on the participant's view, and keep its result private."""
        if _already_gated(request.state):
            return handler(request)
        open_turn, narrowed = self._narrow_tool(request)
        with taking(open_turn.turn):
            return _kept_private(handler(narrowed), open_turn)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_ToolResult]]
    ) -> _ToolResult:
        """Do as `wrap_tool_call`, asynchronously."""
        if _already_gated(request.state):
            return await handler(request)
        open_turn, narrowed = await run_in_executor(None, self._narrow_tool, request)
        with taking(open_turn.turn):
            return _kept_private(await handler(narrowed), open_turn)

    def _conversation(self, state: object) -> Conversation:
        return Conversation.in_graph(state, ensure_config(), self._settings)

    def _narrow(self, request: ModelRequest[Any]) -> tuple[OpenTurn, ModelRequest[Any]]:
        open_turn = self._spec.open(self._conversation(request.state))
        given: list[Any] = open_turn.prompt()
        system = request.system_message
        if system is not None and open_turn.statement is not None:
            # Some chat templates allow only one system message.
            given = [message for message in given if message is not open_turn.statement]
            system = _joined(system, str(open_turn.statement.content))
        state = _showing(request.state, given)
        return open_turn, request.override(messages=given, state=state, system_message=system)

    def _narrow_tool(self, request: ToolCallRequest) -> tuple[OpenTurn, ToolCallRequest]:
        open_turn = self._spec.open(self._conversation(request.state))
        calling = [
            message
            for message in request.state["messages"]
            if any(c["id"] == request.tool_call["id"] for c in getattr(message, "tool_calls", ()))
        ]
        call = [open_turn.private(message) for message in calling[-1:]]
        return open_turn, request.override(state=_showing(request.state, open_turn.prompt() + call))

    def _actions(self, state: Any) -> list[Any]:
        since_input = list(takewhile(is_traffic, reversed(state["messages"])))
        return queued(reversed(since_input), self._spec.participant)

    def _record(
        self, open_turn: OpenTurn, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ExtendedModelResponse[Any]:
        *before, last = [checked(message) for message in response.result]
        result = [open_turn.private(message) for message in before]
        if isinstance(last, AIMessage) and not last.tool_calls:
            # The agent's router needs a last message, even if it says nothing.
            said = open_turn.close(last, (), self._actions(request.state))
            result += said or [open_turn.private(last)]
        else:
            result.append(open_turn.private(last))
        update = open_turn.conversation.update()
        command: Command[Any] | None = Command(update=update) if update else None
        return ExtendedModelResponse(replace(response, result=result), command)


def _already_gated(state: Any) -> bool:
    messages = state.get("messages")
    return running_turn() is not None and any(map(was_given, messages or ()))


def _showing(state: Any, messages: Sequence[BaseMessage]) -> Any:
    # Other keys stay: middleware keeps such things there as a reviewer's edit of a tool call.
    kept = {key: value for key, value in state.items() if key not in (LOG, STRUCTURED)}
    return kept | {"messages": messages}


def _joined(system: SystemMessage, statement: str) -> SystemMessage:
    content = system.content
    if isinstance(content, str):
        return system.model_copy(update={"content": f"{content}\n\n{statement}"})
    return system.model_copy(update={"content": [*content, {"type": "text", "text": statement}]})


def _kept_private(result: _ToolResult, open_turn: OpenTurn) -> _ToolResult:
    if isinstance(result, list):
        return cast(_ToolResult, [_kept_private(item, open_turn) for item in result])
    if isinstance(result, ToolMessage):
        return open_turn.private(result)
    if not isinstance(result.update, dict) or "messages" not in result.update:
        return result
    made = convert_to_messages(result.update["messages"])
    kept = [open_turn.private(message) for message in made if not was_given(message)]
    return replace(result, update={**result.update, "messages": kept})
