"""Choosing between rival accounts by the sentences of a view. Their order never matters."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tomplugin.answering.findings import Finding
from tomplugin.answering.matching import Passage
from tomplugin.answering.options import claim, distinctive, is_summary
from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.statements import PRESUPPOSED, fits
from tomplugin.answering.terms import is_negative, terms
from tomplugin.answering.values import current

_MENTIONED = 0.34
_CLEAR = 0.03


def favoured(choices: Sequence[str], standpoint: Standpoint, *, first: bool = False) -> Finding:
    """Return the choice that the view bears out last, or with `first` the earliest."""
    if is_summary(choices):
        return _best_summary(choices, standpoint)
    votes = mentions(choices, standpoint)
    if not votes:
        votes = mentions(choices, standpoint, by_meaning=True)
    if not votes:
        return Finding(None, source="sentences")
    passage, choice = votes[0 if first else -1]
    return Finding(choice, standpoint.cite([passage]), source="sentences")


def mentions(
    choices: Sequence[str], standpoint: Standpoint, *, by_meaning: bool = False
) -> list[tuple[Passage, str]]:
    """Return each passage that bears out one choice above the others, in order."""
    passages = [replace(one, text=current(one.text), speaker=None) for one in standpoint.passages]
    matcher, own = standpoint.matcher(by_meaning=by_meaning), distinctive(choices)
    scores = {choice: matcher.each(claim(choice), passages, own[choice]) for choice in choices}
    votes = []
    for at, passage in enumerate(passages):
        ranked = sorted(((scores[choice][at], choice) for choice in choices), reverse=True)
        (score, choice), runner_up = ranked[0], ranked[1][0] if ranked[1:] else 0.0
        if score >= _MENTIONED and score - runner_up >= _CLEAR and "?" not in passage.text:
            if is_negative(choice) or not _denies(passage.text, own[choice]):
                votes.append((passage, choice))
    return votes


def _denies(sentence: str, wanted: frozenset[str]) -> bool:
    clauses = re.split(r"[,;:]| (?:but|and|so|because) ", sentence)
    naming = [clause for clause in clauses if wanted.intersection(terms(clause))]
    return bool(naming) and all(map(is_negative, naming))


def _best_summary(choices: Sequence[str], standpoint: Standpoint) -> Finding:
    """Prefer the account that the view bears out, and that owes least to what the view missed."""
    ranked = []
    for choice in choices:
        known, fit = fits(claim(choice), standpoint)
        ranked.append((fit.score - 4 * (known.score - fit.score), choice, fit))
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    merit, choice, fit = ranked[0]
    if fit.score < PRESUPPOSED / 2 or merit in [entry[0] for entry in ranked[1:]]:
        return Finding(None, source="sentences")
    return Finding(choice, standpoint.cite(fit.passages), source="sentences")
