"""Puts a question to a model in words, reads its reply, and takes a vote over orders of choices."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from langchain_core.language_models import BaseChatModel

from tomplugin.errors import TomError
from tomplugin.evaluation.cases import Question
from tomplugin.evaluation.relay import WaitingError
from tomplugin.evaluation.scores import answer_key
from tomplugin.models import call_text
from tomplugin.prompting import prompt

Choices = Sequence[str] | None

_CONCLUSION = re.compile(r"(?:answer(?: is:?|\s*:)|答案\s*(?:是[:：]?|[:：]))", re.IGNORECASE)
_LETTER = re.compile(r"(?:[Oo]ption |[Cc]hoice |选项)?[(\[（]*([A-Z])(?:[)\]）.:：。,，]|\s*\n|$)")
_TRIMMED = " \t\n*`\"'“”.。"


def ask_model(
    model: BaseChatModel, template: str, story: str, question: str, choices: Choices
) -> str:
    """Return the model's answer to a question, put to it by the prompt named `template`."""
    listed, form = list(choices or ()), "a short answer"
    if 0 < len(listed) <= len(ascii_uppercase):
        listed = [f"({ascii_uppercase[place]}) {each}" for place, each in enumerate(listed)]
        form = "the letter of the best choice"
    lines = "".join(f"\n{line}" for line in ["Choices:", *listed]) if listed else ""
    request = prompt(template, story=story, question=question, choices=lines, form=form)
    return answer_in(call_text(model, request), choices)


def answer_in(reply: str, choices: Choices) -> str:
    """Return the choice that a reply settles on, or else the words of its conclusion."""
    words = _CONCLUSION.split(reply.replace("*", ""))[-1].strip(_TRIMMED)
    if not choices:
        return re.sub(r"(?i)^(?:in|inside|on|at) (?=the )", "", words.partition("\n")[0]).strip(
            _TRIMMED
        )
    keys = {answer_key(choice.strip(_TRIMMED)): choice for choice in choices}
    if (letter := _LETTER.match(words)) and (place := ord(letter[1]) - ord("A")) < len(choices):
        return choices[place]
    said = answer_key(words)
    named = [keys[key] for key in keys if re.search(rf"(?<!\w){re.escape(key)}(?!\w)", said)]
    return keys.get(said) or (named[0] if len(named) == 1 else words)


def voted(ask: Callable[[Choices], str], question: Question, votes: int, seed: int) -> str:
    """Return the commonest answer over `votes` shuffles of the choices. One vote shuffles nothing.

    Every order is asked even if one fails, so that a single batch holds them all.
    """
    if not question.choices or votes == 1:
        return ask(question.choices)
    shuffler = random.Random(f"{seed} {question.question} {question.choices}")
    answers, failures = [], []
    for _ in range(votes):
        try:
            answers.append(ask(shuffler.sample(question.choices, len(question.choices))))
        except TomError as error:
            failures.append(error)
    waiting = [error for error in failures if isinstance(error, WaitingError)]
    if waiting or not answers:
        raise (waiting or failures)[0]
    valid = [answer for answer in answers if answer in question.choices]
    return Counter(valid or answers).most_common(1)[0][0]
