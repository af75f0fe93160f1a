"""Open questions about any attribute: from a recorded fact, or else from the sentences."""

import re

from tomplugin.answering.doers import could_be_about, doer, opening
from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.matching import LITERAL, Passage
from tomplugin.answering.places import at_moment, claimed
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.terms import name_terms, terms
from tomplugin.answering.values import attributes_asked, current, phrase_after, value_in
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.reading.questions.queries import Moment

Key = tuple[str, str]

_ON_TOPIC = 0.5
_REFERS = re.compile(r"\b(?:it|them)\b", re.I)
_SET_TO = re.compile(r" set (?:to|at)$")  # says no more than "is"
_PLACING = (LOCATION, CONTENTS, LABEL)
_UNNAMED = ("value", "state")
"""Attributes that a question need not name: "what is the code" asks for its value."""


def keys_asked(asking: str, text: str, standpoint: Standpoint) -> list[Key]:
    """Return the subjects and attributes that a question could be about, best first."""
    said = set(name_terms(text) + terms(asking))
    wanted = attributes_asked(asking)
    fits: dict[Key, float] = {}
    for subject, attribute in _keys(standpoint):
        own = name_terms(subject)
        named = bool(own) and own[-1] in said
        asked = attribute in wanted or set(name_terms(attribute)) <= said
        if (named or (asked and said <= {*terms(attribute), *terms(asking)})) and (
            asked or attribute not in _PLACING
        ):
            fits[subject, attribute] = (
                len(said.intersection(own)) / len(own) + asked + (attribute in _UNNAMED) / 2
            )
    return sorted(fits, key=lambda key: (-fits[key], key))


def recorded(key: Key, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return what the standpoint holds for one attribute of one subject."""
    if standpoint.speaker or not (standpoint.view.chain or standpoint.view.belief(*key)):
        return claimed(*key, standpoint, moment)
    # Where nobody narrates, what someone stated is the best guide to what they believe.
    view = standpoint.view.at_their_word()
    if moment:
        return at_moment([believed(one) for one in view.history(*key) if one.value], moment)
    belief = view.belief(*key)
    return believed(belief) if belief else Finding(None)


def detail(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Answer from the one fact that fits the question, or else quote the view."""
    said = set(name_terms(_SET_TO.sub("", text)))
    wanted = attributes_asked(asking)
    lacking = None
    is_of_purpose = asking == "what" and text.endswith((" about", " for"))
    for subject, attribute in () if is_of_purpose else keys_asked(asking, text, standpoint):
        left = said - {*name_terms(subject), *name_terms(attribute)}
        if lacking and (left or attribute != lacking):
            continue  # only a fuller name for the same thing will do: "client demo" for "demo"
        asked = attribute in wanted or set(name_terms(attribute)) <= said | set(terms(asking))
        if (asked and len(left) <= 2) or not (left or (wanted and attribute not in _UNNAMED)):
            found = recorded((subject, attribute), standpoint, moment)
            if found.text or found.reason:
                return found
            lacking = attribute if standpoint.view.chain else None
    return Finding(None) if lacking else quoted(asking, text, standpoint, moment)


def quoted(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Answer with the kind of value asked for from a sentence on the subject, or with all of it."""
    passages = standpoint.passages
    scores = standpoint.matcher().each(text, passages)
    best = max(_ON_TOPIC, *scores, 0.0) if not attributes_asked(asking) else _ON_TOPIC * 0.6
    person = opening(text, standpoint.root.people)
    counted = set(terms(asking.partition("how many")[2]))
    stages = []
    for passage, score in zip(passages, scores, strict=True):
        if score < best or passage.text.endswith("?") or not counted <= passage.terms:
            continue
        if asking == "who" and score < LITERAL and not _REFERS.search(passage.text):
            continue  # whoever locked the cabinet need not have locked the door
        if person and not could_be_about(person, passage, standpoint, text):
            continue
        if value := _value(asking, text, passage, standpoint):
            stages.append(standpoint.quote(value, [passage]))
    return at_moment(stages, moment)


def _value(asking: str, text: str, passage: Passage, standpoint: Standpoint) -> str | None:
    if attributes_asked(asking):
        return value_in(passage.text, asking)
    if asking == "who" and not re.fullmatch(r"(?:is|was) [A-Z][\w .]*", text):
        named = _named(current(passage.text), text)
        return named or (_lacks_subject(text) and doer(passage, standpoint)) or passage.text
    is_of_a_thing = asking.startswith(("what", "which"))
    return (is_of_a_thing and phrase_after(asking, text, passage.text)) or passage.text


def _named(sentence: str, question: str) -> str | None:
    """Return the one name in a sentence that the question did not give."""
    first, _, rest = sentence.partition(" ")
    names = re.findall(r"\b[A-Z]\w+(?: [A-Z]\w+)*", sentence if terms(first) else rest)
    new = [name for name in names if set(terms(name)) - set(terms(question))]
    is_doer = not re.match(r"(?:I|S?he)\b", sentence, re.I) or not _lacks_subject(question)
    return new[0] if len(new) == 1 and is_doer else None


def _lacks_subject(question: str) -> bool:
    """Tell "who is flying to Oslo" from "who did Ana tell"."""
    return question[:1].islower() and not question.startswith(("the ", "he ", "she ", "they "))


def _keys(standpoint: Standpoint) -> list[Key]:
    asker = standpoint.asker
    keys = [(fact.subject, fact.attribute) for event in asker.events() for fact in event.facts]
    keys += [(belief.subject, belief.attribute) for belief in asker.beliefs()]
    return list(
        {(fold(subject), fold(name)): (subject, fold(name)) for subject, name in keys}.values()
    )
