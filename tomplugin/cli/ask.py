"""`tomplugin ask`: one question about one file."""

import json
import sys
from typing import Annotated

import typer

from tomplugin.cli.opening import File, InferPresence, LogName, ModelName, RulesName, open_tracker
from tomplugin.cli.terminal import plain


def command(
    file: File,
    question: Annotated[str, typer.Argument(help='Such as "Where will Ben look for the key?"')],
    choice: Annotated[
        list[str] | None, typer.Option(help="An answer to choose from. Repeat for each.")
    ] = None,
    rules: RulesName = None,
    model: ModelName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    name: LogName = None,
    infer_presence: InferPresence = True,
) -> None:
    """Answer a question about a story, a transcript, a saved log or a database.

    The answer goes to standard output, and its evidence to standard error. In a chat, where
    nothing is known to be so, the evidence opens with the latest word and whose it is.
    """
    with open_tracker(file, rules, model, name, infer_presence) as tracker:
        answer = tracker.ask(question, choice or None)
    if as_json:
        result = {
            "answer": answer.text,
            "chain": list(answer.chain),
            "evidence": list(answer.evidence),
            "reason": answer.reason,
            "source": answer.source,
        }
        if answer.latest_word:
            result |= {"latest_word": answer.latest_word, "said_by": answer.said_by or ""}
        print(json.dumps(result))
        return
    print(plain(answer.text), flush=True)
    word = answer.latest_word and f"The latest word is {answer.said_by}'s: {answer.latest_word}"
    for line in filter(None, (word, answer.reason, *answer.evidence)):
        print(f"  {plain(line)}", file=sys.stderr)
