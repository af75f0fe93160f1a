"""What an agent's tools know of the turn that they run in, and how they act."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from pydantic import TypeAdapter, ValidationError

from tomplugin.agents._log.granting import is_grant
from tomplugin.beliefs.actions import Action, Attend, Enter, Leave, Membership, Say
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError

_QUEUED = "tomplugin_actions"
_ACTIONS = TypeAdapter(list[Action])


@dataclass(frozen=True)
class Turn:
    """One turn of a gated agent."""

    participant: str
    hearers: tuple[str, ...]
    """Whom the reply is for, as far as the agent knows."""
    shared: bool
    conversation: str
    """The thread's id, or else an id that stays the same through the conversation."""
    view: View
    """All that the agent may use. It stays as it was when the turn began."""
    message: Percept | None = None
    """What the turn answers. Where threads share a log, later lines may follow it in the view."""


Recall = Callable[[Turn, Sequence[Percept]], Iterable[Percept]]
"""Chooses which of the percepts of a turn's view go into its prompt."""

_current: ContextVar[Turn | None] = ContextVar("tomplugin_turn", default=None)


def current_turn() -> Turn:
    """Return the turn of the agent that called this tool."""
    if turn := _current.get():
        return turn
    raise InputError("This tool works only in an agent under `gated` or `BeliefMiddleware`.")


def running_turn() -> Turn | None:
    """Return the turn that this code runs in, if any."""
    return _current.get()


@contextmanager
def taking(turn: Turn) -> Iterator[None]:
    """Make `turn` the current one inside the block."""
    token = _current.set(turn)
    try:
        yield
    finally:
        _current.reset(token)


def queue(*actions: Action) -> dict[str, Any]:
    """Return a tool's artifact, by which the agent's actions are recorded with its reply.

    Return it from a tool made with `response_format="content_and_artifact"`. An agent acts only
    as itself, and a turn that fails or is blocked does nothing.
    """
    _require_own(actions, current_turn().participant)
    return {_QUEUED: _ACTIONS.dump_python(list(actions), mode="json")}


def queued(traffic: Iterable[BaseMessage], participant: str) -> list[Action]:
    """Return the actions that the tool results in `traffic` carry."""
    actions: list[Action] = []
    for message in traffic:
        if isinstance(message, ToolMessage) and isinstance(message.artifact, dict):
            try:
                actions += _ACTIONS.validate_python(message.artifact.get(_QUEUED, []))
            except ValidationError:
                raise InputError("A tool queued something that is not an action.") from None
    _require_own(actions, participant)
    return actions


def _require_own(actions: Iterable[Action], participant: str) -> None:
    for action in actions:
        if is_grant(action):
            raise InputError("An agent cannot change who may be told of something.")
        if isinstance(action, Enter | Leave | Attend | Membership):
            actors = action.people
        else:
            actors = (
                action.speaker if isinstance(action, Say) else getattr(action, "by", "") or "",
            )
        if any(fold(actor) != fold(participant) for actor in actors):
            raise InputError(f"{participant}'s tools can act only as {participant}.")
