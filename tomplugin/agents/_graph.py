"""How a node fits into the graph that holds it. Every use of LangGraph's internals is here.

LangGraph tells a node nothing of its graph, yet the nodes of one graph must agree on who is
there, and must know what a write to `messages` does. Should these internals move, a node falls
back on its own settings and on `add_messages`, and the tests of this module fail.
"""

import dataclasses
import inspect
from collections.abc import Awaitable, Callable, Mapping
from hashlib import blake2b
from types import MethodType
from typing import Annotated, Any, Literal, Self

from langchain_core.messages import HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph._internal._constants import (
    CONFIG_KEY_CHECKPOINTER,
    CONFIG_KEY_READ,
    CONFIG_KEY_RESUMING,
)
from langgraph._internal._runnable import RunnableCallable
from langgraph.channels import (
    BaseChannel,
    BinaryOperatorAggregate,
    DeltaChannel,
    LastValue,
    UntrackedValue,
)
from langgraph.graph import StateGraph
from pydantic import BaseModel, Field, create_model
from typing_extensions import TypedDict

from tomplugin.agents._log.labels import LABEL
from tomplugin.agents._log.settings import Settings
from tomplugin.agents.state import LOG, LOG_CHANNEL, MESSAGES_CHANNEL, WHOLE_LOG_CHANNEL
from tomplugin.caching import text_cache
from tomplugin.errors import InputError

Reducer = Literal["compact", "merge", "append", "replace"]
"""What a write to `messages` does. `compact` merges by id, in a state that shows the log."""


class _Notice(UntrackedValue[Any]):
    """A channel that never holds a value, and shows one node's settings to the others."""

    __slots__ = ("settings",)

    def __init__(self, settings: Settings) -> None:
        super().__init__(object)
        self.settings = settings

    def copy(self) -> Self:
        return self

    def from_checkpoint(self, checkpoint: Any) -> Self:
        return self

    def update(self, values: Any) -> bool:
        return False


class Node(RunnableCallable):
    """A node, sync and async, that adds the log's key to whatever graph it is put in."""

    def __init__(
        self,
        name: str,
        settings: Settings,
        run: Callable[..., Any],
        arun: Callable[..., Awaitable[Any]],
    ) -> None:
        super().__init__(run, arun, name=name, trace=False, recurse=False)
        self.settings = settings
        self.__signature__ = inspect.signature(run)  # `inspect` cannot see through the property.

    @property
    def __call__(self) -> Callable[..., Any]:
        # `add_node` takes a node's input schema from the hints of this method, and routers on
        # the node's edges get that schema too. So it has to hold all of the graph's own keys.
        frame = inspect.currentframe()
        caller = frame.f_back.f_locals.get("self") if frame and frame.f_back else None

        def call(node: Node, state: Any, config: RunnableConfig | None = None) -> Any:
            return node.invoke(state, config)

        builder = caller if isinstance(caller, StateGraph) else None
        call.__annotations__ = {"state": _input_schema(self.settings, builder)}
        return MethodType(call, self)


def _input_schema(settings: Settings, builder: StateGraph[Any, Any, Any, Any] | None) -> Any:
    stated = repr((settings.setup, settings.reader is None))
    key = blake2b(stated.encode(), digest_size=6).hexdigest()
    channels = builder.channels if builder else {}
    compact = channels.get(LOG) == LOG_CHANNEL or isinstance(channels.get("messages"), DeltaChannel)
    added: dict[str, Any] = {
        LOG: Annotated[list[str], LOG_CHANNEL if compact else WHOLE_LOG_CHANNEL],
        f"belief_settings_{key}": Annotated[Any, _Notice(settings)],
    }
    state: Any = builder.state_schema if builder else dict
    if inspect.isclass(state) and issubclass(state, BaseModel):
        fields: Any = {name: (hint, Field(default_factory=list)) for name, hint in added.items()}
        return create_model(state.__name__, __base__=state, **fields)
    if dataclasses.is_dataclass(state):
        extra = [(name, hint, dataclasses.field(default=None)) for name, hint in added.items()]
        base: Any = state
        frozen = base.__dataclass_params__.frozen
        return dataclasses.make_dataclass(base.__name__, extra, bases=(base,), frozen=frozen)
    own = {
        name: Any if isinstance(spec, BaseChannel) else Annotated[Any, spec]
        for name, spec in (builder.schemas[state] if builder else {}).items()
    }
    schema: Any = TypedDict
    return schema("BeliefInput", {**own, "messages": Any, **added}, total=False)


def channels_of(config: RunnableConfig | None) -> Mapping[str, Any]:
    """Return the channels of the graph that is running a node; none outside a graph."""
    read = (config or {}).get("configurable", {}).get(CONFIG_KEY_READ)
    arguments: Any = getattr(read, "args", ())
    return arguments[1] if len(arguments) > 1 and isinstance(arguments[1], Mapping) else {}


def settings_in(channels: Mapping[str, Any], own: Settings) -> Settings:
    """Return the settings of every node of a graph, as one."""
    stated = (channel.settings for channel in channels.values() if type(channel) is _Notice)
    # Without repeats every node gets the same object, and so may take up another's reading.
    return Settings.merged(*dict.fromkeys([*stated, own]))


def log_in(channels: Mapping[str, Any]) -> list[str]:
    """Return the graph's log, for a node that was sent only some of the state."""
    channel = channels.get(LOG)
    return list(channel.get()) if channel is not None and channel.is_available() else []


def is_checkpointed(config: RunnableConfig) -> bool:
    """Whether a node runs in a graph that can pause and resume."""
    return bool(config.get("configurable", {}).get(CONFIG_KEY_CHECKPOINTER))


def paused_metadata(config: RunnableConfig) -> Mapping[str, Any]:
    """Return the metadata with which this node's subgraph paused, if it is now resuming."""
    settings = config.get("configurable", {})
    if not (settings.get(CONFIG_KEY_RESUMING) and is_checkpointed(config)):
        return {}
    place = {key: settings[key] for key in ("thread_id", "checkpoint_ns")}
    saved = settings[CONFIG_KEY_CHECKPOINTER].get_tuple({"configurable": place})
    return saved.metadata if saved else {}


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
    def sample() -> list[HumanMessage]:
        return [HumanMessage("", id="sample", additional_kwargs={LABEL: {}})]

    result = convert_to_messages(reducer(sample(), sample()))
    if not all(LABEL in message.additional_kwargs for message in result):
        raise InputError(
            "This graph's `messages` reducer drops each message's audience, as "
            '`add_messages(format="langchain-openai")` does. Use plain `add_messages`.'
        )
    return "merge" if len(result) == 1 else "append"
