"""The gate as one line of an existing `create_agent` agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Annotated, Any, NotRequired, Unpack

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

from tomplugin.agents._blocking import complete, offload
from tomplugin.agents._handoffs import is_addressed, passed_on
from tomplugin.agents._langgraph import channels_of
from tomplugin.agents._log.content import is_traffic
from tomplugin.agents._log.labels import was_given
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec, OpenTurn
from tomplugin.agents._prompt.frame import STATEMENT
from tomplugin.agents._runner import STRUCTURED
from tomplugin.agents._thread import conversation_in, read_into_log
from tomplugin.agents.messages import Names
from tomplugin.agents.state import LOG, WHOLE_LOG_CHANNEL
from tomplugin.agents.turn import Recall, queued, running_turn, taking
from tomplugin.errors import InputError
from tomplugin.models import checked, model_errors

_UNGATED = (
    "Under `shared=True`, the agent's `{}` would carry a private turn's words into other turns. "
    "Put the agent under `gated`, which keeps its state with the hearers of each turn."
)
_Request = ModelRequest[Any]
_Handler = Callable[[Any], Awaitable[Any]]


class _State(AgentState[Any]):
    belief_log: NotRequired[Annotated[list[str], WHOLE_LOG_CHANNEL, OmitFromOutput]]


class BeliefMiddleware(AgentMiddleware[_State, Any, Any]):
    """Gives an agent's model and tools only what `participant` perceived. List it first.

    It covers the model request and the tools. Middleware that reads the state, or that is listed
    before it, is outside it and sees every message. `gated` has no such gap: prefer it.

    The arguments are those of `gated`. The model is called on every turn. Keys that the host or
    other middleware add to the state are not gated, so `shared=True` refuses a deep agent's files,
    and a tool's write to the state in a private turn.
    """

    state_schema = _State

    def __init__(
        self,
        participant: str,
        *,
        shared: bool = False,
        to: Names | None = None,
        recall: Recall | None = None,
        beliefs: bool = True,
        participants: Names | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._spec = AgentSpec.of(participant, shared, to, recall, beliefs)
        self._settings = Settings.of(participants, options, agent=self._spec.participant)

    def before_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Record the input before other middleware can trim or rewrite it."""
        if _already_gated(state):
            return None
        config = ensure_config()
        if self._spec.shared and "files" in channels_of(config):
            raise InputError(_UNGATED.format("files"))
        return read_into_log(state, config, self._settings)

    async def abefore_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Do as `before_agent`, asynchronously."""
        return await run_in_executor(None, self.before_agent, state, runtime)

    def after_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Record what other middleware added, and the actions of a turn that had no reply."""
        if _already_gated(state) or not (actions := self._actions(state)):
            return self.before_agent(state, runtime)
        opened = self._open(state)
        return opened.conversation.update(opened.close(None, (), actions))

    async def aafter_agent(self, state: _State, runtime: Any) -> dict[str, Any] | None:
        """Do as `after_agent`, asynchronously."""
        return await run_in_executor(None, self.after_agent, state, runtime)

    def wrap_model_call(self, request: _Request, handler: Callable[..., Any]) -> Any:
        """Call the model on the participant's view, and record its reply."""
        return complete(self._call_model(request, partial(offload, True, handler), True))

    async def awrap_model_call(self, request: _Request, handler: _Handler) -> Any:
        """Do as `wrap_model_call`, asynchronously."""
        return await self._call_model(request, handler, False)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        """Run a tool on the participant's view, and keep its result private."""
        return complete(self._call_tool(request, partial(offload, True, handler), True))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: _Handler) -> Any:
        """Do as `wrap_tool_call`, asynchronously."""
        return await self._call_tool(request, handler, False)

    async def _call_model(self, request: _Request, handler: _Handler, blocking: bool) -> Any:
        if _already_gated(request.state):
            return await handler(request)
        opened, narrowed = await offload(blocking, self._narrow, request)
        if opened.repeated:
            return ModelResponse([opened.repeated])
        with taking(opened.turn), model_errors():
            response = await handler(narrowed)
        return await offload(blocking, self._record, opened, request, response)

    async def _call_tool(self, request: ToolCallRequest, handler: _Handler, blocking: bool) -> Any:
        if _already_gated(request.state):
            return await handler(request)
        opened, narrowed = await offload(blocking, self._narrow_tool, request)
        with taking(opened.turn):
            return _kept_private(await handler(narrowed), opened)

    def _open(self, state: object) -> OpenTurn:
        return self._spec.open(conversation_in(state, ensure_config(), self._settings))

    def _narrow(self, request: _Request) -> tuple[OpenTurn, _Request]:
        opened = self._open(request.state)
        given: list[Any] = opened.prompt()
        system = request.system_message
        statement = next((message for message in given if message.id == STATEMENT), None)
        if system is not None and statement is not None:
            # Some chat templates allow only one system message.
            given.remove(statement)
            system = _joined(system, statement.text)
        state = _showing(request.state, given)
        return opened, request.override(messages=given, state=state, system_message=system)

    def _narrow_tool(self, request: ToolCallRequest) -> tuple[OpenTurn, ToolCallRequest]:
        opened = self._open(request.state)
        calling = [
            message
            for message in request.state["messages"]
            if any(c["id"] == request.tool_call["id"] for c in getattr(message, "tool_calls", ()))
        ]
        call = [opened.private(message) for message in calling[-1:]]
        return opened, request.override(state=_showing(request.state, opened.prompt() + call))

    def _actions(self, state: Any) -> list[Any]:
        since_input = list(takewhile(is_traffic, reversed(state["messages"])))
        return queued(reversed(since_input), self._spec.participant)

    def _record(
        self, opened: OpenTurn, request: _Request, response: ModelResponse[Any]
    ) -> ExtendedModelResponse[Any]:
        *before, last = [checked(message) for message in response.result]
        result = [opened.private(message) for message in before]
        if isinstance(last, AIMessage) and not last.tool_calls:
            # The agent's router needs a last message, even if it says nothing.
            said = opened.close(last, (), self._actions(request.state))
            result += said or [opened.private(last)]
        else:
            result.append(opened.private(last))
        update = opened.conversation.update()
        command: Command[Any] | None = Command(update=update) if update else None
        return ExtendedModelResponse(replace(response, result=result), command)


