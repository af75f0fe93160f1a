"""Going back to the moment that a question names."""

from dataclasses import replace

from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.similarity import matcher_for
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import VERBS
from tomplugin.english.terms import content_words, terms
from tomplugin.reading.questions.queries import Moment

_NAMED = 0.6
"""The share of a phrase's words that an event must have to be the one meant."""


def rewound(standpoint: Standpoint, moment: Moment) -> Standpoint | None:
    """Return the standpoint just before or after an event, if the asker perceived one like it."""
    event = _event(moment.event or "", standpoint.root)
    if event is None:
        return None
    if moment.relation == "before":
        start = _start(event, standpoint.asker)
        return replace(standpoint, cut=lambda view: view.before(start))
    return replace(standpoint, cut=lambda view: view.until(event))


def _start(event: Percept, view: View) -> Percept:
    """Return the first of the events that one sentence gave."""
    while event.reported and (last := view.before(event).recent(1)) and last[0].text == event.text:
        event = last[0]
    return event


def _event(phrase: str, root: Standpoint) -> Percept | None:
    """Return the event that a phrase names: by its words, or by its doer and kind of verb."""
    lines = [Passage(event.text, at, event.speaker) for at, event in enumerate(root.events)]
    scores = matcher_for(root).each(phrase, lines)
    if max(scores, default=0.0) < _NAMED:
        kinds = _kinds(phrase)
        names = {term for person in root.people for term in terms(person)} & set(terms(phrase))
        scores = [
            score + _NAMED if names <= line.terms and kinds & _kinds(line.text) else 0.0
            for score, line in zip(scores, lines, strict=True)
        ]
    quoted = [phrase.casefold() in line.text.casefold() for line in lines]
    best = max(range(len(lines)), key=lambda at: (quoted[at], scores[at], at), default=None)
    return root.events[best] if best is not None and scores[best] >= _NAMED else None


def _kinds(text: str) -> set[str]:
    """Return the kinds of verb in a text, such as putting or leaving."""
    found = set(content_words(text))
    plain = text.lower().replace("went ", "go ").replace("came ", "come ")
    return {
        kind
        for kind, verbs in VERBS.items()
        if found & verbs or any(" " in verb and verb in plain for verb in verbs)
    }
