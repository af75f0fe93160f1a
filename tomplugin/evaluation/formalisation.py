"""ToM-LM's experiment (Tang and Belle, 2024): answer puzzles directly, or through the checker."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage

from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.formalisation_data import LabelledPuzzle, holds_puzzles, load_puzzles
from tomplugin.logic import check_claim
from tomplugin.logic.translation import request, verdict_on
from tomplugin.models import call_text, chat_model

__all__ = ["ArmScore", "Style", "evaluate", "holds_puzzles", "messages", "read", "score", "table"]

Style = Literal["direct", "symbolic"]
_Model = str | BaseChatModel | None
_Arm = Callable[[LabelledPuzzle], bool | None]

_DIRECT_REPLY = re.compile(r"\W*(?:answer\W+)?(true|false)\b", re.IGNORECASE)
_FAILURES_IN_A_ROW = 5


@dataclass(frozen=True, slots=True)
class ArmScore:
    """How one way of answering did. Rates run from 0 to 1."""

    arm: str
    puzzles: int
    execution_rate: float
    """The share of puzzles that got True or False."""
    accuracy: float
    """The share of all puzzles that got the right answer."""
    auc: float | None
    """The area under the ROC curve, a missing answer counting as a coin toss; needs both labels."""
    failed_calls: int = 0
    """Model calls that failed or were cut off. They count as missing answers."""

    def as_dict(self) -> dict[str, object]:
        """The score as plain JSON."""
        return asdict(self)


def evaluate(
    path: str | os.PathLike[str],
    *,
    model: _Model = None,
    tuned_direct: _Model = None,
    tuned_symbolic: _Model = None,
    limit: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[ArmScore]:
    """Score the key-free grammar, the file's own formulas, and the arms of the models given."""
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")
    puzzles = load_puzzles(path)[:limit]
    arms: dict[str, _Arm] = {"grammar, no model": _by_grammar}
    if all(puzzle.formula for puzzle in puzzles):
        arms["the file's formulas"] = lambda puzzle: read("symbolic", puzzle.formula)
    with_models: list[tuple[str, Style, _Model]] = [
        ("direct", "direct", model),
        ("symbolic", "symbolic", model),
        ("direct, fine-tuned", "direct", tuned_direct),
        ("symbolic, fine-tuned", "symbolic", tuned_symbolic),
    ]
    for name, style, chosen in with_models:
        if chosen is not None:
            arms[name] = partial(_by_model, style, chat_model(chosen))
    done = 0

    def advance() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, len(arms) * len(puzzles))

    return [_run(name, arm, puzzles, advance) for name, arm in arms.items()]


def messages(style: Style, puzzle: LabelledPuzzle) -> list[BaseMessage]:
    """The one-shot prompt of an arm."""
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


def score(
    arm: str, answers: Sequence[bool | None], labels: Sequence[bool], failed_calls: int = 0
) -> ArmScore:
    """Score `answers`, in which `None` is "don't know"."""
    pairs = list(zip(answers, labels, strict=True))
    credits: dict[bool, list[float]] = {}
    for answer, label in pairs:
        credits.setdefault(label, []).append(0.5 if answer is None else answer == label)
    recalls = [sum(each) / len(each) for each in credits.values()]
    return ArmScore(
        arm,
        len(pairs),
        execution_rate=sum(answer is not None for answer in answers) / len(pairs),
        accuracy=sum(answer == label for answer, label in pairs) / len(pairs),
        auc=sum(recalls) / 2 if len(recalls) == 2 else None,
        failed_calls=failed_calls,
    )


def table(scores: Sequence[ArmScore]) -> str:
    """The scores as aligned text."""
    lines = [f"{'Arm':<22}{'Puzzles':>8}{'Executed':>10}{'Accuracy':>10}{'AUC':>7}"]
    for row in scores:
        auc = "-" if row.auc is None else f"{row.auc:.3f}"
        rates = f"{row.execution_rate:>10.1%}{row.accuracy:>10.1%}{auc:>7}"
        failed = f"  (failed calls: {row.failed_calls})" if row.failed_calls else ""
        lines.append(f"{row.arm:<22}{row.puzzles:>8}{rates}{failed}")
    return "\n".join(lines)


def _run(
    name: str, arm: _Arm, puzzles: list[LabelledPuzzle], advance: Callable[[], None]
) -> ArmScore:
    answers: list[bool | None] = []
    failed = 0
    for puzzle in puzzles:
        try:
            answers.append(arm(puzzle))
        except ModelError:
            answers.append(None)
            failed += 1
            if failed == len(answers) == min(_FAILURES_IN_A_ROW, len(puzzles)):
                raise  # nothing has worked yet: a wrong key or name, and no score of the model
        advance()
    return score(name, answers, [puzzle.label for puzzle in puzzles], failed)


def _by_grammar(puzzle: LabelledPuzzle) -> bool | None:
    try:
        return check_claim(puzzle.premise, puzzle.hypothesis).value
    except InputError:
        return None


def _by_model(style: Style, model: BaseChatModel, puzzle: LabelledPuzzle) -> bool | None:
    return read(style, call_text(model, messages(style, puzzle)))
