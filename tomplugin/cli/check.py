"""`tomplugin check`: answers the queries of an SMCDEL file, or checks a puzzle in English."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError
from tomplugin.logic import Limits, check, check_claim
from tomplugin.reading.formats.files import read_verbatim

_DEFAULTS = Limits()


def command(
    file: Annotated[
        str, typer.Argument(help="SMCDEL text, or with --claim a premise. - is stdin.")
    ],
    claim: Annotated[
        str | None, typer.Option(help="A hypothesis in English, to check against FILE.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="With --claim: a model to translate it, as provider:name.")
    ] = None,
    smcdel: Annotated[
        Path | None, typer.Option(help="Have this build of the smcdel program answer instead.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="The time limit.")] = _DEFAULTS.seconds,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check formulas of epistemic logic, or a puzzle about who knows what."""
    if model is not None and claim is None:
        raise InputError("--model translates a puzzle in English, so it needs --claim.")
    if smcdel is not None and claim is not None:
        raise InputError("--smcdel runs SMCDEL text, so it cannot go with --claim.")
    limits, text = replace(_DEFAULTS, seconds=seconds), read_verbatim(file)
    if claim is None:
        report = check(text, limits=limits, program=smcdel)
        typer.echo(json.dumps(asdict(report)) if as_json else str(report))
        return
    verdict = check_claim("\n".join(text.splitlines()), claim, model=model, limits=limits)
    shown = plain(f"{verdict.explanation}\n\n{verdict.formula}".strip())
    typer.echo(json.dumps(asdict(verdict)) if as_json else shown)
