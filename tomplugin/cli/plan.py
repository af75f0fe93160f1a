"""`tomplugin plan`: finds the actions that bring about a task's goals."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError
from tomplugin.evaluation.planning.suite import suite
from tomplugin.planning.planner import BUDGET, plan
from tomplugin.reading.formats import read_text
from tomplugin.tracker import Tracker


def command(
    task: Annotated[
        Path | None, typer.Argument(help="A task as JSON, or - for standard input.")
    ] = None,
    allow_false_beliefs: Annotated[
        bool, typer.Option("--allow-false-beliefs", help="Let the plan mislead people.")
    ] = False,
    after: Annotated[
        Path | None, typer.Option(help="Start where this story ends, not from an empty scene.")
    ] = None,
    budget: Annotated[int, typer.Option(min=1, help="The most states to search.")] = BUDGET,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    write_suite: Annotated[
        bool, typer.Option("--suite", help="Print the 600 tasks that `tomplugin eval` scores.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Fixes the tasks of --suite.")] = 0,
) -> None:
    """Plan the actions that bring about a task's beliefs."""
    if write_suite == (task is not None):
        raise InputError("Give either a task file or --suite.")
    if task is None:
        for item in suite(seed):
            row = {"version": 1, "id": item.id, "groups": item.groups}
            typer.echo(json.dumps(row | {"task": item.task.model_dump()}))
        return
    stated, tracker = _task_in(task), None
    if after:
        tracker = Tracker()
        tracker.read(read_text(after))
    found = plan(stated, allow_false_beliefs=allow_false_beliefs, tracker=tracker, budget=budget)
    typer.echo(json.dumps({"version": 1} | found.model_dump()) if as_json else plain(found.text()))


def _task_in(path: Path) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is nested too deeply, or holds too long a number.") from None
