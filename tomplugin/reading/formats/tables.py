"""CSV and its kin: a table with a column of speakers and a column of text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.reading.formats import fields as named
from tomplugin.reading.formats.addressees import name_in
from tomplugin.reading.formats.fields import field_name, first
from tomplugin.reading.formats.parts import Document
from tomplugin.reading.formats.records import Record, read_records, way_of

_DELIMITERS = ",;\t|"
_LINES_ABOVE = 12
_ROW = re.compile(r'"?[^\W\d][\w.-]*(?: [\w.-]+)?"?[,;]["\w]')
_BAR = re.compile(r"(?<!\\)\|")


class _Header(NamedTuple):
    """The row that names a table's columns."""

    line: int
    delimiter: str
    columns: list[str]


def read(text: str) -> Document | None:
    """Return the rows as turns, or `None` if the text is not a table of messages."""
    header = _find_header(text)
    if header is None:
        return None
    said = next(name for name in named.TEXT if name in header.columns)
    narrates = next(name for name in named.SPEAKER if name in header.columns) in named.CAST
    records: list[Record] = []
    for row, where in _rows(text, header, said):
        if not "".join(row).strip("-:| ") or list(map(field_name, row)) == header.columns:
            continue
        fields = _fields(row, header, said, where)
        if fields[said].strip() or way_of(fields):
            speaker = name_in(first(fields, named.SPEAKER)) or ""
            records.append(Record(fields, speaker, fields[said], where, narrates))
    if not records:
        raise InputError("The table has a header but no messages.")
    return read_records(records)


def _find_header(text: str) -> _Header | None:
    """Return the header of a table of messages, which a title may precede, or `None`."""
    for number, line in enumerate(text[:20_000].split("\n")[:_LINES_ABOVE]):
        for delimiter in _DELIMITERS:
            cells = line.split(delimiter)
            if len(cells) < 2 or any(len(cell.split()) > 4 or ":" in cell for cell in cells):
                continue
            columns = [field_name(re.sub(r"\(.*\)", "", cell)) for cell in cells]
            speakers, texts = (set(columns) & set(kind) for kind in (named.SPEAKER, named.TEXT))
            if speakers and texts:
                return _Header(number, delimiter, columns)
            known = {*named.SPEAKER, *named.ADDRESSEES, *named.CHANNEL, *named.TIME} & set(columns)
            is_table = {"speaker", "text", "message"} & set(columns) or (
                speakers and len(known) > 2
            )
            if number == 0 and is_table:
                missing = "text" if speakers else "speaker"
                raise InputError(
                    f'The table has no "{missing}" column: its first line is {line!r}.'
                )
        if ": " in line and number > 2:
            break
    rows = list(filter(None, text[:20_000].split("\n")[:_LINES_ABOVE]))
    if len(rows) > 1 and all(map(_ROW.match, rows)):
        raise InputError(
            f'The table has no "speaker" and "text" columns: its first line is {rows[0][:80]!r}.'
        )
    return None


def _rows(text: str, header: _Header, said: str) -> Iterator[tuple[list[str], str]]:
    """Yield each row below the header, with what an error calls it.

    A row that breaks the rules for quotation marks is taken as typed, where that is clear.
    """
    lines = text.split("\n")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    index = header.line + 1
    while index < len(lines):
        line, where = lines[index], f"Line {index + 1} of the table"
        rest = (lines[number] + "\n" for number in range(index, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        if header.delimiter == "|" and not header.columns[0]:
            row, length = [cell.strip().replace("\\|", "|") for cell in _BAR.split(line)], 1
        else:
            try:
                row, length = next(reader), reader.line_num
            except csv.Error as error:
                row, length = _as_typed(line, header, said), 1
                if not row:
                    raise InputError(
                        f"{where} has a quotation mark out of place: {error}."
                    ) from None
        tabs = (one.count("\t") + 1 for one in islice(lines[index : index + length], 1, None))
        if length > 1 and header.delimiter == "\t" and set(tabs) == {len(header.columns)}:
            raise InputError(f"{where} opens a quotation mark that takes in the rows below it.")
        yield row, where
        index += length


def _as_typed(line: str, header: _Header, said: str) -> list[str]:
    """Return a line's cells with their inner quotation marks, or nothing if they are unclear."""
    if line.count('"') % 2 and header.delimiter in ",;" and not line.endswith('""'):
        return []
    cells = line.split(header.delimiter)
    place, extra = header.columns.index(said), len(cells) - len(header.columns)
    words = header.delimiter.join(cells[place : place + extra + 1])
    others = [*cells[:place], *cells[place + extra + 1 :]]
    if extra < 0 or any(cell.count('"') % 2 for cell in others):
        return []
    if extra and place < len(header.columns) - 1 and not words.endswith('"'):
        return []
    if header.delimiter in ",;" and re.fullmatch(r'"(?:[^"]*[ \\]|)".*"|"[^"]*"', words):
        words = words[1:-1].replace('\\"', '"')
    others = [cell.strip(' "') for cell in others]
    return [*others[:place], words, *others[place:]]


def _fields(row: list[str], header: _Header, said: str, where: str) -> dict[str, str]:
    width = len(header.columns)
    if "".join(row[width:]).strip():
        raise InputError(f"{where} has more cells than the header: put its text in quotes.")
    fields: dict[str, str] = {}
    for name, cell in zip(header.columns, row, strict=False):
        repeated = name in named.ADDRESSEES and fields.get(name)
        fields[name] = f"{fields[name]}; {cell}" if repeated else fields.get(name) or cell
    if said not in fields:
        raise InputError(f'{where} has no "{said}" cell.')
    return fields
