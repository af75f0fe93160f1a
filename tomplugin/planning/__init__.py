"""Goals to actions: plans that bring about beliefs, by acting or by the fewest messages."""

from tomplugin.planning.errors import (
    BudgetError,
    FalseBeliefError,
    IllegalStepError,
    ImpossibleError,
    PlanningError,
)
from tomplugin.planning.messages import Correction, MessagePlan, plan_messages
from tomplugin.planning.planner import FalseBelief, Plan, Secured, plan
from tomplugin.planning.scene import Scene
from tomplugin.planning.steps import Step
from tomplugin.planning.task import Goal, Task

__all__ = [
    "BudgetError",
    "Correction",
    "FalseBelief",
    "FalseBeliefError",
    "Goal",
    "IllegalStepError",
    "ImpossibleError",
    "MessagePlan",
    "Plan",
    "PlanningError",
    "Scene",
    "Secured",
    "Step",
    "Task",
    "plan",
    "plan_messages",
]
