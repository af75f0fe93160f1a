"""Has a model write a puzzle as SMCDEL text. The checker, never the model, gives the verdict."""

import re

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from tomplugin.errors import InputError
from tomplugin.logic.limits import Limits
from tomplugin.logic.replies import verdict_on
from tomplugin.logic.verdicts import Verdict
from tomplugin.models import call_text, chat_model
from tomplugin.prompting import prompt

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
