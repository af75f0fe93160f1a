"""Putting a question to a chat model, which is shown nothing from outside the asking view."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from string import ascii_uppercase

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel

from tomplugin.answering.findings import UNKNOWN, Answer
from tomplugin.answering.standpoint import NeedsModel, Passage, Standpoint
from tomplugin.answering.wording.choices import claim, denies_knowledge, naming, polarity
from tomplugin.answering.wording.moments import rewound
from tomplugin.answering.wording.similarity import matcher_for
from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.terms import terms
from tomplugin.errors import ModelError
from tomplugin.models import call_structured, call_text
from tomplugin.narration import statement
from tomplugin.prompting import prompt
from tomplugin.reading.questions.queries import Knows, ParsedQuestion, Worldly, peel, wording

Model = str | BaseChatModel

_CITED = 3
"""How many of the lines that a model read are given as evidence."""
_ENGLISH = re.compile(r"\b(?:wh(?:at|ere|y|o|ich|en)|how|does|did|the|would|should)\b", re.I)
_ANSWER_LABEL = re.compile(r"\A.*\banswer(?: is\b:?|:)\s*", re.I | re.S)
_LETTER = re.compile(r"\W*(?:(?:option|choice) )?\(?([A-Za-z]|\d+)(?:[).:\]]|\W*$)", re.I)


class Rewritten(BaseModel):
    """Whose beliefs a question asks about, and the same question about the world."""

    chain: list[str]
    question: str


def consulted(
    question: str,
    query: ParsedQuestion | None,
    choices: Sequence[str],
    standpoint: Standpoint,
    model: Model,
    filter_by_question: bool,
) -> Answer:
    """Answer from the chain's sentences, or where no chain decides, from the whole story."""
    asked = None
    if query is not None:
        with suppress(NeedsModel):
            standpoint, asked = _narrowed(query, standpoint)
    elif not _ENGLISH.search(question) and _differ(standpoint):
        standpoint, asked = _narrowed_by_model(question, standpoint, model)
    events = standpoint.events
    if filter_by_question and asked:
        events = _naming(asked, events) or events
    if standpoint.chain and any(_is_about_a_mind(one, standpoint) for one in choices):
        asked = None  # the choices speak of minds, so the question must too
    form = _form(choices)
    lines = "\n".join([*(event.line for event in events), *_sights(standpoint, events)])
    if asked:
        request = prompt("answer_world", lines=lines, question=asked, form=form)
    elif standpoint.chain:
        *outer, holder = standpoint.view.chain
        according = "".join(f", as far as {person} knows" for person in reversed(outer))
        values = {"holder": holder, "according": according, "lines": lines}
        request = prompt("answer_perceived", **values, question=question, form=form)
    elif not _has_absences(standpoint):
        request = prompt("answer_whole", lines=lines, question=question, form=form)
    else:
        lines = "\n".join(f"{n}. {event.line}" for n, event in enumerate(events, start=1))
        perceivers = _perceivers(events, standpoint.people)
        request = prompt(
            "answer_story", lines=lines, perceivers=perceivers, question=question, form=form
        )
    reply = call_text(model, request)
    chain = standpoint.view.chain
    text = _choice_in(reply, choices) if choices else _ANSWER_LABEL.sub("", reply).strip(" .\n")
    if not text or (fold(text) == UNKNOWN and text not in choices):
        reason = "The model named none of the choices." if choices else "The model could not tell."
        return Answer(UNKNOWN, chain, [], reason, "model")
    evidence = _cited(f"{asked or question} {text}", events, standpoint)
    return Answer(text, chain, evidence, "A model read these lines, among others.", "model")


def _has_absences(standpoint: Standpoint) -> bool:
    """Tell whether anyone leaves, or misses a live message.

    Otherwise who perceived what is a weak guess, which a model can make as well itself.
    """
    lens, everyone = standpoint.view.lens, set(standpoint.people)
    # A person's first lapse is their arrival.
    lapses = (lens.forward(lens.log.lapses.get(fold(person), ()))[1:] for person in everyone)
    is_story = len({one.event.source for one in standpoint.events}) == 1
    live = (
        one for one in standpoint.events if not is_story or (one.is_speech and not one.reported)
    )
    return any(lapses) or any(one.audience.open != everyone for one in live)


def _is_about_a_mind(choice: str, standpoint: Standpoint) -> bool:
    """Tell whether a choice says what someone thinks, or names the person who is asked about."""
    holder = set(terms(standpoint.holder or ""))
    names_holder = bool(holder) and holder <= set(terms(choice))
    return names_holder or denies_knowledge(choice) or claim(choice) != choice


