"""The way in: read a question, put it to the right view, and word the answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tomplugin.answering.engine import evaluate
from tomplugin.answering.facts.attributes import keys_asked
from tomplugin.answering.facts.seeking import sought
from tomplugin.answering.findings import DOUBT, NO, UNKNOWN, Answer, Finding
from tomplugin.answering.multiple_choice import by_polarity, chosen
from tomplugin.answering.standpoint import NeedsModel, Standpoint
from tomplugin.answering.wording.choices import (
    checked_choices,
    denies_knowledge,
    is_summary,
    naming,
    polarity,
)
from tomplugin.answering.wording.moments import rewound
from tomplugin.beliefs.views import View
from tomplugin.english.terms import terms
from tomplugin.errors import QuestionError
from tomplugin.reading.questions import read_question, read_statement
from tomplugin.reading.questions.grammar import read_matter
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    ParsedQuestion,
    Statement,
    Topic,
    Where,
    Worldly,
    peel,
)

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_NAME = re.compile(r"\b[A-Z][a-z]")


def answer(
    question: str,
    view: View,
    choices: Sequence[str] | None = None,
    model: "str | BaseChatModel | None" = None,
    *,
    filter_by_question: bool = False,
) -> Answer:
    """Answer a question from inside `view`, which is reality or an agent's own view.

    `model` is called only where the view's facts and literal words do not decide. With
    `filter_by_question` it then gets only the lines that name something in the question.
    Raises `QuestionError` for a question that cannot be read, and `UnknownNameError`.
    """
    given = checked_choices(choices)
    standpoint = Standpoint(view, has_model=model is not None)
    if model is None:
        return _by_engine(_read(question, standpoint), given, standpoint)
    try:
        found = _by_engine(_read(question, standpoint), given, standpoint)
    except (QuestionError, NeedsModel):
        pass
    else:
        if _is_settled(found, view):
            return found
    return answer_by_model(question, view, given, model, filter_by_question=filter_by_question)


def answer_by_model(
    question: str,
    view: View,
    choices: Sequence[str] | None,
    model: "str | BaseChatModel",
    *,
    filter_by_question: bool = False,
) -> Answer:
    """Have a model answer from the sentences of the chain's view, even if facts would decide."""
    from tomplugin.answering.by_model import consulted

    standpoint = Standpoint(view, has_model=True)
    _require_text(question, "question")
    try:
        query = _read(question, standpoint)
    except QuestionError:
        query = None
    given = checked_choices(choices) or (query.options if query else ())
    return consulted(question, query, given, standpoint, model, filter_by_question)


def holds(statement: str, view: View) -> Answer:
    """Say whether a view holds a statement: "yes", "no" if it holds otherwise, or "unknown".

    The statement may be about minds: "Ben thinks that the key is in the box".
    """
    _require_text(statement, "statement")
    standpoint = Standpoint(view, exacting=True)
    chain, ask = peel(read_statement(statement, standpoint.is_person))
    for person in chain:
        standpoint = standpoint.of(person)
    found = evaluate(ask, standpoint)
    return _worded(found if chain else _qualified(found, ask, standpoint), standpoint)


def knowers(matter: str, view: View) -> dict[str, Finding]:
    """Return for each person in a view what "Does this person know `matter`?" finds.

    `matter` is a statement, or whatever else can follow "know": "the price", "where the key is".
    """
    _require_text(matter, "statement")
    standpoint = Standpoint(view)
    about = read_matter(matter, standpoint.is_person)
    return {person: evaluate(Knows(person, about), standpoint) for person in view.people()}


def _require_text(text: str, what: str) -> None:
    if not isinstance(text, str) or not text.strip():
        raise QuestionError(f"The {what} must be a text that is not empty.")


def _read(question: str, standpoint: Standpoint) -> ParsedQuestion:
    _require_text(question, "question")
    return read_question(question, standpoint.is_person)


