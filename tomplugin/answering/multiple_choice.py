"""Answering with one of the given choices."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tomplugin.answering.engine import evaluate
from tomplugin.answering.facts.absences import explained
from tomplugin.answering.facts.attributes import keys_asked, recorded
from tomplugin.answering.findings import NO, YES, Finding
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.wording.choices import (
    claim,
    denies_knowledge,
    distinctive,
    is_bare,
    is_summary,
    naming,
    polarity,
)
from tomplugin.answering.wording.hearing import HINTED, POSSIBLE, heard
from tomplugin.answering.wording.mentions import (
    Mention,
    best_summary,
    first_mentions,
    hinted,
    is_unreal,
    mentions,
)
from tomplugin.answering.wording.similarity import LITERAL, matcher_for
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import LOCATION
from tomplugin.english.terms import terms
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    Moment,
    Statement,
    Topic,
    Where,
    Who,
    subject_of,
)

_HINT_OF_A_STATE, _HINT_OF_A_NAME = 0.2, 0.5
"""A state is often only implied ("the branch snapped"), while a place or value is named."""
_BEING_THERE = re.compile(
    r"\b(?:[A-Z]\w+(?<!It)(?<!They)|s?he)(?: \w+ly| then| was)? (?:came|comes|went|goes|walk\w+"
    r"|enter\w+|spent|spends|sat|sits|sitting|stood|stands|lying|wait\w+|work\w+)\b|^From "
)
_LOOKING_BACK = re.compile(
    r"\b(?:ago|yesterday|earlier|that morning)\b.*\bhad\b|\bhad (?:been (?:in|on|under)|started)\b",
    re.I,
)
_REFERS = re.compile(r"\b(?:it|them)\b", re.I)


def by_polarity(found: Finding, choices: Sequence[str]) -> Finding:
    """Return the choice that says yes or no, as the finding does."""
    fitting = [choice for choice in choices if polarity(choice) == (found.text == YES)]
    if found.text in (YES, NO) and len(fitting) == 1:
        return replace(found, text=fitting[0])
    unsure = [choice for choice in choices if polarity(choice) is None]
    return replace(found, text=unsure[0] if found.text is None and len(unsure) == 1 else None)


def chosen(
    ask: Ask, choices: Sequence[str], standpoint: Standpoint, moment: Moment | None
) -> Finding:
    """Return the choice that the standpoint holds, or the one that says it cannot know."""
    denials = [choice for choice in choices if denies_knowledge(choice)]
    accounts = [choice for choice in choices if choice not in denials]
    if isinstance(ask, Knows):
        if denials and isinstance(ask.about, Where | Contents):
            knows = evaluate(ask, standpoint, moment)
            if knows.text == NO:  # an outdated belief is not knowledge
                return replace(knows, text=_denial(denials, knows, standpoint.of(ask.person)))
        standpoint, ask = standpoint.of(ask.person), ask.about
    if not accounts:
        found = _if_heard(subject_of(ask), None, ask, standpoint)
    elif isinstance(ask, Who):
        found = _by_facts(ask, accounts, standpoint, moment)
    elif isinstance(ask, Detail) and not standpoint.view.chain:
        found = _stated_literally(ask, accounts, standpoint, moment)
    elif denials and len(accounts) == 1:
        found = _one_account(ask, accounts[0], standpoint, moment)
    elif is_summary(accounts):
        found = best_summary(accounts, standpoint)
        if denials and found.text:
            found = _if_heard(claim(found.text), found.text, ask, standpoint)
    else:
        found = _latest(ask, accounts, standpoint, moment)
    if found.text is not None:
        return found
    if not found.reason and isinstance(ask, Where | Contents):
        own = evaluate(ask, standpoint, moment)
        reason = f"It is held to be {own.text!r}, which is none of the choices."
        found = replace(own, text=None, reason=reason) if own.text else found
    if not found.reason and accounts and not isinstance(ask, Who):
        found = explained(
            found, _known_to_asker(ask, accounts, standpoint.root, moment), standpoint
        )
    return replace(found, text=_denial(denials, found, standpoint))


def _stated_literally(
    ask: Detail, choices: Sequence[str], standpoint: Standpoint, moment: Moment | None
) -> Finding:
    """Return the choice that a fact or the very words give. A likeness is not enough here."""
    matcher, own = matcher_for(standpoint), distinctive(choices)
    stated = [
        choice
        for choice in choices
        if max(matcher.each(choice, standpoint.passages, own[choice]), default=0.0) >= LITERAL
    ]
    found = _by_facts(ask, choices, standpoint, moment)
    if stated:
        found = _latest(ask, choices, standpoint, moment)
    return found if found.source == "beliefs" or found.text in stated else Finding(None)


def _one_account(ask: Ask, account: str, standpoint: Standpoint, moment: Moment | None) -> Finding:
    """Return the only choice that is not "does not know", if the standpoint has it."""
    if is_bare(account):
        if isinstance(ask, Where | Contents):
            found = evaluate(ask, standpoint, moment)
            return replace(found, text=account) if found.text else found
        return _if_heard(subject_of(ask), account, ask, standpoint)
    if isinstance(ask, Where | Contents) and not is_summary([account]):
        found = _by_facts(ask, [account], standpoint, moment)
        if found.text:
            return found
    return _if_heard(claim(account), account, ask, standpoint)


def _if_heard(matter: str, account: str | None, ask: Ask, standpoint: Standpoint) -> Finding:
    """Return the account only if the matter reached the standpoint."""
    found = heard(matter, standpoint, HINTED, subject_of(ask), POSSIBLE)
    if found.text:
        return replace(found, text=account) if account else Finding(None, source="sentences")
    return explained(found, heard(matter, standpoint.root, 0.0), standpoint)


def _latest(
    ask: Ask, choices: Sequence[str], standpoint: Standpoint, moment: Moment | None
) -> Finding:
    """Return the recorded choice, unless a later sentence that gave no fact names another."""
    fact = _by_facts(ask, choices, standpoint, moment)
    if fact.text and (moment or standpoint.speaker or (isinstance(ask, Contents) and ask.supposed)):
        return fact
    if isinstance(ask, Where) and ask.level == "person" and not fact.text:
        lying = evaluate(replace(ask, level=None), standpoint, moment)
        if lying.text and lying.source == "beliefs" and not standpoint.is_person(lying.text):
            return Finding(None, lying.evidence, f"Its place is {lying.text!r}, and not a person.")
    named = mentions(choices, standpoint)
    relevant = _relevant(ask, named, standpoint)
    news = first_mentions(relevant or ([] if fact.text else named), standpoint)
    if isinstance(ask, Detail) and ask.past and len(news) == 1:
        pass  # the question picks out one sentence, whatever has changed since
    elif fact.evidence:
        since = max(event.event for event in fact.evidence)
        read = {event.text for event in fact.evidence if event.reported}
        news = [one for one in news if one.passage.text not in read]
        news = [one for one in news if _overrules(one, since, choices, standpoint)]
        if not news:
            return fact
    elif isinstance(ask, Statement | Topic) or not news:
        least = _HINT_OF_A_STATE if isinstance(ask, Statement | Topic) else _HINT_OF_A_NAME
        news = sorted([*news, *hinted(choices, standpoint, least)], key=lambda one: one[:2])
    if not news:
        return Finding(None, source="sentences")
    if moment:
        news = news[:1] if moment.relation == "first" else news[:-1] or news
    return Finding(news[-1].choice, standpoint.cite([news[-1].passage]), source="sentences")


def _relevant(ask: Ask, found: list[Mention], standpoint: Standpoint) -> list[Mention]:
    """Return the mentions in sentences on the subject of the question."""
    subject = set(terms(subject_of(ask)))
    if isinstance(ask, Detail) and ask.past:
        shared = [len(subject & one.passage.terms) for one in found]
        return [one for one, count in zip(found, shared, strict=True) if count == max(shared)]
    if not isinstance(ask, Where | Contents):
        return found

    per_sentence = Counter(one.sentence for one in found)

    def is_on_subject(one: Mention) -> bool:
        if one.passage.speaker or subject & one.passage.terms or _REFERS.search(one.passage.text):
            return True
        if per_sentence[one.sentence] > 1:
            return True  # one choice may hold the thing, and be moved to the other
        facts = standpoint.events[one.passage.position].facts
        near = standpoint.passages[max(0, one.sentence - 1) : one.sentence + 2]
        moves_someone = any(fact.subject in standpoint.people for fact in facts)
        return not moves_someone and any(subject & passage.terms for passage in near)

    return list(filter(is_on_subject, found))


def _overrules(one: Mention, since: Event, choices: Sequence[str], standpoint: Standpoint) -> bool:
    """Tell whether a mention comes after the recorded fact, and was not itself read."""
    event = standpoint.events[one.passage.position]
    named = (name for fact in event.facts for name in (fact.subject, fact.value) if name)
    understood = any(naming(name, choices) == one.choice for name in named)
    # The "toy" of a toy car that is on record does not name the toy chest.
    spent = {term for fact in event.facts for term in terms(fact.subject)}
    is_named = not (set(terms(one.choice)) & one.passage.terms) <= spent
    return event.event > since and is_named and not (understood or is_unreal(one) or _is_aside(one))


def _is_aside(one: Mention) -> bool:
    """Tell whether a narrator names a choice only in looking back, or as where somebody is."""
    if one.passage.speaker:
        return False
    if _LOOKING_BACK.search(one.passage.text):
        return True
    place = re.escape(one.choice.split()[-1])
    clauses = [part for part in re.split(r"[,;]| and ", one.passage.text) if re.search(place, part)]
    return bool(clauses) and all(map(_BEING_THERE.search, clauses))


def _known_to_asker(
    ask: Ask, choices: Sequence[str], root: Standpoint, moment: Moment | None
) -> Finding:
    """Return the choice that the asker holds, to explain why someone else does not."""
    if (fact := _by_facts(ask, choices, root, moment)).text:
        return fact
    found = mentions(choices, root)[-1:]
    return Finding(found[0].choice, root.cite([found[0].passage])) if found else Finding(None)


def _by_facts(
    ask: Ask, choices: Sequence[str], standpoint: Standpoint, moment: Moment | None
) -> Finding:
    """Return the choice that names the answer which the question has without choices."""
    if isinstance(ask, Where | Contents | Who):
        findings = [evaluate(ask, standpoint, moment)]
    else:
        asking = ask.asking if isinstance(ask, Detail) else ""
        keys = keys_asked(asking, subject_of(ask), standpoint)
        held = ((key[1], recorded(key, standpoint, moment)) for key in keys)
        findings = [one for attribute, one in held if attribute != "state" or _is_inferred(one)]
    for found in findings:
        values = [found.text, *found.also] if found.text else []
        if isinstance(ask, Where) and values and _was_moved(values[0], standpoint):
            values.insert(1, values.pop(0))  # it went along with its container, and that is news
        for value in values:
            if choice := naming(value, choices):
                return replace(found, text=choice)
        if found.text is None and found.gone:
            return found
    return Finding(None)


def _is_inferred(state: Finding) -> bool:
    """Tell whether a reader inferred a state, which its sentence does not spell out."""
    spelled = {term for event in state.evidence for term in terms(event.text)}
    return not set(terms(state.text or "")) <= spelled


def _was_moved(container: str, standpoint: Standpoint) -> bool:
    history = standpoint.view.history(container, LOCATION)
    return sum(belief.value is not None for belief in history) > 1


def _denial(denials: Sequence[str], found: Finding, standpoint: Standpoint) -> str | None:
    """Return the choice that says "not known". It names the person only if they missed it."""
    if len(denials) > 1:
        holder = set(terms(standpoint.holder or ""))
        named = [one for one in denials if holder & set(terms(" ".join(claim(one).split()[:3])))]
        denials = named if found.evidence else [one for one in denials if one not in named]
    return denials[0] if len(denials) == 1 else None
