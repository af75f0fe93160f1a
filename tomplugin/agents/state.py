"""The keys that the nodes keep in a graph's state, and how they are stored."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage, BaseMessage, convert_to_messages
from langgraph.channels import BinaryOperatorAggregate, DeltaChannel
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from tomplugin.agents._langgraph import merge_messages
from tomplugin.errors import InputError

LOG = "belief_log"

# A checkpoint holds only its step's writes. Whole copies would grow quadratically, so are rare.
_WRITES_PER_SNAPSHOT = 1000


def _extend(log: list[str], writes: Sequence[list[str]]) -> list[str]:
    # Parallel branches and subgraphs write lines that are already there.
    return list(dict.fromkeys(chain(log, *writes)))


def _extend_once(log: list[str], write: list[str]) -> list[str]:
    return _extend(log, [write])


class _Messages(DeltaChannel[list[AnyMessage]]):
    """Compact `messages`, which a node annotated with `MessagesState` may share."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) or getattr(other, "operator", None) is add_messages


LOG_CHANNEL: DeltaChannel[list[str]] = DeltaChannel(
    _extend, snapshot_frequency=_WRITES_PER_SNAPSHOT
)
WHOLE_LOG_CHANNEL: BinaryOperatorAggregate[list[str]] = BinaryOperatorAggregate(list, _extend_once)
"""For a state whose every checkpoint holds all of `messages` anyway.

To load a log of deltas there, SQLite would decode each earlier copy of `messages` in turn.
"""
MESSAGES_CHANNEL = _Messages(merge_messages, snapshot_frequency=_WRITES_PER_SNAPSHOT)


class BeliefState(TypedDict):
    """`MessagesState` with compact storage: a checkpoint holds only what its step added.

    Subclass it to add keys. Both keys are the host's full record, whispers included.
    """

    messages: Annotated[list[AnyMessage], MESSAGES_CHANNEL]
    belief_log: NotRequired[Annotated[list[str], LOG_CHANNEL]]
    """The log, a line of versioned JSON for each message read."""


def record_of(state: object) -> tuple[list[BaseMessage], list[str]]:
    """Return the messages and the log of a state, a state snapshot or a list of messages."""
    if isinstance(state, tuple) and hasattr(state, "values"):
        state = state.values or {"messages": []}
    if isinstance(state, list):
        state = {"messages": state}
    messages = value_of(state, "messages")
    if not isinstance(messages, list | tuple):
        raise InputError("The state needs a `messages` key that holds a list of messages.")
    log = value_of(state, LOG) or []
    if not isinstance(log, list):
        raise InputError(f"The state's `{LOG}` is not a list of lines.")
    if all(issubclass(kind, BaseMessage) for kind in set(map(type, messages))):
        return list(messages), log
    try:
        return convert_to_messages(messages), log
    except (ValueError, NotImplementedError, KeyError, TypeError):
        raise InputError("The state's `messages` holds something that is not a message.") from None


def value_of(state: object, key: str) -> Any:
    """Return one key of a state, which may be a mapping, a dataclass or a pydantic model."""
    return state.get(key) if isinstance(state, Mapping) else getattr(state, key, None)
