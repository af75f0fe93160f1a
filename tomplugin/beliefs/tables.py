"""A view as tables: HTML for a notebook, and CSV. Users' text stays text in both."""

import csv
from collections.abc import Callable, Iterable, Sequence
from html import escape
from io import StringIO

from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.percepts import Belief, Percept

SHOWN = 50
"""A notebook shows at most this many rows of a table."""
_COLUMNS = ("subject", "attribute", "value", "basis", "evidence")


def html(title: str, people: Sequence[str], lines: Sequence[Percept], beliefs: list[Belief]) -> str:
    """Return a table of who perceived which line, and one of the beliefs."""
    grid = (
        (line.line, *("●" if person in line.audience.perceivers else "" for person in people))
        for line in lines
    )
    held = [belief for belief in beliefs if belief.value != HERE][:SHOWN]
    tables = _table(("line", *people), grid) + _table(_COLUMNS, map(_row, held))
    return f"<strong>{escape(title)}</strong>{tables}"


def comma_separated(beliefs: Iterable[Belief], clean: Callable[[str], str]) -> str:
    """Return beliefs as CSV. A cell that a spreadsheet would run gets a leading apostrophe."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in (_COLUMNS, *map(_row, beliefs)):
        cells = map(clean, row)
        writer.writerow(f"'{one}" if one.lstrip()[:1] in tuple("=+-@") else one for one in cells)
    return text.getvalue()


def _row(belief: Belief) -> tuple[str, ...]:
    return belief.subject, belief.attribute, belief.value or "", belief.basis, belief.evidence.line


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        texts = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(texts)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    # The classes stop a notebook from typesetting whatever stands between two dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore">{row("th", columns)}{body}</table>'
