"""ToM-LM's experiment (Tang and Belle, 2024): answer puzzles directly, or through the checker."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.cases import stem
from tomplugin.evaluation.formalisation.puzzles import LabelledPuzzle, holds_puzzles, load_puzzles
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.scores import ArmReport, Outcome
from tomplugin.logic import check_claim
from tomplugin.logic.replies import verdict_on

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage

Style = Literal["direct", "symbolic"]
_Arm = Callable[[LabelledPuzzle], bool | None]

_DIRECT_REPLY = re.compile(r"\W*(?:answer\W+)?(true|false)\b", re.IGNORECASE)
_FAILURES_AT_THE_START = 5

recognises = holds_puzzles


def evaluate(path: Path, options: RunOptions) -> list[ArmReport]:
    """Score the key-free grammar, the file's own formulas, and the arms of the models given."""
    numbered = list(enumerate(load_puzzles(path), 1))
    chosen = options.chosen(numbered, key=lambda item: item[1].premise + item[1].hypothesis)
    if not chosen:
        raise InputError("No puzzle is left to score. Check --half and --sample.")
    arms: dict[str, _Arm] = {"key-free": lambda p: check_claim(p.premise, p.hypothesis).value}
    if all(puzzle.formula for _, puzzle in chosen):
        arms["given formulas"] = lambda puzzle: verdict_on(puzzle.formula).value
    with_models: list[tuple[str, Style, BaseChatModel | None]] = [
        ("direct", "direct", options.model),
        ("symbolic", "symbolic", options.model),
        ("direct, fine-tuned", "direct", options.tuned_direct),
        ("symbolic, fine-tuned", "symbolic", options.tuned_symbolic),
    ]
    for name, style, model in with_models:
        if model is not None:
            arms[name] = partial(_by_model, style, model)
    return [_report(stem(path), name, arm, chosen, options) for name, arm in arms.items()]


def messages(style: Style, puzzle: LabelledPuzzle) -> list[BaseMessage]:
    """The one-shot prompt of an arm."""
    from tomplugin.logic.translation import request  # a key-free run needs no LangChain

    return request(f"puzzle_{style}", puzzle.named_premise, puzzle.hypothesis)


def read(style: Style, reply: str) -> bool | None:
    """The answer that `reply` gives, if any. As in the paper, a formula gets no repair."""
    if style == "direct":
        found = _DIRECT_REPLY.match(reply)
        return found[1].lower() == "true" if found else None
    try:
        return verdict_on(reply).value
    except InputError:
        return None


def figures(answers: Sequence[bool | None], labels: Sequence[bool]) -> dict[str, float]:
    """The paper's three measures of `answers`, in which `None` is "don't know".

    For the area under the ROC curve, which needs both labels, "don't know" is a coin toss.
    """
    pairs = list(zip(answers, labels, strict=True))
    credits: dict[bool, list[float]] = {}
    for answer, label in pairs:
        credits.setdefault(label, []).append(0.5 if answer is None else answer == label)
    measured = {
        "execution rate": sum(answer is not None for answer in answers) / len(pairs),
        "accuracy": sum(answer == label for answer, label in pairs) / len(pairs),
    }
    if len(credits) == 2:
        measured["AUC"] = sum(sum(each) / len(each) for each in credits.values()) / 2
    return measured


def _report(
    suite: str, name: str, arm: _Arm, puzzles: list[tuple[int, LabelledPuzzle]], options: RunOptions
) -> ArmReport:
    answers: list[bool | None] = []
    outcomes: list[Outcome] = []
    for number, puzzle in options.track(puzzles, len(puzzles), f"{suite}, {name}"):
        answer = failure = None
        try:
            answer = arm(puzzle)
        except (InputError, ModelError) as error:
            failure = f"{type(error).__name__}: {error}"
            last_chance = len(outcomes) + 1 == min(_FAILURES_AT_THE_START, len(puzzles))
            if isinstance(error, ModelError) and last_chance and all(o.error for o in outcomes):
                raise  # no call has worked: a wrong key or name, and no score of the model
        answers.append(answer)
        outcomes.append(
            Outcome(
                f"#{number}",
                group="follows" if puzzle.label else "does not follow",
                right=answer == puzzle.label,
                asked=f"{puzzle.premise} So: {puzzle.hypothesis}",
                expected=str(puzzle.label),
                got="don't know" if answer is None else str(answer),
                error=failure,
            )
        )
    measured = figures(answers, [puzzle.label for _, puzzle in puzzles])
    del measured["accuracy"]  # the report works it out, with its interval
    return ArmReport(suite, outcomes, arm=name, figures=measured)


def _by_model(style: Style, model: BaseChatModel, puzzle: LabelledPuzzle) -> bool | None:
    from tomplugin.models import call_text

    return read(style, call_text(model, messages(style, puzzle)))
