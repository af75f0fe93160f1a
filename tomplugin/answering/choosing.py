"""Answering with one of the given choices."""

from collections.abc import Sequence
from dataclasses import replace

from tomplugin.answering import details, statements
from tomplugin.answering.absences import explained
from tomplugin.answering.engine import evaluate
from tomplugin.answering.findings import NO, YES, Finding
from tomplugin.answering.options import claim, denies_knowledge, is_bare, is_summary, naming, polarity
from tomplugin.answering.rivals import favoured
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.terms import terms
from tomplugin.reading.questions.queries import (
    Ask,
    Contents,
    Detail,
    Knows,
    Moment,
    Where,
    Who,
    subject_of,
)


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
        standpoint, ask = standpoint.of(ask.person), ask.about
    found = Finding(None) if is_summary(accounts) else _by_facts(ask, accounts, standpoint, moment)
    if found.text is None and accounts and not isinstance(ask, Who):
        if denials:
            found = _if_heard(ask, accounts, standpoint)
        else:
            first = bool(moment and moment.relation in ("first", "before"))
            found = favoured(accounts, standpoint, first=first)
    if found.text is not None:
        return found
    if not found.reason:
        found = explained(found, evaluate(ask, standpoint.root, moment), standpoint)
    return replace(found, text=_denial(denials, found, standpoint))


def _by_facts(
    ask: Ask, choices: Sequence[str], standpoint: Standpoint, moment: Moment | None
) -> Finding:
    if isinstance(ask, Where | Contents | Who):
        findings = [evaluate(ask, standpoint, moment)]
    else:
        asking = ask.asking if isinstance(ask, Detail) else ""
        keys = details.keys_asked(asking, subject_of(ask), standpoint)
        findings = [details.recorded(key, standpoint, moment) for key in keys]
    for found in findings:
        for value in (found.text, *found.also) if found.text else ():
            if choice := naming(value, choices):
                return replace(found, text=choice)
    return Finding(None)


def _if_heard(ask: Ask, accounts: Sequence[str], standpoint: Standpoint) -> Finding:
    """Choose among the accounts only if the matter reached the standpoint."""
    account = accounts[0] if len(accounts) == 1 else favoured(accounts, standpoint).text
    if account is None:
        return Finding(None, source="sentences")
    matter = subject_of(ask) if is_bare(account) else claim(account)
    found = statements.heard(matter, standpoint, statements.PRESUPPOSED / 2, subject_of(ask))
    if found.text:
        return replace(found, text=account)
    return explained(found, statements.heard(matter, standpoint.root, 0.0), standpoint)


def _denial(denials: Sequence[str], found: Finding, standpoint: Standpoint) -> str | None:
    """Of several ways to say that it is not known, name the person only if they missed it."""
    if len(denials) > 1:
        holder = set(terms(standpoint.holder or ""))
        named = [one for one in denials if holder & set(terms(" ".join(claim(one).split()[:3])))]
        denials = named if found.evidence else [one for one in denials if one not in named]
    return denials[0] if len(denials) == 1 else None
