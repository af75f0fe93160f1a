"""The answer to a puzzle in English."""

from dataclasses import dataclass

VALID = "True: the hypothesis holds in every situation that fits the premise."
VACUOUS = "True, but only because the premise cannot hold, so that anything follows from it."


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a hypothesis follows from a premise, and why."""

    value: bool | None
    """`None` is "don't know": the model gave no formula that could be checked."""
    formula: str
    """The SMCDEL text that was checked, or "" when there is none."""
    explanation: str
    vacuous: bool = False
    """The premise cannot hold, so anything follows from it."""

    def __bool__(self) -> bool:
        return self.value is True

    def __str__(self) -> str:
        return self.explanation
