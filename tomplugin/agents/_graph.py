"""How a node fits into its graph: the log's key, shared settings and the reducer of `messages`."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from inspect import getclosurevars
from typing import Annotated, Any, Literal, NamedTuple, get_args

from langchain_core.messages import HumanMessage, convert_to_messages
from langchain_core.runnables import (
    RunnableConfig,
    RunnableLambda,
    RunnableSerializable,
    ensure_config,
)
from langchain_core.runnables.base import RunnableBindingBase
from langgraph.channels import (
    BaseChannel,
    BinaryOperatorAggregate,
    DeltaChannel,
    LastValue,
    UntrackedValue,
)
from pydantic import BaseModel, Field, create_model
from typing_extensions import TypedDict

from tomplugin.agents._blocking import complete
from tomplugin.agents._langgraph import Builder, before_compile, set_input_schema
from tomplugin.agents._log.labels import LABEL
from tomplugin.agents._log.settings import Settings
from tomplugin.agents.state import LOG, LOG_CHANNEL, MESSAGES_CHANNEL, WHOLE_LOG_CHANNEL
from tomplugin.caching import text_cache
from tomplugin.errors import InputError

Reducer = Literal["compact", "merge", "append", "replace"]
"""What a write to `messages` does. `compact` merges by id, in a state that shows the log."""

_SETTINGS = "belief_settings"
_AGENTS = "belief_agents"


class AgentNode(NamedTuple):
    """A node of a graph that holds a gated agent."""

    name: str
    participant: str
    is_worker: bool
    """langgraph-supervisor runs it, only to delegate, and needs `messages` in its update."""


class Node(RunnableLambda[Any, Any]):
    """A node, sync and async, that adds the log's key to whatever graph it is compiled in."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(self.invoke, self.ainvoke, name=name)
        self.settings = settings
        self.deps = []
        """Where LangGraph looks for a subgraph."""
        before_compile(_prepare)

    def __call__(self, state: object, config: RunnableConfig | None = None) -> Any:
        return self.invoke(state, config)

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        """Run the node, with no traced run of its own: the graph has made one."""
        return complete(self._step(input, config or ensure_config(), True))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        """Do as `invoke`, asynchronously."""
        return await self._step(input, config or ensure_config(), False)

    @abstractmethod
    async def _step(self, state: object, config: RunnableConfig, blocking: bool) -> Any:
        """Return the node's update to the state."""


def _prepare(builder: Builder) -> None:
    """Give a graph the log's key and its nodes' settings. One with no `Node` is left as it is."""
    stated, agents = [], []
    for name, spec in builder.nodes.items():
        worker = _worker_in(spec.runnable)
        if inside := list(_nodes_in(worker or spec.runnable)):
            people = (one for node in inside for one in node.settings.setup.agents)
            agents += [AgentNode(name, one, worker is not None) for one in people]
            stated += [node.settings for node in inside]
            if not {LOG, "messages"} <= builder.schemas[spec.input_schema].keys():
                set_input_schema(builder, name, _with_log(builder, spec.input_schema))
            if worker is not None:
                # A supervisor drops the stamps in a worker's update, so its output needs the log.
                builder.output_schema = spec.input_schema
    if stated:
        # This channel never holds a value. Its type carries the settings to every node.
        hint: Any = Annotated[Any, *stated]
        builder.channels[_SETTINGS] = UntrackedValue(hint)
        hint = Annotated[Any, tuple(agents)]
        builder.channels[_AGENTS] = UntrackedValue(hint)


def _worker_in(runnable: object) -> object:
    """Return the agent in a node that langgraph-supervisor made, if it is one."""
    call = getattr(runnable, "func", None)
    if call is None or not str(getattr(call, "__module__", "")).startswith("langgraph_supervisor"):
        return None
    return getclosurevars(call).nonlocals.get("agent")


def _nodes_in(runnable: Any) -> Iterator[Node]:
    """Yield the nodes that a runnable is made of, however LangChain wraps or chains them.

    A compiled graph is not looked into: it has settings of its own.
    """
    if isinstance(runnable, Node):
        yield runnable
    elif isinstance(runnable, RunnableSerializable):
        for part in vars(runnable).values():
            yield from _nodes_in(part)
    elif isinstance(runnable, list | tuple | dict):
        for part in runnable.values() if isinstance(runnable, dict) else runnable:
            yield from _nodes_in(part)


def _with_log(builder: Builder, state: Any) -> Any:
    """Return a node's input schema with the log added. The routers on its edges get it too."""
    compact = isinstance(builder.channels.get("messages"), DeltaChannel)
    channel = LOG_CHANNEL if compact else WHOLE_LOG_CHANNEL
    log: Any = Any if LOG in builder.channels else Annotated[list[str], channel]
    if isinstance(state, type) and issubclass(state, BaseModel):
        fields: Any = {LOG: (log, Field(default_factory=list))}
        return create_model(state.__name__, __base__=state, **fields)
    if hasattr(state, "__dataclass_params__"):
        added, frozen = (
            (LOG, log, dataclasses.field(default=None)),
            state.__dataclass_params__.frozen,
        )
        return dataclasses.make_dataclass(state.__name__, [added], bases=(state,), frozen=frozen)
    own = {
        name: Any if isinstance(spec, BaseChannel) else Annotated[Any, spec]
        for name, spec in builder.schemas[state].items()
    }
    schema: Any = TypedDict
    return schema("BeliefInput", {**own, "messages": Any, LOG: log}, total=False)


def unwrapped(runnable: Any) -> Any:
    """Return what `bind`, `with_config` and `with_retry` were called on."""
    while isinstance(runnable, RunnableBindingBase):
        runnable = runnable.bound
    return runnable


def settings_in(channels: Mapping[str, Any], own: Settings) -> Settings:
    """Return the settings of every node of a graph, as one."""
    stated = get_args(channels[_SETTINGS].ValueType)[1:] if _SETTINGS in channels else ()
    # Without repeats every node gets the same object, and so may reuse what another has read.
    return Settings.merged(*dict.fromkeys([*stated, own]))


def agents_in(channels: Mapping[str, Any]) -> tuple[AgentNode, ...]:
    """Return the nodes of a graph that hold gated agents."""
    return get_args(channels[_AGENTS].ValueType)[1] if _AGENTS in channels else ()


def log_in(channels: Mapping[str, Any]) -> list[str]:
    """Return the graph's log, for a node that was sent only some of the state."""
    channel = channels.get(LOG)
    return list(channel.get()) if channel is not None and channel.is_available() else []


def reducer_in(channels: Mapping[str, Any]) -> Reducer:
    """Return what a write to the graph's `messages` does."""
    channel = channels.get("messages")
    if isinstance(channel, LastValue):
        return "replace"
    if isinstance(channel, BinaryOperatorAggregate):
        return _tried(channel.operator)
    return "compact" if channel == MESSAGES_CHANNEL else "merge"


@text_cache(maxsize=64)
def _tried(reducer: Callable[[Any, Any], Any]) -> Reducer:
    """Return what a reducer does, found by giving it the same labelled message twice."""

    def sample() -> list[HumanMessage]:
        return [HumanMessage("", id="sample", additional_kwargs={LABEL: {}})]

    result = convert_to_messages(reducer(sample(), sample()))
    if not all(LABEL in message.additional_kwargs for message in result):
        raise InputError(
            "This graph's `messages` reducer drops each message's audience, as "
            '`add_messages(format="langchain-openai")` does. Use plain `add_messages`.'
        )
    return "merge" if len(result) == 1 else "append"
