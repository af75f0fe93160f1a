"""Prints the evaluation's reports: a table for each suite, with a column for each arm."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tomplugin.cli.terminal import plain
from tomplugin.evaluation.scores import ArmReport, Share

_SHOWN_CHARACTERS = 200
_PIPED_WIDTH = 200


def show_scores(arms: Sequence[ArmReport]) -> None:
    """Print the scores of these arms on one suite."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    first = arms[0]
    table.add_column(_text(f"{first.name}, {first.rules} rules" if first.rules else first.name))
    for report in arms:
        table.add_column(_text(report.arm), justify="right")
    _add(table, [_cells(report.groups) if len(report.groups) > 1 else {} for report in arms])
    _add(table, [_cells(report.abilities) for report in arms])
    _add(table, [_cells(report.coherent_groups, "coherent: ") for report in arms])
    _add(table, [_cells(report.totals) for report in arms], style="bold")
    _add(table, [_counts(report) for report in arms], style="dim")
    console = Console(highlight=False)
    (console if console.is_terminal else Console(width=_PIPED_WIDTH)).print(table)


def show_misses(arms: Sequence[ArmReport]) -> None:
    """Print a line for each outcome that is wrong."""
    for report in arms:
        for miss in report.misses:
            what = {"heard": "withheld", "hidden": "leaked"}.get(miss.kind, miss.group)
            parts = [*([report.arm] if len(arms) > 1 else []), miss.case, what, miss.asked]
            if miss.kind in ("question", "measure"):
                parts += [f"expected: {miss.expected}", miss.error or f"got: {miss.got}"]
            print(plain(" | ".join(" ".join(part.split())[:_SHOWN_CHARACTERS] for part in parts)))


def _add(table: Table, columns: Sequence[Mapping[str, str]], style: str = "") -> None:
    names = list(dict.fromkeys(name for column in columns for name in column))
    if names and table.row_count:
        table.add_row()
    for name in names:
        table.add_row(_text(name), *(column.get(name, "") for column in columns), style=style)


def _cells(shares: Mapping[str, Share], prefix: str = "") -> dict[str, str]:
    cells = {}
    for name, share in shares.items():
        low, high = share.interval
        interval, counts = f"({100 * low:.1f}–{100 * high:.1f})", f"{share.count}/{share.total}"
        cells[prefix + name] = f"{share.rate:.1%} {interval:>13} {counts:>9}"
    return cells


def _counts(report: ArmReport) -> dict[str, str]:
    counts = {name: f"{figure:,.4g}" for name, figure in report.figures.items()}
    if usage := report.usage:
        counts["calls"] = f"{usage.calls:,}"
        counts["tokens in, out"] = f"{usage.input_tokens:,}, {usage.output_tokens:,}"
    counts |= {f"failed with {kind}": f"{count:,}" for kind, count in report.errors.items()}
    if report.waiting:
        counts["cases waiting for replies"] = f"{report.waiting:,}"
    return counts


def _text(words: str) -> Text:
    return Text(plain(words))
