"""A theory of mind for LangGraph and LangChain agents.

The public names are imported on first use, so that a script pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tomplugin.agents import (
        BeliefMiddleware,
        BeliefNode,
        BeliefState,
        gated,
        narrate,
        say,
        visible,
    )
    from tomplugin.answering import Answer
    from tomplugin.beliefs.people import Person
    from tomplugin.beliefs.rules import Rules
    from tomplugin.beliefs.views import View
    from tomplugin.errors import TomError
    from tomplugin.logic import check, check_claim
    from tomplugin.planning import plan
    from tomplugin.tracker import Tracker

__all__ = [
    "Answer",
    "BeliefMiddleware",
    "BeliefNode",
    "BeliefState",
    "Person",
    "Rules",
    "TomError",
    "Tracker",
    "View",
    "check",
    "check_claim",
    "gated",
    "narrate",
    "plan",
    "say",
    "visible",
]

_HOMES = {
    "Answer": "answering",
    "Person": "beliefs.people",
    "Rules": "beliefs.rules",
    "TomError": "errors",
    "Tracker": "tracker",
    "View": "beliefs.views",
    "check": "logic",
    "check_claim": "logic",
    "plan": "planning",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'agents')}"), name)
        globals()[name] = value
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