def _narrowed(query: ParsedQuestion, standpoint: Standpoint) -> tuple[Standpoint, str | None]:
    """Return the standpoint that is asked about, and the question about the world if it has one."""
    chain, ask = peel(query.ask)
    moment = query.moment
    if chain and moment and moment.event and (past := rewound(standpoint, moment)):
        standpoint, moment = past, None
    for person in chain:
        standpoint = standpoint.of(person)
    if isinstance(ask, Knows):
        return standpoint.of(ask.person), None
    if not isinstance(ask, Worldly) or not (chain or query.is_factual):
        return standpoint, None
    return standpoint, wording(ask, moment)


def _sights(standpoint: Standpoint, events: list[Percept]) -> list[str]:
    """Return what was seen on entering or looking, such as a label, which no line spells out."""
    told = " ".join(fold(event.text) for event in events)
    return [
        f"{statement(Fact(one.subject, one.attribute, one.value, one.kind))}."
        for one in (standpoint.view.beliefs() if standpoint.view.chain else ())
        if one.basis == "seen" and one.value != HERE and one.subject not in standpoint.people
        if fold(one.subject) not in told or fold(one.value or "") not in told
        if events is standpoint.events or one.evidence in events
    ]


def _differ(standpoint: Standpoint) -> bool:
    everyone = set(standpoint.people)
    return any(event.audience.perceivers != everyone for event in standpoint.events)


def _narrowed_by_model(
    question: str, standpoint: Standpoint, model: Model
) -> tuple[Standpoint, str | None]:
    """Return the same as `_narrowed`, for a question that only the model can read."""

    def check(rewritten: Rewritten) -> None:
        if strangers := [name for name in rewritten.chain if not standpoint.is_person(name)]:
            raise ValueError(f"{strangers[0]!r} is not in the list of people.")

    people = json.dumps(standpoint.people, ensure_ascii=False)
    request = prompt("answer_rewrite", people=people, question=question)
    try:
        rewritten = call_structured(model, request, Rewritten, check=check)
    except ModelError:  # too small a model for this; one that is down fails the next call too
        return standpoint, None
    for person in rewritten.chain:
        standpoint = standpoint.of(person)
    return standpoint, rewritten.question if rewritten.chain else None


def _naming(question: str, events: list[Percept]) -> list[Percept]:
    """Return the lines that share an entity with the question: SymbolicToM's filter."""
    entities = set(terms(question))
    return [event for event in events if entities.intersection(terms(event.line))]


def _perceivers(events: list[Percept], people: list[str]) -> str:
    """Return a line for each person, with the numbers of the lines that they perceived."""
    notes = []
    for person in people:
        heard = [n for n, one in enumerate(events, start=1) if person in one.audience.perceivers]
        note = f"{person}: {'every line' if len(heard) == len(events) else _ranges(heard)}"
        for label, part in (("in secret", "secret"), ("missed, unnoticed", "missed")):
            own = [n for n, one in enumerate(events, 1) if person in getattr(one.audience, part)]
            note += f"; {label}: {_ranges(own)}" if own else ""
        notes.append(note)
    return "\n".join(notes) or "Not recorded."


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return f"lines {', '.join(spans)}" if spans else "no line"


def _labels(choices: Sequence[str]) -> dict[str, str]:
    lettered = len(choices) <= len(ascii_uppercase)
    return {chr(ord("A") + n) if lettered else str(n + 1): one for n, one in enumerate(choices)}


def _form(choices: Sequence[str]) -> str:
    if not choices:
        return prompt("answer_briefly")
    listed = (f"({label}) {' '.join(one.split())}" for label, one in _labels(choices).items())
    return prompt("answer_choice", choices="\n".join(listed))


def _choice_in(reply: str, choices: Sequence[str]) -> str | None:
    """Return the choice that a reply names, by its letter or its words."""
    reply = _ANSWER_LABEL.sub("", reply).strip()
    labels = _labels(choices)
    if (letter := _LETTER.match(reply)) and letter[1].upper() in labels:
        return labels[letter[1].upper()]
    fitting = [one for one in choices if fold(one).strip(".") == fold(reply).strip(".")]
    if not fitting and polarity(reply) is not None:
        fitting = [one for one in choices if polarity(one) == polarity(reply)]
    if not fitting:
        fitting = [labels[one] for one in labels if f"({one})" in reply]
    if not fitting and not re.search("[a-z]", reply):  # a letter amid another script
        fitting = [labels[one] for one in re.findall("[A-Z]+", reply) if one in labels]
    return fitting[0] if len(fitting) == 1 else naming(reply, choices) if reply else None


def _cited(text: str, events: list[Percept], standpoint: Standpoint) -> list[str]:
    lines = [Passage(event.line, at) for at, event in enumerate(events)]
    scores = matcher_for(standpoint).each(text, lines)
    best = sorted(range(len(lines)), key=lambda at: (scores[at], at))[-_CITED:]
    return [lines[at].text for at in sorted(best) if scores[at] or not any(scores)]
