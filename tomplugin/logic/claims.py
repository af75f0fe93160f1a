"""Checks a puzzle in English."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tomplugin.errors import InputError
from tomplugin.limits import enforce
from tomplugin.logic.english.puzzle import Puzzle, read_puzzle
from tomplugin.logic.limits import DEFAULT_LIMITS, Limits
from tomplugin.logic.queries import Result, State
from tomplugin.logic.verdicts import VACUOUS, VALID, Verdict

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

PUZZLE_CHARACTERS = 50_000
_FACTS_SHOWN = 12


def check_claim(
    premise: str,
    hypothesis: str,
    *,
    model: str | BaseChatModel | None = None,
    repairs: int = 2,
    limits: Limits = DEFAULT_LIMITS,
) -> Verdict:
    """Whether `hypothesis` holds in every situation that fits `premise`.

    With no `model` a grammar reads the puzzle, and raises `PuzzleError` on a sentence that it
    cannot read. A model writes the formula instead, and is shown the checker's errors up to
    `repairs` times; if it still fails, the verdict's value is `None`.

    >>> check_claim(
    ...     "There are two people. Each wears a hat (red or blue). Ana can see Ben.",
    ...     "Ana knows whether Ben's hat is red.",
    ... ).value
    True
    """
    for text in (premise, hypothesis):
        if not isinstance(text, str):
            raise InputError(f"Expected a puzzle as text, and got {type(text).__name__}.")
    enforce("characters in a puzzle", len(premise) + len(hypothesis), PUZZLE_CHARACTERS)
    if not hypothesis.strip():
        raise InputError("The hypothesis is empty.")
    if model is not None:
        from tomplugin.logic.translation import translated_verdict

        return translated_verdict(premise, hypothesis, model, repairs, limits)
    puzzle = read_puzzle(premise, hypothesis, limits)
    source = puzzle.structure.source(valid=[puzzle.formula])
    result = puzzle.structure.valid(puzzle.formula)
    return Verdict(bool(result), source, _explained(puzzle, result), result.vacuous)


def _explained(puzzle: Puzzle, result: Result) -> str:
    atoms = puzzle.structure.atoms
    if result.counterexample is None:
        lines = [VACUOUS if result.vacuous else VALID]
    else:
        true = result.counterexample
        false = [fact for fact in atoms if fact not in true]
        lines = [
            "False: here is a situation that fits the premise, and the hypothesis fails in it."
        ]
        lines += [f"  It is true that {_listed(true, 'and that')}."] if true else []
        lines += [f"  It is false that {_listed(false, 'and that')}."] if false else []
    for person, observed in list(puzzle.structure.observes.items())[:_FACTS_SHOWN]:
        facts = _listed([fact for fact in atoms if fact in observed], "and whether")
        lines.append(
            f"{person} observes {f'whether {facts}' if facts else 'nothing'} at the start."
        )
    lines += [f"Assumed: {guess}." for guess in puzzle.guesses]
    return "\n".join(lines)


def _listed(facts: State, joiner: str) -> str:
    shown = f", {joiner} ".join(map(str, facts[:_FACTS_SHOWN]))
    return shown if len(facts) <= _FACTS_SHOWN else f"{shown}, and {len(facts) - _FACTS_SHOWN} more"
