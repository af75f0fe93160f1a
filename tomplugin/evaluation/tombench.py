"""Reads ToMBench from its own files: 8 tasks and 31 abilities, in English and in Chinese."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tomplugin.errors import InputError
from tomplugin.evaluation.cases import Case, Question, Suite, first_row, rows, stem

_ANSWER, _ABILITY = "答案\nANSWER", "能力\nABILITY"
_COLUMNS = {"en": ("STORY", "QUESTION", "OPTION-"), "zh": ("故事", "问题", "选项")}
_VOTES = 5
_TASKS = frozenset(
    {
        "Ambiguous Story Task",
        "False Belief Task",
        "Faux-pas Recognition Test",
        "Hinting Task Test",
        "Persuasion Story Task",
        "Scalar Implicature Test",
        "Strange Story Task",
        "Unexpected Outcome Test",
    }
)
_OUTSIDE_TASKS = "outside the 8 tasks"
_DIMENSION = re.compile(r"(?:emotion|desire|intention|knowledge|belief|non-literal communication):")


def is_tombench(path: Path) -> bool:
    """Return whether `path` is one of ToMBench's files."""
    return _ANSWER in first_row(path)


def tombench_suite(paths: Sequence[Path], language: str) -> Suite:
    """Return the questions of these files in one language, a case for each story."""
    cases = []
    for path in paths:
        name = stem(path)
        group = name if name in _TASKS or len(paths) == 1 else _OUTSIDE_TASKS
        stories: dict[str, tuple[int, list[Question]]] = {}
        for number, row in rows(path):
            try:
                story = str(row[_COLUMNS[language][0]]).strip()
                question = _question(row, language, group)
            except KeyError as error:
                raise InputError(f"{path}, line {number}: {error} is missing.") from None
            stories.setdefault(story, (number, []))[1].append(question)
        cases += [
            Case(id=f"{name}:{line}", text=story, questions=tuple(questions))
            for story, (line, questions) in stories.items()
        ]
    title = f"tombench {stem(paths[0])}" if len(paths) == 1 else "tombench"
    return Suite(f"{title} ({language})", cases, language=language, coherent=True, votes=_VOTES)


def _question(row: dict[str, Any], language: str, group: str) -> Question:
    _, question, option = _COLUMNS[language]
    options = {
        letter: re.sub(rf"^\s*{letter}\s*[.．:：、]\s*", "", str(value)).strip()
        for letter in "ABCD"
        if (value := row.get(option + letter)) not in (None, "")
        and not (isinstance(value, float) and math.isnan(value))
    }
    letter = re.sub("[^A-D]", "", str(row[_ANSWER]).upper())[:1]
    return Question(
        question=str(row[question]).strip(),
        choices=tuple(options.values()),
        answer=options[letter],
        group=group,
        ability=_ability(str(row[_ABILITY])),
    )


def _ability(label: str) -> str:
    # The files spell the paper's 31 abilities in 34 ways. Of two labels, the last one counts.
    label = " ".join(label.lower().split())
    label = label[max((found.start() for found in _DIMENSION.finditer(label)), default=0) :]
    return re.sub(r"(desires influence on) .*", r"\1 actions and emotions", label)
