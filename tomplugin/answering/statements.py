"""Whether a view holds a statement: by a recorded fact, or else by what its sentences say."""

import re
from dataclasses import replace

from tomplugin.answering.facts.attributes import SPARE_WORDS, keys_asked
from tomplugin.answering.facts.statements import by_fact
from tomplugin.answering.facts.subjects import meant, name_match, opening_person, things
from tomplugin.answering.facts.values import is_time
from tomplugin.answering.findings import YES, Finding, verdict
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.wording.changes import changes, contradicted, overruled
from tomplugin.answering.wording.entailment import entailed
from tomplugin.answering.wording.hearing import STATED, heard
from tomplugin.answering.wording.phrases import is_about
from tomplugin.answering.wording.places import where
from tomplugin.answering.wording.pronouns import could_be_about
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.percepts import Belief
from tomplugin.english.lexicon import NOUNS
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import name_terms
from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.queries import Statement, Where

_CHANGED = re.compile(
    r"(?P<thing>.+?)(?: (?:has|have|had|is|was|were|been|being|got))* (?:moved|moving|changed"
    r"|changing|rescheduled|postponed|delayed|slipped|pushed(?: back)?|brought forward|updated)",
    re.I,
)
_CHANGED_BY = re.compile(r".+? (?:moved|changed|rescheduled) (?P<thing>\S+(?: \S+){0,2})", re.I)
_PLACED = re.compile(
    rf"(?P<thing>.+?)(?: (?:is|are|was|were)|'s)(?: {w.ADVERB})?(?P<negated> not|n't| no longer)?"
    rf"(?: {w.ADVERB})?(?: {w.LIE})? {w.INSIDE} (?P<place>.+?)(?: {w.ADVERB})?",
    re.I,
)


def stated(statement: Statement, standpoint: Standpoint, least: float = STATED) -> Finding:
    """Return yes if the standpoint holds the statement, no if it holds otherwise, or nothing."""
    text = statement.text
    is_single = len(sentences(text)) == 1
    found = (_by_location(text, standpoint) or by_fact(text, standpoint)) if is_single else None
    if found and statement.granted and standpoint.root.has_quotes and found.text != YES:
        found = None  # it was said, so the question is only whether they heard it
    found = found or _by_change(text, standpoint)
    if found is None and is_single and _is_of_a_role(text, standpoint):
        return Finding(None)
    if found is None:
        found = heard(text, standpoint, least)
        if found.text and is_single:
            found = entailed(statement, found, standpoint)
        found = (
            found if found.text or statement.granted else contradicted(text, standpoint) or found
        )
    if found.text and not statement.granted:
        found = overruled(text, found, standpoint)
    return found if found.text == YES else standpoint.heeded(found)


def _by_location(statement: str, standpoint: Standpoint) -> Finding | None:
    """Return yes or no for "the key is in the box", if it is known where the key is."""
    placed = _PLACED.fullmatch(statement.rstrip("."))
    if not placed or len(meant(placed["thing"], LOCATION, standpoint)) != 1:
        return None
    if is_time(placed["place"]):
        return None
    found = where(Where(placed["thing"]), standpoint, None)
    if found.text is None:
        known = where(Where(placed["thing"]), standpoint.root, None)
        return found if found.evidence or known.text else None
    if found.text == HERE:
        return None  # being in the conversation says nothing against being "in charge"
    there = any(name_match(placed["place"], name) for name in (found.text, *found.also))
    is_plain = len(name_terms(placed["place"])) <= SPARE_WORDS
    if not (
        there or is_plain or any(name_match(placed["place"], one) for one in things(standpoint))
    ):
        return None
    return replace(found, text=verdict(there != bool(placed["negated"])), also=())


def _by_change(statement: str, standpoint: Standpoint) -> Finding | None:
    """Return yes for "the van was moved", if the view held two values or was told so."""
    changer = opening_person(statement, standpoint.root.people)
    changed = _CHANGED.fullmatch(statement.rstrip("."))
    by_someone = not changed and changer and _CHANGED_BY.fullmatch(statement.rstrip("."))
    if by_someone and not re.search(w.INSIDE + r"|\bto\b", by_someone["thing"]):
        changed = by_someone
    if not changed or not (standpoint.view.chain or standpoint.has_quotes):
        return None
    keys = keys_asked("", changed["thing"], standpoint)
    keys += [(thing, LOCATION) for thing in meant(changed["thing"], LOCATION, standpoint)]
    for key in keys:
        history = [one for one in standpoint.view.at_their_word().history(*key) if one.value]
        if len(history) > 1 and not (by_someone and _by_another(statement, history, standpoint)):
            return Finding(YES, (history[-2].evidence, history[-1].evidence))
    if by_someone or not standpoint.root.has_quotes:
        return None
    if told := changes(changed["thing"], standpoint):
        return standpoint.quote(YES, told[-1:])
    is_named = any(is_about(changed["thing"], one) for one in standpoint.root.passages)
    return Finding(None, source="sentences") if is_named else None


def _by_another(statement: str, history: list[Belief], standpoint: Standpoint) -> bool:
    """Tell whether the last change was not seen to be made by the person who is said to have."""
    person, last = opening_person(statement, standpoint.root.people), history[-1].evidence
    own = [one for one in standpoint.passages if standpoint.events[one.position] == last]
    return not any(could_be_about(person or "", one, standpoint, statement) for one in own)


def _is_of_a_role(statement: str, standpoint: Standpoint) -> bool:
    """Tell whether a statement only gives someone a role, where the host has dealt roles.

    The public lists of the players and the cards have all of its words, and show nothing.
    """
    facts = (fact for one in standpoint.root.events if not one.is_speech for fact in one.facts)
    dealt = {fact.value for fact in facts if fact.attribute == "role" and fact.value}
    if not (dealt and (person := opening_person(statement, standpoint.root.people))):
        return False
    said = set(name_terms(statement)).difference(name_terms(person))
    return any(said == set(name_terms(role)) for role in dealt | NOUNS["game role"])
