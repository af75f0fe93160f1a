"""`tomplugin tune`: fine-tunes a model to answer puzzles, or to write them as formulas."""

import random
from typing import Annotated

import typer

from tomplugin.cli.terminal import plain
from tomplugin.evaluation.formalisation import tuning
from tomplugin.evaluation.formalisation.puzzles import load_puzzles

command = typer.Typer(
    help="Export fine-tuning data for puzzles, and submit and follow a job.", no_args_is_help=True
)


@command.command()
def export(
    file: Annotated[str, typer.Argument(help="Labelled puzzles, as JSON Lines or CSV.")],
    direct: Annotated[
        bool, typer.Option("--direct", help="Teach TRUE and FALSE instead of formulas.")
    ] = False,
    sample: Annotated[int | None, typer.Option(min=1, help="Take this many, at random.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the sample.")] = 0,
) -> None:
    """Print training data in OpenAI's chat format."""
    puzzles = load_puzzles(file)
    if sample is not None:
        puzzles = random.Random(seed).sample(puzzles, min(sample, len(puzzles)))
    typer.echo(tuning.training_data("direct" if direct else "symbolic", puzzles), nl=False)


@command.command()
def submit(
    file: Annotated[str, typer.Argument(help="The output of `tomplugin tune export`.")],
    model: Annotated[str, typer.Option(help="The base model.")],
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data.")] = 3,
) -> None:
    """Upload training data, start a job and print its id. The provider charges for it."""
    typer.echo(plain(tuning.submit(file, model, epochs=epochs).id))


@command.command()
def follow(
    job: Annotated[str, typer.Argument(help="The id that `tomplugin tune submit` printed.")],
    every: Annotated[float, typer.Option(min=0.01, help="Seconds between requests.")] = 30,
) -> None:
    """Wait for a job, and print the name of its model. Stopping this leaves the job running."""
    for state in tuning.follow(job, every=every):
        typer.echo(plain(f"{state.id}: {state.status}"), err=True)
        if state.model:
            typer.echo(plain(state.model))
