"""Answering an open question with words from the sentence that fits it best."""

import re

from tomplugin.answering.facts.places import at_moment
from tomplugin.answering.facts.subjects import opening_person
from tomplugin.answering.facts.values import attributes_asked, values_asked
from tomplugin.answering.findings import Finding
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.phrases import (
    complement,
    current,
    is_about,
    is_asserted,
    phrase_after,
    value_in,
)
from tomplugin.answering.wording.pronouns import could_be_about, doer
from tomplugin.answering.wording.similarity import LITERAL, matcher_for
from tomplugin.english.terms import terms
from tomplugin.reading.questions.queries import Moment

_ON_TOPIC = 0.5
"""The share of a question's words that a sentence must have to be quoted."""
_HAS_VALUE = 0.3
"""The same for a sentence with a value of the kind asked for, which is itself a sign."""
_REFERS = re.compile(r"\b(?:it|them)\b", re.I)


def everything(standpoint: Standpoint) -> Finding:
    """Return all the lines of a standpoint, for "what does Ben know" or "what did Ben say"."""
    events = standpoint.cite(standpoint.passages)
    return Finding(" ".join(one.line for one in events) or None, events, source="sentences")


def quoted(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the phrase that answers a question, from a sentence that is about its subject."""
    passages = standpoint.passages
    scores = matcher_for(standpoint).each(text, passages)
    best = max(_ON_TOPIC, *scores, 0.0) if not attributes_asked(asking) else _HAS_VALUE
    person = opening_person(text, standpoint.root.people)
    counted = set(terms(asking.partition("how many")[2]))
    stages = []
    for number, (passage, score) in enumerate(zip(passages, scores, strict=True)):
        if score < best or _is_unsettled(passage) or not counted <= passage.terms:
            continue
        if asking == "who" and score < LITERAL and not _REFERS.search(passage.text):
            continue  # whoever locked the cabinet need not have locked the door
        before = passages[max(0, number - 1) : number]
        is_continued = before and (before[0].text.endswith("?") or _REFERS.search(passage.text))
        if attributes_asked(asking) and not is_about(
            text, passage, *(before if is_continued else ())
        ):
            continue
        if person and not could_be_about(person, passage, standpoint, text):
            continue
        if value := _value(asking, text, passage, standpoint):
            stages.append(standpoint.quote(value, [passage]))
    return at_moment(stages, moment)


def _value(asking: str, text: str, passage: Passage, standpoint: Standpoint) -> str | None:
    """Return the part of a passage that answers the question, if it has one."""
    if attributes_asked(asking):
        return value_in(passage.text, asking)
    if asking == "who" and not re.fullmatch(r"(?:is|was) [A-Z][\w .]*", text):
        named = _named(current(passage.text), text)
        named = named or (_lacks_subject(text) and doer(passage, standpoint)) or None
        return None if named and re.search(rf"\b{re.escape(named)}\b(?!['’])", text) else named
    if not (
        is_about(text, passage)
        or (opening_person(text, standpoint.root.people) and terms(text)[1:])
    ):
        return None
    if asking.startswith(("what", "which", "who")):
        return phrase_after(asking, text, passage.text) or complement(text, passage.text)
    adds = set(terms(passage.text)) - set(terms(text))
    is_open = asking in ("how", "why", "whether") and is_about(text, passage)
    return passage.text if is_open and adds and is_asserted(passage.text) else None


def _named(sentence: str, question: str) -> str | None:
    """Return the one name in a sentence that the question did not give."""
    first, _, rest = sentence.partition(" ")
    names = re.findall(r"\b[A-Z]\w+(?: [A-Z]\w+)*", sentence if terms(first) else rest)
    days = " ".join(values_asked("when", sentence))
    new = [name for name in names if set(terms(name)) - set(terms(f"{question} {days}"))]
    is_doer = not re.match(r"(?:I|S?he)\b", sentence, re.I) or not _lacks_subject(question)
    return new[0] if len(new) == 1 and is_doer else None


def _lacks_subject(question: str) -> bool:
    """Tell "who is flying to Oslo" from "who did Ana tell"."""
    return question[:1].islower() and not question.startswith(("the ", "he ", "she ", "they "))


def _is_unsettled(passage: Passage) -> bool:
    return passage.text.endswith("?") or bool(passage.speaker and not is_asserted(passage.text))
