"""Open questions about any attribute: from a recorded fact, or else from the sentences."""

import re

from tomplugin.answering.findings import Finding, believed
from tomplugin.answering.places import at_moment, claimed
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.terms import name_terms, terms
from tomplugin.answering.values import attributes_asked, value_in
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.reading.questions.queries import Moment

Key = tuple[str, str]

_ON_TOPIC = 0.5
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
    said = set(name_terms(text))
    wanted = attributes_asked(asking)
    for subject, attribute in keys_asked(asking, text, standpoint):
        left = said - {*name_terms(subject), *name_terms(attribute)}
        asked = attribute in wanted or set(name_terms(attribute)) <= said | set(terms(asking))
        if (asked and len(left) <= 2) or not (left or (wanted and attribute not in _UNNAMED)):
            found = recorded((subject, attribute), standpoint, moment)
            if found.text or found.reason or standpoint.view.chain:
                return found
    return quoted(asking, text, standpoint, moment)


def quoted(asking: str, text: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Answer with the kind of value asked for from a sentence on the subject, or with all of it."""
    passages = standpoint.passages
    scores = standpoint.matcher().each(text, passages)
    best = max(_ON_TOPIC, *scores, 0.0) if not attributes_asked(asking) else _ON_TOPIC * 0.6
    stages = []
    for passage, score in zip(passages, scores, strict=True):
        if score < best or passage.text.endswith("?"):
            continue
        value: str | None
        if asking == "who":
            value = _named(passage.text, text) or passage.text
        else:
            value = value_in(passage.text, asking) if attributes_asked(asking) else passage.text
        if value:
            stages.append(standpoint.quote(value, [passage]))
    return at_moment(stages, moment)


def _named(sentence: str, question: str) -> str | None:
    """Return the one name in a sentence that the question did not give."""
    names = re.findall(r"\b[A-Z]\w+(?: [A-Z]\w+)*", sentence)
    new = [name for name in names if set(terms(name)) - set(terms(question))]
    return new[0] if len(new) == 1 else None


def _keys(standpoint: Standpoint) -> list[Key]:
    asker = standpoint.asker
    keys = [(fact.subject, fact.attribute) for event in asker.events() for fact in event.facts]
    keys += [(belief.subject, belief.attribute) for belief in asker.beliefs()]
    return list(
        {(fold(subject), fold(name)): (subject, fold(name)) for subject, name in keys}.values()
    )