def _already_gated(state: Any) -> bool:
    messages = state.get("messages")
    return running_turn() is not None and any(map(was_given, messages or ()))


def _showing(state: Any, messages: Sequence[BaseMessage]) -> Any:
    # Other keys stay: middleware keeps such things there as a reviewer's edit of a tool call.
    kept = {key: value for key, value in state.items() if key not in (LOG, STRUCTURED)}
    return kept | {"messages": messages}


def _joined(system: SystemMessage, notes: str) -> SystemMessage:
    content = system.content
    if isinstance(content, str):
        return system.model_copy(update={"content": f"{content}\n\n{notes}"})
    return system.model_copy(update={"content": [*content, {"type": "text", "text": notes}]})


def _kept_private(result: Any, opened: OpenTurn) -> Any:
    if isinstance(result, list):
        return [_kept_private(item, opened) for item in result]
    if isinstance(result, ToolMessage):
        return opened.private(result)
    if not isinstance(result.update, dict):
        return result
    written = [k for k, value in result.update.items() if k != "messages" and value != result.goto]
    if written and opened.turn.shared and not opened.is_public:
        raise InputError(_UNGATED.format(written[0]))
    if "messages" not in result.update:
        return result
    made = convert_to_messages(result.update["messages"])
    new = [message for message in made if not was_given(message)]
    kept = [opened.private(message) for message in new if not is_addressed(message)]
    kept += passed_on(opened, list(filter(is_addressed, new)), (), forward=False)
    return replace(result, update={**result.update, "messages": kept})
