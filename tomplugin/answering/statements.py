"""Whether a view holds a statement: by a recorded fact, or else by what its sentences say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tomplugin.answering.details import keys_asked, recorded
from tomplugin.answering.doers import could_be_about, named_in, opening
from tomplugin.answering.findings import YES, Finding, verdict
from tomplugin.answering.matching import LITERAL, Fit, Matcher, Passage
from tomplugin.answering.options import is_summary
from tomplugin.answering.places import where
from tomplugin.answering.scrutiny import scrutinised
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.subjects import likeness, meant, things
from tomplugin.answering.terms import is_negative, name_terms, sentences, terms
from tomplugin.answering.values import clashes, is_time, opposed
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Belief
from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.queries import Statement, Where

STATED = 0.45
"""The least score by meaning at which sentences are taken to state something."""
PRESUPPOSED = 0.3
"""The same, where the question takes for granted that it was stated somewhere."""
SHARED = 0.8
"""How much of the asker's score a view must reach to have got the same news."""
RETOLD = 0.72
"""A score that is enough even where the asker heard it put more exactly."""

_LABEL = re.compile(r"(?:^|(?<=[.?!] ))(?:question|answer|q|a): ", re.I)
_PARTICULAR = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d[\d.,:]*")
_CHANGED = re.compile(
    r"(?P<thing>.+?)(?: (?:has|have|had|was|were|been|got))* (?:moved|changed|rescheduled)", re.I
)
_CHANGED_BY = re.compile(r".+? (?:moved|changed|rescheduled) (?P<thing>\S+(?: \S+){0,2})", re.I)
_PLACED = re.compile(
    rf"(?P<thing>.+?)(?: (?:is|are|was|were)|'s)(?: {w.ADVERB})?(?P<negated> not|n't| no longer)?"
    rf"(?: {w.ADVERB})?(?: {w.LIE})? {w.INSIDE} (?P<place>.+?)(?: {w.ADVERB})?",
    re.I,
)


def support(statement: str, texts: Sequence[str]) -> float:
    """Score from 0 to 1 how far `texts` say what `statement` says, in its words or in others.

    Above about 0.55 they are on the same matter. Negation is not weighed, as a denial can give a
    secret away too. Unless the words already match, this uses the embedding model.
    """
    passages = [Passage(one, n) for n, text in enumerate(texts) for one in sentences(text)]
    literal = Matcher(passages).fit(statement, passages).score
    if literal >= LITERAL or not passages:
        return literal
    return Matcher(passages, by_meaning=True).fit(statement, passages).score


def stated(statement: Statement, standpoint: Standpoint, least: float = STATED) -> Finding:
    """Return yes if the standpoint holds the statement, no if it holds otherwise, or nothing."""
    text = statement.text
    for by_facts in (_by_location, _by_fact, _by_change):
        if found := by_facts(text, standpoint):
            return found
    found = heard(text, standpoint, least)
    if found.text is None or found.source == "beliefs" or len(sentences(text)) > 1:
        return found
    return scrutinised(statement, found, standpoint)


def heard(
    matter: str, standpoint: Standpoint, least: float = PRESUPPOSED, given: str = ""
) -> Finding:
    """Return yes if what the asker has on a matter reached the standpoint too, or else nothing."""
    matter = _LABEL.sub("", matter)
    known, fit = fits(matter, standpoint, given)
    is_borne_out = fit.score >= max(least, _enough(known))
    if is_borne_out and not (
        _lacks_particulars(matter, standpoint) or _lacks_reply(matter, standpoint)
    ):
        return standpoint.quote(YES, fit.passages)
    learnt = known.score >= least and not is_summary([matter]) and _learnt(known, standpoint)
    return learnt or Finding(None, source="sentences")


def fits(statement: str, standpoint: Standpoint, given: str = "") -> tuple[Fit, Fit]:
    """Return how well the asker's sentences, and the standpoint's, bear a statement out."""
    root, matcher = standpoint.root, standpoint.matcher(given=given)
    known = matcher.fit(statement, root.passages)
    fit = matcher.fit(statement, standpoint.passages) if standpoint is not root else known
    # A view that shares only some of the words may still have been told in other words.
    retold = known.score >= LITERAL and 0.25 < fit.score < LITERAL and _has_quotes(standpoint)
    if root.passages and (known.score < LITERAL or retold):
        matcher = standpoint.matcher(by_meaning=True, given=given)
        return matcher.fit(statement, root.passages), matcher.fit(statement, standpoint.passages)
    if fit.score < LITERAL:
        fit = Fit(0.0, ())
    return known, fit


def _enough(known: Fit) -> float:
    return min(RETOLD, SHARED * known.score)


def _lacks_reply(matter: str, standpoint: Standpoint) -> bool:
    """In a question with its answer, the answer is the news: hearing the topic is not enough."""
    asked, _, reply = matter.rpartition("? ")
    if not (asked and terms(reply)):
        return False
    known, fit = fits(reply, standpoint, asked)
    return fit.score < _enough(known)


