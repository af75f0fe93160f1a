"""`tomplugin eval`: scores benchmark files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress

from tomplugin.cli.scoreboard import show_misses, show_scores
from tomplugin.cli.terminal import plain
from tomplugin.evaluation.options import Options
from tomplugin.evaluation.run import evaluate
from tomplugin.evaluation.scores import Report


class _Split(StrEnum):
    val = "val"
    test = "test"


class _Half(StrEnum):
    a = "a"
    b = "b"


class _Language(StrEnum):
    en = "en"
    zh = "zh"


def command(
    files: Annotated[
        list[Path],
        typer.Argument(help="Case files, symbolictom.zip, or ToMBench's files or their folder."),
    ],
    rules: Annotated[
        str | None,
        typer.Option(help="A preset. By default, the one that the file's name suggests."),
    ] = None,
    only: Annotated[str, typer.Option(help="Score one suite, group or case, by its name.")] = "",
    sample: Annotated[
        int | None, typer.Option(min=1, help="Score this many cases of each suite, at random.")
    ] = None,
    half: Annotated[_Half | None, typer.Option(help="Score one fixed half of the cases.")] = None,
    seed: Annotated[int, typer.Option(help="Fixes the sample and the order of choices.")] = 0,
    split: Annotated[_Split, typer.Option(help="Which part of symbolictom.zip.")] = _Split.val,
    language: Annotated[
        list[_Language] | None,
        typer.Option(help="ToMBench's language. By default English, and with a model both."),
    ] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List what went wrong.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score tomplugin on benchmark files, by group and with 95% intervals."""
    options = Options(
        rules=rules,
        split=split.value,
        languages=tuple(dict.fromkeys(each.value for each in language or ())),
        only=only,
        sample=sample,
        half=half and half.value,
        seed=seed,
        track=_track,
    )
    _show(list(evaluate(files, options)), misses=misses, as_json=as_json)


def _track(items: Iterable[Any], total: int, title: str) -> Iterator[Any]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield from bar.track(items, total, description=escape(plain(title)))


def _show(reports: Sequence[Report], *, misses: bool, as_json: bool) -> None:
    if misses and any(report.sealed for report in reports):
        typer.echo("SymbolicToM's misses are not listed: its text is not to be shown.", err=True)
    if as_json:
        data = [report.as_json(misses=misses) for report in reports]
        typer.echo(json.dumps({"version": 1, "reports": data}))
        return
    for _, grouped in groupby(reports, key=lambda report: report.name):
        arms = list(grouped)
        if misses:
            show_misses(arms)
        show_scores(arms)
