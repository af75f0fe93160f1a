"""Has a model write a puzzle as SMCDEL text. The checker, never the model, gives the verdict."""

import re

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from tomplugin.errors import InputError
from tomplugin.logic.checker import check
from tomplugin.logic.errors import FormulaError
from tomplugin.logic.limits import DEFAULT_LIMITS, Limits
from tomplugin.logic.queries import Result, braced
from tomplugin.logic.verdicts import VACUOUS, VALID, Verdict
from tomplugin.models import call_text, chat_model
from tomplugin.prompting import prompt

_FENCED = re.compile(r"```[^\n`]*\n(.*?)```", re.DOTALL)
_START = re.compile(r"\bVARS\b")
_GIVES_UP = re.compile(r"\W*I (?:don['’]?t|do not) know", re.IGNORECASE)


def request(instructions: str, premise: str, hypothesis: str) -> list[BaseMessage]:
    """The messages that put a puzzle to a model, under the prompt named `instructions`."""
    problem = prompt("puzzle_problem", premise=premise, hypothesis=hypothesis)
    return [SystemMessage(prompt(instructions)), HumanMessage(problem)]


def translated_verdict(
    premise: str, hypothesis: str, model: str | BaseChatModel, repairs: int, limits: Limits
) -> Verdict:
    """Check the model's translation, showing it the checker's error up to `repairs` times."""
    chat, messages = chat_model(model), request("puzzle_symbolic", premise, hypothesis)
    while True:
        reply = call_text(chat, messages)
        if _GIVES_UP.match(reply):
            return Verdict(None, "", "Don't know: the model could not translate the puzzle.")
        try:
            return verdict_on(reply, limits)
        except InputError as error:
            if repairs <= 0:
                return Verdict(None, "", f"Don't know: the model's formula was refused. {error}")
            repairs -= 1
            repair = prompt("puzzle_repair", error=error)
            messages = [*messages, AIMessage(reply or "…"), HumanMessage(repair)]


def verdict_on(reply: str, limits: Limits = DEFAULT_LIMITS) -> Verdict:
    """Check the SMCDEL text in a model's reply, which must ask exactly one yes-or-no query."""
    text = next((block for block in _FENCED.findall(reply) if "VARS" in block), reply)
    start = _START.search(text)
    source = text[start.start() if start else 0 :].strip().strip("`")
    results = check(source, limits=limits).results
    if len(results) != 1 or not isinstance(results[0].value, bool):
        raise FormulaError("Expected exactly one query, a VALID? one.")
    return Verdict(results[0].value, source, _explained(results[0]), results[0].vacuous)


def _explained(result: Result) -> str:
    if result.vacuous:
        reason = VACUOUS
    elif result.value:
        reason = VALID
    elif result.counterexample is None:
        reason = "False: the hypothesis fails in the situation given."
    else:
        facts = braced(result.counterexample)
        reason = f"False: the hypothesis fails when the facts that hold are {facts}."
    return f"{reason} This rests on the model's translation of the puzzle."
