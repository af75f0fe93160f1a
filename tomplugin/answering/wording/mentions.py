"""Choosing between rival accounts by the sentences of a view. Their order never matters.

A later sentence often names the old state again ("the storm buried the healthy coral"), so what
counts is when each account came up first: the one that came up last is the one that stands.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tomplugin.answering.findings import Finding
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.choices import claim, distinctive
from tomplugin.answering.wording.hearing import HINTED, fits
from tomplugin.answering.wording.phrases import current
from tomplugin.answering.wording.similarity import matcher_for
from tomplugin.english.negation import is_negative
from tomplugin.english.terms import terms

_NAMED = 0.3
"""The share of a choice's own words that a sentence must have to mention it."""
_NEAR_BEST = 0.6
"""How much of the best sentence's score any other mention must reach."""
_RIVALRY = 0.5
"""How much a sentence's likeness to another choice counts against it."""
_MISSED_PENALTY = 4
"""Support that only missed lines give a summary counts this many times against it."""
_WISH = re.compile(
    r"\b(?:(?:want|wish|hope|aim|plan|intend|desire|need|wonder|ask)(?:s|ed|d|ned)?|goal is|if"
    r"|(?:think|thinks|thought) (?:about|of)|consider(?:s|ed)?|tempted|almost|nearly)\b",
    re.I,
)
_AGAIN = re.compile(r"\b(?:back (?:in|into|on|onto|to)|again|after all)\b", re.I)


class Mention(NamedTuple):
    """A sentence that brings up a choice. Mentions sort in the order of the story."""

    sentence: int
    word: int
    passage: Passage
    choice: str


def mentions(choices: Sequence[str], standpoint: Standpoint) -> list[Mention]:
    """Return every place where the view names a choice in its own words, in order."""
    passages = _current(standpoint)
    matcher, found = matcher_for(standpoint), []
    names = {term for person in standpoint.people for term in terms(person)}
    for choice, words in distinctive(choices).items():
        own = words - names or words  # to name Nora is not to name Nora's closet
        scores = matcher.each(choice, passages, own)
        least = max(_NAMED, max(scores, default=0.0) * _NEAR_BEST)
        for at, passage in enumerate(passages):
            if scores[at] >= least and (is_negative(choice) or not _denies(passage.text, own)):
                places = [n for n, term in enumerate(terms(passage.text)) if term in own]
                found.append(Mention(at, max(places, default=0), passage, choice))
    # Two choices that rest on the very same word are not told apart by it.
    spots = Counter(one[:2] for one in found)
    return sorted((one for one in found if spots[one[:2]] == 1), key=lambda one: one[:2])


def first_mentions(found: list[Mention], standpoint: Standpoint) -> list[Mention]:
    """Return the mentions that are news: not a wish, the believer's own talk, or a repeat."""
    sound = [one for one in found if not is_unreal(one)] or found
    others = [one for one in sound if one.passage.speaker != (standpoint.holder or "")]
    news: list[Mention] = []
    for one in others or sound:
        if _AGAIN.search(one.passage.text) or all(one.choice != old.choice for old in news):
            news.append(one)
    return news


def hinted(choices: Sequence[str], standpoint: Standpoint, least: float) -> list[Mention]:
    """Return a mention, found by meaning, of each choice that no sentence has the words of."""
    root = standpoint.root
    named = first_mentions(mentions(choices, root), root)
    unnamed = [choice for choice in choices if all(choice != one.choice for one in named)]
    taken = {one.passage.text for one in named}
    passages = [one for one in _current(root) if one.text not in taken]
    if not (unnamed and passages):
        return []
    matcher, own = matcher_for(root, by_meaning=True), distinctive(choices)
    scores = {choice: matcher.each(claim(choice), passages, own[choice]) for choice in choices}
    in_view = {one.text: at for at, one in enumerate(_current(standpoint))}
    best: dict[int, tuple[float, str]] = {}
    for choice in unnamed:
        rivals = [scores[other] for other in choices if other != choice]
        rows = zip(scores[choice], *rivals, strict=True)
        merits = [score - _RIVALRY * max(others, default=0) for score, *others in rows]
        n = merits.index(max(merits))
        if scores[choice][n] >= least and (at := in_view.get(passages[n].text)) is not None:
            best[at] = max(best.get(at, (-1.0, "")), (merits[n], choice))
    return [Mention(at, 0, standpoint.passages[at], choice) for at, (_, choice) in best.items()]


def best_summary(choices: Sequence[str], standpoint: Standpoint) -> Finding:
    """Return the account that the view bears out, and that owes least to what it missed."""
    ranked = []
    for choice in choices:
        known, fit = fits(claim(choice), standpoint)
        ranked.append((fit.score - _MISSED_PENALTY * (known.score - fit.score), choice, fit))
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    merit, choice, fit = ranked[0]
    if fit.score < HINTED or merit in [entry[0] for entry in ranked[1:]]:
        return Finding(None, source="sentences")
    return Finding(choice, standpoint.cite(fit.passages), source="sentences")


def is_unreal(mention: Mention) -> bool:
    """Tell whether a choice is only asked about, wished for or supposed."""
    wanted = set(terms(claim(mention.choice)))
    clauses = re.split(r"[,;:]", mention.passage.text)
    clause = max(clauses, key=lambda one: len(wanted.intersection(terms(one))))
    return mention.passage.text.endswith("?") or bool(_WISH.search(clause))


def _current(standpoint: Standpoint) -> list[Passage]:
    return [replace(one, text=current(one.text)) for one in standpoint.passages]


def _denies(sentence: str, wanted: frozenset[str]) -> bool:
    """Tell whether every clause that has these terms is negative."""
    clauses = re.split(r"[,;:]| (?:but|and|so|because|without) ", sentence)
    naming = [clause for clause in clauses if wanted.intersection(terms(clause))]
    return bool(naming) and all(map(is_negative, naming))
