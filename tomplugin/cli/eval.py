"""`tomplugin eval`: scores benchmark files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress

from tomplugin.cli.scoreboard import show_misses, show_scores
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError
from tomplugin.evaluation.options import ARMS, Comparison, RunOptions
from tomplugin.evaluation.replies import Journal, batch_replies, write_batch
from tomplugin.evaluation.run import evaluate
from tomplugin.evaluation.scores import ArmReport

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from tomplugin.evaluation.relay import Relay


class _Language(StrEnum):
    en = "en"
    zh = "zh"


class _ArmName(StrEnum):
    alone = "alone"
    chain_of_thought = "chain-of-thought"
    tomplugin = "tomplugin"


def _with_model(*names: str, help: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="With a model", **settings)


def command(
    files: Annotated[
        list[Path],
        typer.Argument(help="Case files, labelled chats, symbolictom.zip, or ToMBench's files."),
    ],
    rules: Annotated[
        str | None,
        typer.Option(help="A preset. By default, the one that the file's name suggests."),
    ] = None,
    only: Annotated[str, typer.Option(help="Score one suite, group or case, by its name.")] = "",
    sample: Annotated[
        int | None, typer.Option(min=1, help="Score this many cases of each suite, at random.")
    ] = None,
    per_group: Annotated[
        int | None, typer.Option(min=1, help="Score this many questions of each group, at random.")
    ] = None,
    half: Annotated[
        Literal["a", "b"] | None, typer.Option(help="Score one fixed half of the cases.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the sample and the order of choices.")] = 0,
    split: Annotated[
        Literal["val", "test"], typer.Option(help="Which part of symbolictom.zip.")
    ] = "val",
    language: Annotated[
        list[_Language] | None,
        typer.Option(help="ToMBench's language. By default English, and with a model both."),
    ] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List what went wrong.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    model: Annotated[
        str | None, _with_model(help="Compare this provider:name with and without tomplugin.")
    ] = None,
    arm: Annotated[list[_ArmName] | None, _with_model(help="Run only these arms.")] = None,
    reader: Annotated[
        Literal["model", "key-free"], _with_model(help="The tomplugin arm's reader.")
    ] = "model",
    model_answers: Annotated[
        bool, _with_model("--model-answers", help="Let the model answer all from the view.")
    ] = False,
    filter_by_question: Annotated[
        bool, _with_model("--filter", help="Keep only a view's lines that the question bears on.")
    ] = False,
    votes: Annotated[
        int | None, _with_model(min=1, help="Shuffles of the choices. 5 for ToMBench, else 1.")
    ] = None,
    concurrency: Annotated[int, _with_model(min=1, max=256, help="Calls at once.")] = 8,
    resume: Annotated[
        Path | None, _with_model(help="Keep replies in this file, and reuse those in it.")
    ] = None,
    batch: Annotated[
        Path | None, _with_model(help="Call nothing: write requests in OpenAI's Batch format.")
    ] = None,
    replies: Annotated[
        list[Path] | None, _with_model(help="Call nothing: score these Batch output files.")
    ] = None,
    tuned_direct: Annotated[
        str | None, _with_model(help="For puzzles: a model tuned to answer.")
    ] = None,
    tuned_symbolic: Annotated[
        str | None, _with_model(help="For puzzles: a model tuned to write formulas.")
    ] = None,
) -> None:
    """Score tomplugin on benchmark files, by group and with 95% intervals."""
    options = RunOptions(
        rules=rules,
        split=split,
        languages=tuple(dict.fromkeys(each.value for each in language or ())),
        only=only,
        sample=sample,
        per_group=per_group,
        half=half,
        seed=seed,
        track=_track,
    )
    relay = _relay(model, resume, batch, replies or [])
    if relay:
        comparison = Comparison(
            relay,
            arms=tuple(each for each in ARMS if not arm or each in arm),
            model_reads=reader == "model",
            model_answers=model_answers,
            filter_by_question=filter_by_question,
            votes=votes,
            concurrency=concurrency,
            exports=batch is not None,
        )
        options = replace(options, comparison=comparison, model=relay.metered())
    elif arm or model_answers or filter_by_question or votes:
        raise InputError("--arm, --model-answers, --filter and --votes need --model or --replies.")
    if tuned_direct or tuned_symbolic:
        options = replace(
            options, tuned_direct=_named(tuned_direct), tuned_symbolic=_named(tuned_symbolic)
        )
    reports = list(evaluate(files, options))
    if relay and relay.model is None:
        _report_wanted(relay.wanted, batch, model or "")
    _show(reports, misses=misses, as_json=as_json)


def _relay(
    model: str | None, resume: Path | None, batch: Path | None, replies: list[Path]
) -> "Relay | None":
    if (resume or batch) and not model:
        raise InputError("--resume and --batch need --model, such as openai:gpt-6-luna.")
    if resume and (batch or replies):
        raise InputError("--resume is for live calls. A batch goes on from its --replies.")
    if not model and not replies:
        return None
    from tomplugin.evaluation.relay import Relay

    if batch or replies:
        return Relay(None, batch_replies(replies))
    return Relay(_named(model), journal=Journal(resume, model) if resume and model else None)


def _named(model: str | None) -> "BaseChatModel | None":
    from tomplugin.models import chat_model

    return chat_model(model) if model else None


def _report_wanted(wanted: dict[str, dict[str, Any]], batch: Path | None, model: str) -> None:
    if batch and wanted:
        files = ", ".join(map(str, write_batch(batch, wanted, model.removeprefix("openai:"))))
        note = f"Wrote {len(wanted):,} requests to {files}. Run again with their --replies."
    elif wanted:
        note = f"{len(wanted):,} requests have no reply. --batch writes them out."
    else:
        note = "Every request has its reply."
    typer.echo(plain(note), err=True)


def _track(items: Iterable[Any], total: int, title: str) -> Iterator[Any]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield from bar.track(items, total, description=escape(plain(title)))


def _show(reports: Sequence[ArmReport], *, misses: bool, as_json: bool) -> None:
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