def _lacks_particulars(matter: str, standpoint: Standpoint) -> bool:
    """Tell whether most of the names and numbers in a matter came up only outside the view."""
    people = {term for person in standpoint.view.people() for term in terms(person)}
    named = {term for word in _PARTICULAR.findall(matter) for term in terms(word)} - people
    named |= set(terms(matter)) & {t for one in standpoint.root.people for t in terms(one)} - people
    known, met = (
        named & {term for passage in one.passages for term in passage.terms}
        for one in (standpoint.root, standpoint)
    )
    return len(met) < len(known) / 2


def _has_quotes(standpoint: Standpoint) -> bool:
    return any(event.is_speech and not event.reported for event in standpoint.events)


def _learnt(known: Fit, standpoint: Standpoint) -> Finding | None:
    """Return yes if the standpoint missed an event, but has since come to believe its facts."""
    facts = [fact for event in standpoint.root.cite(known.passages) for fact in event.facts]
    facts = [fact for fact in facts if fact.value and fact.subject not in standpoint.people][:1]
    for fact in facts if not standpoint.speaker else ():
        belief = standpoint.view.belief(fact.subject, fact.attribute)
        if belief and belief.basis == "told" and same(belief.value, fact.value):
            return Finding(YES, (belief.evidence,), "They were told the outcome.")
    return None


def _by_location(statement: str, standpoint: Standpoint) -> Finding | None:
    placed = _PLACED.fullmatch(statement.rstrip("."))
    if not placed or len(meant(placed["thing"], LOCATION, standpoint)) != 1:
        return None
    if is_time(placed["place"]):
        return None
    found = where(Where(placed["thing"]), standpoint, None)
    if found.text is None:
        known = where(Where(placed["thing"]), standpoint.root, None)
        return found if found.evidence or known.text else None
    there = any(likeness(placed["place"], name) for name in (found.text, *found.also))
    is_plain = len(name_terms(placed["place"])) <= 2
    if not (there or is_plain or any(likeness(placed["place"], one) for one in things(standpoint))):
        return None
    return replace(found, text=verdict(there != bool(placed["negated"])), also=())


def _by_fact(statement: str, standpoint: Standpoint) -> Finding | None:
    said = frozenset(name_terms(statement))
    for key in keys_asked("", statement, standpoint):
        rest = said - {*name_terms(key[0]), *name_terms(key[1])}
        found = recorded(key, standpoint, None)
        if found.text is None or not rest:
            continue
        value = frozenset(name_terms(found.text))
        negated = is_negative(statement) != is_negative(found.text)
        owners = named_in(" ".join(rest - value), standpoint.root.people)
        if any(not named_in(event.line, owners) for event in found.evidence if owners):
            continue  # "Mo's car" is not the car that Raj calls his
        if rest <= value or (value <= rest and len(rest - value) <= 1):
            return replace(found, text=verdict(not negated))
        rival = key[1] != "state" and rest in _values(key, standpoint)
        if (rival or clashes(rest, value) or opposed(rest, value)) and len(rest - value) <= 2:
            return replace(found, text=verdict(negated), reason=f"It is held to be {found.text}.")
    return None


def _by_change(statement: str, standpoint: Standpoint) -> Finding | None:
    """Whoever held the old value and now holds the new one knows that "the van was moved"."""
    changer = opening(statement, standpoint.root.people)
    changed = _CHANGED.fullmatch(statement.rstrip("."))
    by_someone = not changed and changer and _CHANGED_BY.fullmatch(statement.rstrip("."))
    if by_someone and not re.search(w.INSIDE + r"|\bto\b", by_someone["thing"]):
        changed = by_someone
    if not (changed and standpoint.view.chain):
        return None
    keys = keys_asked("", changed["thing"], standpoint)
    keys += [(thing, LOCATION) for thing in meant(changed["thing"], LOCATION, standpoint)]
    for key in keys:
        history = [one for one in standpoint.view.history(*key) if one.value]
        if len(history) > 1 and not (by_someone and _by_another(statement, history, standpoint)):
            return Finding(YES, (history[-2].evidence, history[-1].evidence))
    return None


def _by_another(statement: str, history: list[Belief], standpoint: Standpoint) -> bool:
    """Tell whether the last change was not seen to be made by the person who is said to have."""
    person, last = opening(statement, standpoint.root.people), history[-1].evidence
    own = [one for one in standpoint.passages if standpoint.events[one.position] == last]
    return not any(could_be_about(person or "", one, standpoint, statement) for one in own)


def _values(key: tuple[str, str], standpoint: Standpoint) -> list[frozenset[str]]:
    facts = (fact for event in standpoint.root.events for fact in event.facts)
    own = (fact for fact in facts if same(fact.subject, key[0]) and same(fact.attribute, key[1]))
    return [frozenset(name_terms(fact.value)) for fact in own if fact.value]
