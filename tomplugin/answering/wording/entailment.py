"""Whether a sentence that resembles a statement really says it."""

import re
from dataclasses import replace

from tomplugin.answering.facts.subjects import named_in, opening_person
from tomplugin.answering.facts.values import clashes, figures, opposed, particulars
from tomplugin.answering.findings import NO, Finding
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.choices import is_summary
from tomplugin.answering.wording.hearing import heard
from tomplugin.answering.wording.phrases import current, is_asserted
from tomplugin.answering.wording.pronouns import could_be_about
from tomplugin.answering.wording.similarity import LITERAL, matcher_for
from tomplugin.english.lexicon import GIVEN_NAMES, PERSON_NOUNS
from tomplugin.english.negation import NEGATIONS, is_negative
from tomplugin.english.terms import terms
from tomplugin.english.tokenising import words
from tomplugin.reading.questions.queries import Statement

_COVERED, _EXACTLY_COVERED = 0.42, 0.72
"""The share of a statement's words that must be there, as they are or as synonyms."""
_CLAUSES = re.compile(r"[,;:]| (?:but|because|so|and|that|if) ")
_CONTRAST = re.compile(r"\b(?:instead|rather than|but|no longer)\b", re.I)
_NEAR_COPY = 2
"""The words in common at which a statement is taken to copy a sentence, and not to reword it."""
_PASSIVE = re.compile(r" (?:is|was|has been|had been|got|will be) \w+(?:ed|en|t|d)\b")
_CHANGES = frozenset(terms("move change reschedule postpone delay"))
_DOER = re.compile(
    r"(?<!and )\b(?:[Mm]y (?P<noun>\w+)|(?P<name>[A-Z]\w+))(?= (?!and |to |for |about ))"
)
_REFERS = re.compile(r"\b(?:it|them|there|one|this|that)\b", re.I)
_THING_IS = re.compile(
    r"(?:the|our) (?P<thing>\S+(?: \S+){0,2}?) (?:is|are|was|were|ha[sd]|have|got|\w+ed$)", re.I
)
_NAMES_A_THING = re.compile(r"\b(?:the|our|my) (?!whole)", re.I)
_YES_OR_NO = re.compile(r"(?:is|are|was|were|did|does|has|have) (?!.*\b(?:you|any\w+)\b).*\?", re.I)
_AGREES = re.compile(
    r"\W*(?:y(?:es|ep|eah?|up|a)|correct|right|sure|indeed|confirmed|done|mhm|of course"
    r"|(?:it|they|s?he|we|I) (?:is|are|was|were|did|does|has|have))\b|👍",
    re.I,
)


def entailed(statement: Statement, found: Finding, standpoint: Standpoint) -> Finding:
    """Return the yes that was found, no if its sentence says otherwise, or nothing if less."""
    text, said = statement.text, frozenset(terms(statement.text))
    cited = [at for at, event in enumerate(standpoint.events) if event in found.evidence]
    own = [one for one in standpoint.passages if one.position in cited]
    if not statement.granted and all(one.text.endswith("?") for one in own):
        own += [one for one in standpoint.passages if one.position - 1 in cited]  # the reply
    scores = matcher_for(standpoint).each(text, own)
    score, best = max(zip(scores, own, strict=True), key=lambda pair: (pair[0], pair[1].position))
    clause = max(_CLAUSES.split(best.text), key=lambda one: len(said.intersection(terms(one))))
    if _is_about_another(text, best, clause, standpoint):
        return Finding(None, source="sentences")
    if not (statement.granted or _is_covered(text, best, standpoint)):
        return Finding(None, source="sentences")
    stated = frozenset(terms(current(" ".join(one.text for one in own))))
    if statement.granted:  # it was said somewhere, so any line with its figures will do
        stated = stated.union(
            *(figures(text) & one.terms for one in standpoint.passages if len(said & one.terms) > 1)
        )
    if clashes(said, stated):
        return replace(found, text=NO, reason="It was put otherwise.")
    if not statement.granted and _is_look_alike(text, best, standpoint):
        return Finding(None, source="sentences")
    reverses = opposed(said, frozenset(terms(clause)))
    negates = is_negative(clause) != is_negative(text)
    # A denial in other words may well agree: "did not pass" is "failed".
    is_denied = not statement.granted and (_denies(text, clause) or _denies(clause, text))
    is_plain = reverses or (score >= LITERAL and not _CONTRAST.search(text)) or is_denied
    if "?" not in best.text and reverses != negates and is_plain:
        return replace(found, text=NO, reason="The opposite was stated.")
    return found


def _denies(denial: str, other: str) -> bool:
    """Tell whether the words that one text negates are in the other: "does not need to hire"."""
    spelled = words(denial)
    at = next((n for n, word in enumerate(spelled) if word in NEGATIONS), len(spelled))
    denied = terms(" ".join(spelled[at:]))[:2]
    return bool(denied) and set(denied) <= set(terms(other))


