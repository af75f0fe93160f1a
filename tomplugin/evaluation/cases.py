"""Cases: a text, the questions about it, and the phrases that must or must not reach a viewer."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from tomplugin.errors import InputError
from tomplugin.limits import enforce
from tomplugin.storage.decoding import UNICODE, decode
from tomplugin.validation import first_problem

FILE_BYTES = 500_000_000

_Row = TypeVar("_Row", bound=BaseModel)
_PRESETS = {"hitom": "hitom", "hi-tom": "hitom", "exploretom": "exploretom", "tomi": "tomi"}


class _CasePart(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Question(_CasePart):
    """A question with its right answer."""

    question: str
    answer: str
    choices: tuple[str, ...] | None = None
    group: str = "questions"
    ability: str | None = None
    """A second grouping, reported beside the first."""


class Phrase(_CasePart):
    """Words to look for in one person's view."""

    viewer: str
    phrase: str = Field(min_length=1)


class Case(_CasePart):
    """One story or transcript, and what is expected of it."""

    id: str = ""
    text: str
    questions: tuple[Question, ...] = ()
    heard: tuple[Phrase, ...] = ()
    hidden: tuple[Phrase, ...] = ()

    @model_validator(mode="after")
    def _expects_something(self) -> "Case":
        if not (self.questions or self.heard or self.hidden):
            raise ValueError("a case needs questions, heard or hidden")
        return self


@dataclass(frozen=True)
class Suite:
    """Cases that are scored together."""

    name: str
    cases: list[Case]
    rules: str = "default"
    language: str = "en"
    sealed: bool = False
    """Its authors ask that its text is never shown or written out."""
    coherent: bool = False
    """Also score whole stories, each right only if all of its questions are."""
    votes: int = 1
    """How many orders of the choices a model answers, by the benchmark's own method."""


def case_suite(path: Path) -> Suite:
    """Return the cases in a JSON Lines file, under the rules that its name suggests."""
    cases = [
        case if case.id else case.model_copy(update={"id": f"#{number}"})
        for number, case in enumerate(rows_as(Case, path), 1)
    ]
    name = stem(path)
    rules = next((rules for start, rules in _PRESETS.items() if name.lower().startswith(start)), "")
    return Suite(name, cases, rules or "default")


def stem(path: Path) -> str:
    """Return a file's name without `.jsonl` or `.jsonl.gz`."""
    return Path(path.name.removesuffix(".gz")).stem


def rows_as(shape: type[_Row], path: Path) -> Iterator[_Row]:
    """Yield each line of a JSON Lines file as a `shape`, or name the line that is not one."""
    for number, row in rows(path):
        try:
            yield shape.model_validate(row)
        except ValidationError as error:
            field, message, _ = first_problem(error)
            cause = message.removeprefix("Value error, ")
            raise InputError(
                f"{path}, line {number}: {f'{field}: ' if field else ''}{cause}."
            ) from None


def rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the number and the object of each line of a JSON Lines file, gzipped or not."""
    text = text_of(path)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(f"{path}, line {number}: expected one JSON object on each line.")
        yield number, row


def first_row(path: Path) -> dict[str, Any]:
    """Return the first object of a JSON Lines file, or an empty one if the file is not such."""
    try:
        return next(rows(path))[1]
    except InputError:
        return {}


def text_of(path: Path) -> str:
    """Return a file's text: gzipped or not, in any form of Unicode, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
        if data[:2] == b"\x1f\x8b":
            with gzip.open(path) as packed:
                data = packed.read(FILE_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is a damaged gzip file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    enforce(f"bytes in {path}", len(data), FILE_BYTES)
    text = decode(data, str(path), UNICODE)
    return text.replace("\r\n", "\n").replace("\r", "\n")
