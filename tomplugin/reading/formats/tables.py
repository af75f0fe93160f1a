"""CSV and its kin: a table with a column of speakers and a column of text."""

import csv
import io
import re
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.reading.formats.parts import Part
from tomplugin.reading.formats.records import SPEAKER_FIELDS, TEXT_FIELDS, field_name, record_part

_DELIMITERS = ",;\t|"
_LINES_ABOVE = 12
_ROW = re.compile(r'"?[^\W\d][\w.-]*(?: [\w.-]+)?"?[,;]["\w]')


class Header(NamedTuple):
    """The row that names a table's columns."""

    line: int
    delimiter: str
    columns: list[str]


def find_header(text: str) -> Header | None:
    """Return the header of a table of messages, which a title may precede, or `None`."""
    for number, line in enumerate(text[:20_000].split("\n")[:_LINES_ABOVE]):
        for delimiter in _DELIMITERS:
            cells = line.split(delimiter)
            if len(cells) < 2 or any(len(cell.split()) > 3 or ":" in cell for cell in cells):
                continue
            columns = [field_name(cell) for cell in cells]
            speakers, texts = (set(columns) & set(kind) for kind in (SPEAKER_FIELDS, TEXT_FIELDS))
            if speakers and texts:
                return Header(number, delimiter, columns)
            if number == 0 and {"speaker", "text", "message"} & set(columns):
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


def table_parts(text: str, header: Header) -> list[Part]:
    """Return the rows below `header` as turns. A row with no speaker is narration."""
    body = text.split("\n", header.line + 1)[header.line + 1 :]
    rows = csv.reader(
        io.StringIO("".join(body)), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    said = next(name for name in TEXT_FIELDS if name in header.columns)
    named = [name for name in SPEAKER_FIELDS if name in header.columns]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    parts: list[Part] = []
    end = 0
    try:
        for row in rows:
            where, end = f"Line {header.line + end + 2} of the table", rows.line_num
            if not "".join(row).strip("-:| ") or list(map(field_name, row)) == header.columns:
                continue
            fields = _fields(row, header, said, where)
            if fields[said].strip():
                speaker = next((fields[name] for name in named if fields.get(name, "").strip()), "")
                parts.append(record_part(fields, speaker, fields[said], where))
    except csv.Error as error:
        where = f"Line {header.line + end + 2} of the table"
        raise InputError(f"{where} has a quotation mark out of place: {error}.") from None
    if not parts:
        raise InputError("The table has a header but no messages.")
    return parts


def _fields(row: list[str], header: Header, said: str, where: str) -> dict[str, str]:
    width = len(header.columns)
    if "".join(row[width:]).strip():
        raise InputError(f"{where} has more cells than the header: put its text in quotes.")
    fields = dict(zip(header.columns, row, strict=False))
    if said not in fields:
        raise InputError(f'{where} has no "{said}" cell.')
    return fields