def _is_look_alike(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    """Tell whether a sentence has another person, name, number, day or last word."""
    people = standpoint.root.people
    subject = opening_person(statement, people)
    if subject and not could_be_about(subject, best, standpoint, statement):
        return True
    if subject and _has_other_doer(statement, subject, best):
        return True
    met = {term for one in standpoint.passages for term in one.terms}
    met.update(term for person in people for term in terms(person))
    if not particulars(statement) <= met:
        return True
    if _is_of_another_thing(statement, best, standpoint):
        return True
    return _is_only_asked(statement, best, standpoint) or _ends_otherwise(
        statement, best, standpoint
    )


def _is_of_another_thing(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    """Tell whether one message has a statement's subject, and another, of its own, the rest."""
    found = _THING_IS.match(statement)
    if not (found and best.speaker) or "?" in best.text:
        return False
    thing, rest = set(terms(found["thing"])), set(terms(statement[found.end("thing") :]))
    named = [one for one in standpoint.passages if thing & one.terms]
    if not named or not rest <= best.terms or any(one.position == best.position for one in named):
        return False
    follows = [one for one in named if 0 < best.position - one.position <= 2]
    if follows and (
        _REFERS.search(best.text) or "?" in follows[-1].text or not _NAMES_A_THING.search(best.text)
    ):
        return False
    return matcher_for(standpoint, by_meaning=True).covered(found["thing"], [best]) == 0


def _is_only_asked(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    """Tell whether a message asks if a statement is so, and no reply says that it is."""
    said = set(terms(statement))
    if standpoint.speaker or not (best.speaker and _YES_OR_NO.fullmatch(best.text)):
        return False
    replies = [one for one in standpoint.passages if 0 < one.position - best.position <= 2]
    return said <= set(terms(best.text)) and not any(
        (_AGREES.match(one.text) or said & set(terms(one.text))) and is_asserted(one.text)
        for one in replies
    )


def _has_other_doer(statement: str, subject: str, best: Passage) -> bool:
    """Tell whether the deed is another's: "Theo has flu" against his "my son has flu"."""
    rest = statement[len(subject) :]
    if not rest.startswith(" ") or _PASSIVE.match(rest):
        return False
    for found in _DOER.finditer(best.text):
        doer = found["name"] or found["noun"]
        is_someone = doer.lower() in (GIVEN_NAMES if found["name"] else PERSON_NOUNS)
        is_someone = is_someone or bool(found["name"] and found.start())
        is_other = is_someone and set(terms(doer)).isdisjoint(terms(statement))
        if is_other and _shares_verb(statement, subject, best.text[found.end() :]):
            return True
    return False


def _ends_otherwise(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    """Tell whether a statement copies a sentence up to its last word, which is its news."""
    people = standpoint.root.people
    *rest, last = [word for word in words(statement) if terms(word)] or [""]
    copied = set(terms(" ".join(rest))) - {term for person in people for term in terms(person)}
    if not copied or not copied <= best.terms or last.endswith("ly") or named_in(last, people):
        return False
    if any(
        set(terms(last)) <= one.terms and copied & one.terms for one in standpoint.root.passages
    ):
        return False  # it was put that way somewhere, so this sentence may be a retelling
    is_elsewhere = any(set(terms(last)) <= one.terms for one in standpoint.root.passages)
    if (len(copied) < _NEAR_COPY and not is_elsewhere) or _CHANGES.intersection(terms(last)):
        return False
    reach = 2 if _REFERS.search(best.text) else int(bool(best.speaker))
    near = [one for one in standpoint.passages if abs(one.position - best.position) <= reach]
    if matcher_for(standpoint).covered(last, near) > 0:
        return False
    return matcher_for(standpoint, by_meaning=True).covered(last, [best]) == 0


def _is_covered(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    """Tell whether enough of a statement's words are in a sentence and its neighbours."""
    least = _EXACTLY_COVERED if standpoint.exacting else _COVERED
    near = [one for one in standpoint.passages if abs(one.position - best.position) <= 1]
    if matcher_for(standpoint).covered(statement, near) >= least:
        return True
    return matcher_for(standpoint, by_meaning=True).covered(statement, near) >= least


def _is_about_another(statement: str, best: Passage, clause: str, standpoint: Standpoint) -> bool:
    """Tell whether a clause has another subject: "Maia left" against Ola's "I left"."""
    subject = _subject(statement, standpoint.root.people)
    if subject is None or _PASSIVE.match(statement, len(subject)):
        return False
    if re.search(r"\bI\b", clause) and best.terms.isdisjoint(terms(subject)):
        return _shares_verb(statement, subject, re.split(r"\bI\b(?:['’]\w+)?", clause)[-1])
    other = _subject(clause.strip(), standpoint.root.people)
    if other is None or other == subject or _PASSIVE.match(clause.strip(), len(other)):
        return False
    return _shares_verb(statement, subject, clause.strip()[len(other) :])


def _subject(text: str, people: list[str]) -> str | None:
    """Return the person who is the subject of a text, and not the owner of its subject."""
    person = opening_person(text, people)
    return person if person and text[len(person) :].startswith(" ") else None


def _shares_verb(statement: str, subject: str, rest: str) -> bool:
    return terms(statement[len(subject) :])[:1] == terms(rest)[:1]


def on_topic(topic: str, standpoint: Standpoint) -> Finding:
    """Return yes if a topic came up in a view: its words did, and not just something like it."""
    found = heard(topic, standpoint)
    cited = [
        one for one in standpoint.passages if standpoint.events[one.position] in found.evidence
    ]
    is_spoken = any(event.is_speech and not event.reported for event in found.evidence)
    if (
        is_spoken
        and not is_summary([topic])
        and not any(_is_covered(topic, one, standpoint) for one in cited)
    ):
        return Finding(None, source="sentences")
    return found
