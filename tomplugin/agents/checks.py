"""Checks on the way out: what is done with a draft before anyone hears it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from langgraph.types import interrupt

from tomplugin.agents.turn import Turn
from tomplugin.beliefs.actions import Action
from tomplugin.errors import InputError

_SEVERITY = ("block", "retry", "interrupt")


@dataclass(frozen=True)
class Draft:
    """A reply that nobody has heard yet, with the actions that would go with it."""

    turn: Turn
    text: str
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """A check's objection to a draft."""

    outcome: Literal["block", "retry", "interrupt"]
    reason: str = ""
    """Given to the agent on a retry, so it must come from the turn's view alone."""

    def __post_init__(self) -> None:
        if self.outcome not in _SEVERITY:
            raise InputError('A verdict is "block", "retry" or "interrupt".')


Check = Callable[[Draft], Verdict | None]
"""Returns `None` to let a draft pass."""


def judge(draft: Draft, checks: Iterable[Check]) -> Verdict | None:
    """Return the most severe objection, so that approving one never overrides another."""
    if not (draft.text or draft.actions):
        return None
    verdicts = [verdict for check in checks if (verdict := check(draft)) is not None]
    if not all(isinstance(verdict, Verdict) for verdict in verdicts):
        raise InputError("A check must return a `Verdict` or `None`.")
    if not verdicts:
        return None
    worst = min((verdict.outcome for verdict in verdicts), key=_SEVERITY.index)
    return Verdict(worst, "\n".join(v.reason for v in verdicts if v.outcome == worst and v.reason))


def ask_approval(draft: Draft, reason: str) -> bool | str:
    """Pause the graph. Return whether to send the draft, or the text to send in its place."""
    question = {
        "participant": draft.turn.participant,
        "hearers": list(draft.turn.hearers),
        "draft": draft.text,
        "actions": [a.model_dump(mode="json", exclude_none=True) for a in draft.actions],
        "reason": reason,
    }
    answer = interrupt(question)
    return answer if isinstance(answer, str) else answer is True
