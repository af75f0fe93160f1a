"""A second look at a sentence that resembles a statement: does it really say that?"""

import re
from dataclasses import replace

from tomplugin.answering.findings import NO, Finding
from tomplugin.answering.matching import LITERAL, Passage
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.terms import is_negative, terms
from tomplugin.answering.values import clashes, current, opposed
from tomplugin.reading.questions.queries import Statement

_COVERED, _EXACTLY_COVERED = 0.42, 0.72
"""The share of a statement's words that must be there, as they are or as synonyms."""
_CLAUSES = re.compile(r"[,;:]| (?:but|because|so|and|that|if) ")


def scrutinised(statement: Statement, found: Finding, standpoint: Standpoint) -> Finding:
    """Keep a yes, turn it to no if the sentence says otherwise, or drop it if it says less."""
    text, said = statement.text, frozenset(terms(statement.text))
    cited = [at for at, event in enumerate(standpoint.events) if event in found.evidence]
    own = [one for one in standpoint.passages if one.position in cited]
    scores = standpoint.matcher().each(text, own)
    score, best = max(zip(scores, own, strict=True), key=lambda pair: (pair[0], pair[1].position))
    clause = max(_CLAUSES.split(best.text), key=lambda one: len(said.intersection(terms(one))))
    if _is_about_another(text, best, clause, standpoint):
        return Finding(None, source="sentences")
    if not (statement.granted or _is_covered(text, best, standpoint)):
        return Finding(None, source="sentences")
    if clashes(said, frozenset(terms(current(" ".join(one.text for one in own))))):
        return replace(found, text=NO, reason="It was put otherwise.")
    reverses = opposed(said, frozenset(terms(clause)))
    negates = is_negative(clause) != is_negative(text)
    # A denial in other words may well agree: "did not pass" is "failed".
    if "?" not in best.text and reverses != negates and (reverses or score >= LITERAL):
        return replace(found, text=NO, reason="The opposite was stated.")
    return found


def _is_covered(statement: str, best: Passage, standpoint: Standpoint) -> bool:
    least = _EXACTLY_COVERED if standpoint.exacting else _COVERED
    near = [one for one in standpoint.passages if abs(one.position - best.position) <= 1]
    if standpoint.matcher().covered(statement, near) >= least:
        return True
    return standpoint.matcher(by_meaning=True).covered(statement, near) >= least


def _is_about_another(statement: str, best: Passage, clause: str, standpoint: Standpoint) -> bool:
    """Tell "Maia is leaving" from Ola's "I am leaving", and from "Ola is leaving"."""
    subject = _opening(statement, standpoint.root.people)
    if subject is None or not best.terms.isdisjoint(terms(subject)):
        return False
    if re.search(r"\bI\b", clause):
        return _shares_verb(statement, subject, re.split(r"\bI\b(?:['’]\w+)?", clause)[-1])
    other = _opening(clause.strip(), standpoint.root.people)
    return other is not None and _shares_verb(statement, subject, clause.strip()[len(other) :])


def _opening(text: str, people: list[str]) -> str | None:
    return next((one for one in people if text.casefold().startswith(f"{one.casefold()} ")), None)


def _shares_verb(statement: str, subject: str, rest: str) -> bool:
    return terms(statement[len(subject) :])[:1] == terms(rest)[:1]
