"""Reads labelled puzzles: MindGames as JSON Lines, or ToM-LM's CSV."""

import csv
import gzip
import io
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.limits import DOCUMENT_CHARACTERS, enforce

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
_SNIFFED_BYTES = 1 << 16

_Path = str | os.PathLike[str]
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


def holds_puzzles(path: _Path) -> bool:
    """Whether the first record of the file at `path` has a premise and a hypothesis."""
    try:
        _, row = next(_rows(_text(path, _SNIFFED_BYTES)))
    except (InputError, StopIteration):
        return False
    return "hypothesis" in row and any(name in row for name in _COLUMNS["premise"])


def load_puzzles(path: _Path) -> list[LabelledPuzzle]:
    """Read every puzzle in the file at `path`, which may be gzipped."""
    try:
        text = _text(path, DOCUMENT_CHARACTERS + 1)
        puzzles = [_puzzle(line, row) for line, row in _rows(text)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not puzzles:
        raise InputError(f"{path} holds no puzzles.")
    return puzzles


def _text(path: _Path, size: int) -> str:
    try:
        with Path(path).open("rb") as file:
            data = (gzip.open(file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(size)  # noqa: SIM115
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error}).") from None
    enforce("bytes of puzzles", len(data), DOCUMENT_CHARACTERS)
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _rows(text: str) -> _Rows:
    return _json_rows(text) if text.lstrip().startswith("{") else _csv_rows(text)


def _json_rows(text: str) -> _Rows:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(f"line {number} is not a JSON object.")
        yield number, row


def _csv_rows(text: str) -> _Rows:
    lines = list(io.StringIO(text, newline=None))
    start = next((n for n, line in enumerate(lines[:20]) if "hypothesis" in line.lower()), None)
    if start is None:
        raise InputError("expected JSON Lines, or CSV with a column named hypothesis.")
    reader = csv.reader(lines[start:], delimiter=max(",;\t|", key=lines[start].count))
    try:
        header = [name.strip().lower().replace(" ", "_") for name in next(reader)]
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield start + reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {start + reader.line_num} is not CSV ({error}).") from None


def _puzzle(line: int, row: dict[str, object]) -> LabelledPuzzle:
    values = {}
    for field, columns in _COLUMNS.items():
        found = next((row[column] for column in columns if row.get(column) is not None), "")
        values[field] = str(found).strip()
        if not values[field] and field != "formula":
            raise InputError(f"line {line} has no {' or '.join(columns)}.")
    label = _LABELS.get(values["label"].lower())
    if label is None:
        raise InputError(f"line {line} has the label {values['label'][:40]!r}: use true or false.")
    names = row.get("names")
    listed = tuple(map(str, names)) if isinstance(names, list) else ()
    return LabelledPuzzle(values["premise"], values["hypothesis"], label, values["formula"], listed)