def _by_engine(query: ParsedQuestion, choices: Sequence[str], standpoint: Standpoint) -> Answer:
    """Return the answer that needs no chat model."""
    chain, ask = peel(query.ask)
    moment, choices = query.moment, choices or query.options
    if is_summary(choices) or any(map(denies_knowledge, choices)):
        moment = moment if isinstance(ask, Where | Contents) else None  # it names the matter
    if moment and moment.event:
        if past := rewound(standpoint, moment):
            standpoint, moment = past, None
        elif moment.relation == "before" or not chain:
            reason = f"No event was found that matches {moment.event!r}."
            return Answer(UNKNOWN, standpoint.view.chain, [], reason, "sentences")
        else:
            moment = None  # "after Ben returns" looks ahead from the end of the story
    onlooker = standpoint
    for person in chain:
        onlooker, standpoint = standpoint, standpoint.of(person)
    if (
        isinstance(ask, Where)
        and ask.seeking
        and not moment
        and (spot := sought(ask, onlooker, standpoint))
    ):
        text = naming(spot.text or "", choices) if choices else spot.text
        if text:
            return _worded(replace(spot, text=text), standpoint)
    polar = query.polar and sum(polarity(one) is not None for one in choices) > 1
    if choices and not polar:
        found = chosen(ask, choices, standpoint, moment)
    else:
        found = evaluate(ask, standpoint, moment)
        found = _qualified(found, ask, standpoint)
        found = by_polarity(found, choices) if choices else found
    return _worded(found, standpoint.of(ask.person) if isinstance(ask, Knows) else standpoint)


def _qualified(found: Finding, ask: Ask, standpoint: Standpoint) -> Finding:
    """Return a finding with hearsay kept out of reality, and "never heard it" made a no."""
    if standpoint.chain and found.text is None and isinstance(ask, Statement):
        return replace(found, text=NO) if found.evidence or not standpoint.asker.chain else found
    if standpoint.view.chain or not isinstance(ask, Worldly):
        return found
    if found.hearsay and not isinstance(ask, Topic):
        last = found.evidence[-1]
        if any(fact[:3] == (last.speaker, "wants", found.text) for fact in last.facts):
            return found  # nobody is a better witness of someone's wishes
        whose = last.speaker or "the host"
        return replace(found, text=None, reason=f"There is only {whose}'s word on this.")
    if found.text is None and isinstance(ask, Detail) and _NAME.search(ask.text):
        # An unknown name marks a question about the wider world: "the capital of Peru".
        said = set(terms(f"{ask.asking} {ask.text}"))
        is_on_record = keys_asked(ask.asking, ask.text, standpoint)
        if not is_on_record and all(
            said.isdisjoint(passage.terms) for passage in standpoint.passages
        ):
            raise QuestionError("The question names nothing that was read or recorded.")
    return found


def _worded(found: Finding, standpoint: Standpoint) -> Answer:
    """Return a finding as an answer, with its evidence as lines."""
    lines = []
    for event in found.evidence:
        # An event with no words of its own is part of the sentence before it.
        worded = [event] if event.text else standpoint.asker.until(event).recent(1)
        lines += [one.line for one in worded]
    reason = found.reason or ("" if found.text else "None of the choices fits.")
    speaker = found.evidence[-1].speaker if found.word and found.evidence else None
    return Answer(
        found.text or UNKNOWN,
        standpoint.view.chain,
        list(dict.fromkeys(lines)),
        f"{reason} {DOUBT}".strip() if found.doubtful else reason,
        found.source,
        found.word if speaker else None,
        speaker,
        found.doubtful,
    )


def _is_settled(found: Answer, view: View) -> bool:
    """Tell whether a model would be no help: a fact decides, or someone plainly missed it."""
    if found.text == UNKNOWN:
        return found.source == "beliefs" and bool(found.evidence)
    who_heard_what = found.chain != view.chain and polarity(found.text) is not None
    return found.source == "beliefs" or who_heard_what
