"""Every use of what LangGraph keeps private. If one of these is gone, the gate refuses to run.

No public API tells a node anything of its graph. Yet the nodes of one graph must agree on who is
there, need a key for the log, and must know what a write to `messages` does.
"""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from tomplugin.errors import TomError

Builder = StateGraph[Any, Any, Any, Any]
Graph = Pregel[Any, Any, Any, Any]


def _unsupported(what: str) -> TomError:
    return TomError(
        f"LangGraph {version('langgraph')} lacks {what}, which the gate needs. "
        "Reinstall tomplugin to get a version of LangGraph that it supports."
    )


def _internal(path: str) -> Any:
    try:
        return resolve_name(path)
    except (ImportError, AttributeError):
        raise _unsupported(f"`{path}`") from None


_READ = _internal("langgraph._internal._constants:CONFIG_KEY_READ")
_RESUMING = _internal("langgraph._internal._constants:CONFIG_KEY_RESUMING")
_CHECKPOINTER = _internal("langgraph._internal._constants:CONFIG_KEY_CHECKPOINTER")
_ERROR = _internal("langgraph._internal._constants:ERROR")
_add_schema = _internal("langgraph.graph:StateGraph._add_schema")
merge_messages = _internal("langgraph.graph.message:_messages_delta_reducer")
"""`add_messages` in the form that a `DeltaChannel` takes."""


@cache
def before_compile(prepare: Callable[[Builder], None]) -> None:
    """Have `prepare` called with each graph that is about to be compiled, from now on, once."""
    original = StateGraph.compile

    @wraps(original)
    def compile(builder: Builder, *arguments: Any, **options: Any) -> Any:
        prepare(builder)
        return original(builder, *arguments, **options)

    StateGraph.compile = compile  # type: ignore[method-assign,assignment]


def set_input_schema(builder: Builder, node: str, schema: type) -> None:
    """Do what `add_node(input_schema=...)` does, for a node that has been added already."""
    _add_schema(builder, schema)
    builder.nodes[node].input_schema = schema


def channels_of(config: RunnableConfig) -> Mapping[str, Any]:
    """Return the channels of the graph that is running a node, or none outside a graph."""
    if (read := config.get("configurable", {}).get(_READ)) is None:
        return {}
    match getattr(read, "args", ()):
        case (_, Mapping() as channels, *_):
            return channels
    raise _unsupported("a way for a node to see its graph's channels")


def is_checkpointed(config: RunnableConfig) -> bool:
    """Return whether a node runs in a graph that can pause and resume."""
    return bool(config.get("configurable", {}).get(_CHECKPOINTER))


def saved_errors(config: RunnableConfig, checkpoints: int) -> str:
    """Return the text of the errors that ended this thread's latest runs, as they were saved."""
    settings = config["configurable"]
    thread = {"configurable": {"thread_id": settings["thread_id"], "checkpoint_ns": ""}}
    saved = settings[_CHECKPOINTER].list(thread, limit=checkpoints)
    writes = (write for one in saved for write in one.pending_writes or ())
    return "\n".join(repr(value) for _, channel, value in writes if channel == _ERROR)


def paused_metadata(config: RunnableConfig) -> Mapping[str, Any]:
    """Return the metadata with which this node's subgraph paused, if it is now resuming."""
    settings = config.get("configurable", {})
    if not (settings.get(_RESUMING) and is_checkpointed(config)):
        return {}
    place = {key: settings[key] for key in ("thread_id", "checkpoint_ns")}
    saved = settings[_CHECKPOINTER].get_tuple({"configurable": place})
    return saved.metadata if saved else {}


def middleware_of(graph: Graph) -> list[object]:
    """Return the middleware with a `before_model` hook, of a graph that `create_agent` made."""
    nodes = [node.bound for name, node in graph.nodes.items() if name.endswith(".before_model")]
    return [getattr(getattr(node, "func", None), "__self__", None) for node in nodes]


def with_node_input(graph: Graph, node: str, change: Callable[[Any], Any]) -> Graph:
    """Return a copy of a graph in which one node is given the state as `change` returns it."""
    return graph.copy({"nodes": graph.nodes | {node: graph.nodes[node].copy({"mapper": change})}})
