"""`tomplugin view`: one file, as a chain of people has it."""

from enum import StrEnum
from typing import Annotated

import typer

from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.tables import comma_separated
from tomplugin.beliefs.views import View
from tomplugin.cli.opening import File, InferPresence, LogName, ModelName, RulesName, open_tracker
from tomplugin.cli.terminal import plain
from tomplugin.narration import statement


class Form(StrEnum):
    """What of a view is printed."""

    TEXT = "text"
    BELIEFS = "beliefs"
    CSV = "csv"
    MERMAID = "mermaid"
    GRAPHML = "graphml"


def command(
    file: File,
    chain: Annotated[
        list[str] | None,
        typer.Option("--as", help="Whose view. Repeat it for what they think another has."),
    ] = None,
    form: Annotated[Form, typer.Option("--format", help="What to print.")] = Form.TEXT,
    rules: RulesName = None,
    model: ModelName = None,
    name: LogName = None,
    infer_presence: InferPresence = True,
) -> None:
    """Print the lines that someone perceived, or what they believe. With no --as, reality."""
    with open_tracker(file, rules, model, name, infer_presence) as tracker:
        view = tracker.view(*chain or ())
    forms = {
        Form.TEXT: View.text,
        Form.BELIEFS: _beliefs,
        Form.CSV: _csv,
        Form.MERMAID: View.mermaid,
        Form.GRAPHML: View.graphml,
    }
    if text := forms[form](view):
        print(plain(text))


def _beliefs(view: View) -> str:
    return "\n".join(
        f"{statement(Fact(one.subject, one.attribute, one.value, one.kind))} "
        f"({one.basis}{', doubtful' * one.doubtful})"
        for one in view.beliefs()
        if one.value != HERE
    )


def _csv(view: View) -> str:
    # Control characters go first, or removing one could uncover the start of a formula.
    return comma_separated(view.beliefs(), plain).rstrip("\n")
