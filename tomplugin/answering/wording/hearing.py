"""Whether the sentences that reached a view say what a statement says."""

import re
from collections.abc import Sequence

from tomplugin.answering.facts.values import particulars
from tomplugin.answering.findings import YES, Finding
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.similarity import LITERAL, Fit, Matcher, matcher_for
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import terms

STATED = 0.45
"""The least score by meaning at which sentences are taken to state something."""
PRESUPPOSED = 0.3
"""The same, where the question takes for granted that it was stated somewhere."""
HINTED = PRESUPPOSED / 2
"""The same for a choice that sums up a whole talk, and so shares few words with it."""
LIKELY = 1 / 3
"""The chance of having heard at which someone knows. It is under a half because the model is
fitted on as many who missed a statement as heard it, while most people hear most of a talk."""
POSSIBLE = 0.1
"""The same for a summary set against "has no idea", which hearing a part of it rules out."""
_RETOLD = 0.68
"""The score by meaning at which a later sentence repeats a statement, and not just its topic."""
_SOME_WORDS = 0.25
"""A score by words alone at which a view may have been told in other words."""
_LABEL = re.compile(r"(?:^|(?<=[.?!] ))(?:question|answer|q|a): ", re.I)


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


def heard(
    matter: str,
    standpoint: Standpoint,
    least: float = PRESUPPOSED,
    given: str = "",
    chance: float = LIKELY,
) -> Finding:
    """Return yes if what the asker has on a matter reached the standpoint too, or else nothing."""
    matter = _LABEL.sub("", matter)
    known, fit = fits(matter, standpoint, given)
    if known.score >= least and fit.passages and _chance(matter, standpoint, given) >= chance:
        return standpoint.quote(YES, fit.passages)
    return Finding(None, source="sentences")


def question_and_reply(matter: str) -> tuple[str, str]:
    """Split "Who won? Ana did." in two. A plain statement is all reply."""
    asked, _, reply = matter.rpartition("? ")
    return (asked, reply) if terms(reply) else ("", matter)


def _chance(matter: str, standpoint: Standpoint, given: str) -> float:
    """Return the chance that a view got a matter. It is certain if it has the very words."""
    if not standpoint.passages_missed:
        return 1.0
    matcher = matcher_for(standpoint, given=given)
    own, known = (matcher.fit(matter, one.passages).score for one in (standpoint, standpoint.root))
    if own >= LITERAL and (own >= known or not standpoint.has_quotes):
        return 1.0
    from tomplugin.answering.wording.attribution import chance_heard  # it needs NumPy

    asked, reply = question_and_reply(matter)
    return (
        1.0
        if _is_retold(reply, standpoint)
        else chance_heard(reply, f"{given} {asked}", standpoint)
    )


def _is_retold(statement: str, standpoint: Standpoint) -> bool:
    """Tell whether one sentence, heard after the line that was missed, says it all again."""
    order, missed = standpoint.root.passages, set(standpoint.passages_missed)
    scores = matcher_for(standpoint, by_meaning=True).each(statement, order)
    source, exact = scores.index(max(scores)), particulars(statement)
    return order[source] in missed and any(
        score >= _RETOLD and one not in missed and exact <= one.terms and "?" not in one.text
        for one, score in zip(order[source:], scores[source:], strict=True)
    )


def fits(statement: str, standpoint: Standpoint, given: str = "") -> tuple[Fit, Fit]:
    """Return how well the asker's sentences, and the standpoint's, bear a statement out."""
    root, matcher = standpoint.root, matcher_for(standpoint, given=given)
    known = matcher.fit(statement, root.passages)
    fit = matcher.fit(statement, standpoint.passages) if standpoint is not root else known
    # A view that shares only some of the words may still have been told in other words.
    retold = known.score >= LITERAL and _SOME_WORDS < fit.score < LITERAL and standpoint.has_quotes
    if root.passages and (known.score < LITERAL or retold):
        matcher = matcher_for(standpoint, by_meaning=True, given=given)
        return matcher.fit(statement, root.passages), matcher.fit(statement, standpoint.passages)
    if fit.score < LITERAL:
        fit = Fit(0.0, ())
    return known, fit
