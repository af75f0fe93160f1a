"""Reads labelled puzzles: MindGames as JSON Lines, or ToM-LM's CSV."""

import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.evaluation.cases import rows, text_of

_COLUMNS = {
    "premise": ("premise", "context"),
    "hypothesis": ("hypothesis",),
    "label": ("label", "target_label"),
    "formula": ("smcdel", "smcdel_problem", "target_sf"),
}
_LABELS = {
    **dict.fromkeys(("true", "1", "1.0", "entailment"), True),
    **dict.fromkeys(("false", "0", "0.0", "not_entailment"), False),
}

_Rows = Iterator[tuple[int, dict[str, object]]]


class LabelledPuzzle(NamedTuple):
    """A puzzle, its answer and, if the file has it, its SMCDEL text."""

    premise: str
    hypothesis: str
    label: bool
    formula: str = ""
    names: tuple[str, ...] = ()
    """The people in the order of the formula's agents, when the premise does not list them."""

    @property
    def named_premise(self) -> str:
        """The premise with the names after its first sentence: a formula depends on their order."""
        if not self.names:
            return self.premise
        *most, last = self.names
        listed = f"{', '.join(most)}, and {last}" if most else last
        first, _, rest = self.premise.partition(". ")
        return f"{first.rstrip('.')}. Their names are {listed}. {rest}".strip()


def holds_puzzles(path: Path) -> bool:
    """Whether the first record of the file at `path` has a premise and a hypothesis."""
    try:
        _, row = next(_rows(path))
    except (InputError, StopIteration):
        return False
    return "hypothesis" in row and any(name in row for name in _COLUMNS["premise"])


def load_puzzles(path: str | os.PathLike[str]) -> list[LabelledPuzzle]:
    """Read every puzzle in the file at `path`, which may be gzipped."""
    puzzles = [_puzzle(f"{path}, line {line}", row) for line, row in _rows(Path(path))]
    if not puzzles:
        raise InputError(f"{path} holds no puzzles.")
    return puzzles


def _rows(path: Path) -> _Rows:
    text = text_of(path)
    return rows(path) if text.lstrip().startswith("{") else _csv_rows(path, text)


def _csv_rows(path: Path, text: str) -> _Rows:
    lines = list(io.StringIO(text, newline=None))
    start = next((n for n, line in enumerate(lines[:20]) if "hypothesis" in line.lower()), None)
    if start is None:
        raise InputError(f"{path} is neither JSON Lines nor CSV with a column named hypothesis.")
    reader = csv.reader(lines[start:], delimiter=max(",;\t|", key=lines[start].count))
    try:
        header = [name.strip().lower().replace(" ", "_") for name in next(reader)]
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield start + reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {start + reader.line_num}: {error}.") from None


def _puzzle(place: str, row: dict[str, object]) -> LabelledPuzzle:
    values = {}
    for field, columns in _COLUMNS.items():
        found = next((row[column] for column in columns if row.get(column) is not None), "")
        values[field] = str(found).strip()
        if not values[field] and field != "formula":
            raise InputError(f"{place} has no {' or '.join(columns)}.")
    label = _LABELS.get(values["label"].lower())
    if label is None:
        raise InputError(f"{place} has the label {values['label'][:40]!r}: use true or false.")
    names = row.get("names")
    listed = tuple(map(str, names)) if isinstance(names, list) else ()
    return LabelledPuzzle(values["premise"], values["hypothesis"], label, values["formula"], listed)
