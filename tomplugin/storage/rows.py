"""The stored form of a log in a database: a header row, then a row for each commit."""

import json
from collections.abc import Iterator
from itertools import chain
from uuid import uuid4
from zlib import crc32

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from tomplugin.beliefs import records
from tomplugin.beliefs.rules import Rules
from tomplugin.errors import StorageError
from tomplugin.storage.contents import Contents, Part, encoded
from tomplugin.storage.database import Row
from tomplugin.storage.lines import check_version


class Header(BaseModel):
    """The first row of a log."""

    rules: Rules
    key: str = Field(default_factory=lambda: uuid4().hex)
    """Tells this log from every other, in any process."""
    erasures: NonNegativeInt = 0
    """How many times the log was written anew."""


def row(number: int, part: Part) -> Row:
    """Return a part of a log as a row."""
    body = encoded({"format": records.FORMAT, **part})
    return Row(number, crc32(body), body.decode())


def all_rows(header: Header, contents: Contents, first: int) -> Iterator[Row]:
    """Yield a whole log as rows, numbered from `first`."""
    parts = chain([header.model_dump()], contents.event_parts(), contents.other_parts())
    return (row(number, part) for number, part in enumerate(parts, first))


def part_of(row: Row, title: str) -> Part:
    """Return what a row holds. `title` is what errors call the database."""
    try:
        part = json.loads(row.body)
        version = part.pop("format")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise damaged(row, title, "it is not a log's JSON.") from None
    check_version(version, title)
    if not isinstance(row.body, str) or crc32(row.body.encode()) != row.checksum:
        raise damaged(row, title, "it has changed since it was written.")
    return dict(part)


def header_of(row: Row, title: str) -> Header:
    """Return the header that a log's first row holds."""
    try:
        return Header.model_validate(part_of(row, title))
    except ValidationError:
        raise damaged(row, title, "the log's header is missing.") from None


def damaged(row: Row, title: str, cause: object) -> StorageError:
    """Return the error for a row that cannot be used."""
    return StorageError(f"{title} is damaged at row {row.number}: {cause}")
