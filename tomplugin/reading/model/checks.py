"""Checks a model's steps against the text. Each problem is worded for the model to repair."""

import re
from collections.abc import Collection, Iterator, Sequence

from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import fold, same
from tomplugin.reading.model.lines import Line
from tomplugin.reading.model.steps import Step

_SHOWN = 12
_NEEDS_NOBODY = frozenset({"happen", "container"})
_IN_A_TURN = frozenset({"say", "enter", "leave", "distracted", "attentive"})
_QUOTES = str.maketrans("“”‘’", "\"\"''")


def check_steps(
    steps: Sequence[Step], piece: Sequence[Line], people: Collection[str], text: str
) -> None:
    """Raise `ValueError` unless the steps fit their piece.

    Everyone named must be among the folded names of `people`, or occur in the folded `text`.
    """
    lines = {line.number: line for line in piece}
    problems = []
    for step in steps:
        if step.line not in lines:
            problems.append(f"Steps are for lines {piece[0].number} to {piece[-1].number} only.")
            continue
        strangers = [name for name in step.people if not _is_known(fold(name), people, text)]
        problems += [f"Line {step.line}: the text names nobody {name!r}." for name in strangers]
        problems += [
            f"Line {step.line}: {problem}" for problem in _problems(step, lines[step.line])
        ]
    covered = {step.line for step in steps}
    if bare := [str(line.number) for line in piece if not line.turn and line.number not in covered]:
        problems.append(f"These lines need a step: {', '.join(bare)}.")
    for line in piece:
        if not line.turn:
            spans([step for step in steps if step.line == line.number], line, problems)
    if problems:
        raise ValueError("\n".join(list(dict.fromkeys(problems))[:_SHOWN]))


def spans(
    steps: Sequence[Step], line: Line, problems: list[str] | None = None
) -> list[tuple[int, int] | None]:
    """Return where in the line each step's words are. No two steps get the same words."""
    text = line.text.translate(_QUOTES)
    taken: list[tuple[int, int] | None] = []
    for step in steps:
        words = (step.words or "").translate(_QUOTES).split()
        found = re.finditer(r"\s*".join(map(re.escape, words)), text, re.I) if words else ()
        free = (
            match.span()
            for match in found
            if all(match.end() <= span[0] or span[1] <= match.start() for span in taken if span)
        )
        taken.append(next(free, None))
        if words and not taken[-1] and problems is not None:
            problems.append(
                f'Line {line.number}: "words" must be copied exactly from the line, with no '
                f"overlap between steps, and {step.words!r} is not."
            )
    return taken


def _problems(step: Step, line: Line) -> Iterator[str]:
    if step.before is not None and (line.turn or not 0 < step.before <= line.number):
        yield '"before" is for narration, and names this line or an earlier one.'
    if line.turn:
        others = {fold(name) for name in step.who} - {fold(line.turn.speaker)}
        if step.do not in _IN_A_TURN:
            yield f'speech takes no "{step.do}" step. What it states goes in the facts of "say".'
        elif others and step.do not in ("leave", "distracted"):
            yield f'only its speaker can "{step.do}" there. Others do so on a line of their own.'
        return
    if step.do not in _NEEDS_NOBODY and not step.who:
        yield f'"{step.do}" needs "who".'
    if step.do in ("container", "look") and not step.thing:
        yield f'"{step.do}" needs "thing".'
    if step.facts and step.do not in ("happen", "say", "think"):
        yield f'"{step.do}" takes no facts. Put them in a "happen" step.'
    if any(each.attribute == LOCATION and same(each.subject, each.value) for each in step.facts):
        yield "nothing can be its own location."
    if len({fold(name) for name in step.who}) < len(step.who):
        yield '"who" names someone twice.'
    if step.do == "recap" and not step.to:
        yield '"recap" needs "to".'
    if step.to is not None and step.do not in ("say", "recap"):
        yield f'"{step.do}" takes "only", and not "to".'


def _is_known(name: str, people: Collection[str], text: str) -> bool:
    # Word by word, so that "Ana's mother" stands for a text's "her mother".
    return name in people or any(word in text for word in re.findall(r"\w+", name)[-1:])
