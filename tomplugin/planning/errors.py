"""The ways in which planning fails. A proof that no plan exists differs from giving up."""

from collections.abc import Iterable

from tomplugin.errors import InputError, TomError
from tomplugin.planning.task import Goal


class PlanningError(TomError):
    """The base of the planner's errors. Raised itself when a plan fails its replay."""


class ImpossibleError(PlanningError):
    """No plan exists. `conflict` holds goals that cannot be met together."""

    def __init__(self, message: str, conflict: Iterable[Goal] = ()) -> None:
        super().__init__(message)
        self.conflict = tuple(conflict)


class BudgetError(PlanningError):
    """The search stopped at its budget. A plan may still exist."""


class FalseBeliefError(PlanningError):
    """The goals would mislead someone, and the caller did not allow that."""


class IllegalStepError(InputError):
    """A step cannot be taken in the scene as it is. Nothing was changed."""
