"""Whether a statement comes from lines that a view heard, or from lines that it missed.

Each content word of the statement is looked for on both sides, as it is and by meaning. A
logistic model weighs the differences. `python -m training.knowing.fit` fits its weights.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from tomplugin.answering.facts.values import particulars
from tomplugin.answering.standpoint import Passage, Standpoint
from tomplugin.answering.wording.similarity import Matcher, matcher_for
from tomplugin.english.splitting import sentences

Scores = NDArray[np.float64]

_SAME_TURN, _NEXT_TURN = 0.9, 0.7
"""What a word is worth elsewhere in a sentence's turn, and in the turn before or after it."""
_SLIGHT, _CLEAR = 0.05, 0.2
"""The differences in score at which the two inputs that act as switches level off."""


def chance_heard(statement: str, asked: str, standpoint: Standpoint) -> float:
    """Return the probability that a view got a statement, given that the asker did.

    `asked` is the question that the statement answers, if any: its words are only the topic.
    """
    weights = _weights()
    found = features(statement, asked, standpoint)
    odds = weights["bias"] + sum(weights[name] * value for name, value in found.items())
    return float(1 / (1 + np.exp(-odds)))


def features(statement: str, asked: str, standpoint: Standpoint) -> dict[str, float]:
    """Return the model's inputs, each averaged over the statement's sentences by their weight."""
    matcher = matcher_for(standpoint, by_meaning=True, given=asked)
    parts = [one for one in sentences(statement) if matcher.weights(one)] or [statement]
    rows = [_compared(one, asked, matcher, standpoint) for one in parts]
    sizes = [sum(matcher.weights(one).values()) or 1 for one in parts]
    return {name: float(np.average([row[name] for row in rows], weights=sizes)) for name in rows[0]}


def _compared(
    sentence: str, asked: str, matcher: Matcher, standpoint: Standpoint
) -> dict[str, float]:
    """Return how well each side bears out one sentence, and what only the missed side adds."""
    weights = matcher.weights(sentence)
    passages, heard = _candidates(matcher.weights(asked) | weights, matcher, standpoint)
    share = np.array(list(weights.values())) / (sum(weights.values()) or 1)
    columns = {term: [float(term in one.terms) for one in passages] for term in weights}
    exact = np.array(list(columns.values())).reshape(len(weights), len(passages))
    gist = np.array(matcher.add_meaning(sentence, columns, passages))
    meaning = np.array(list(columns.values())).reshape(exact.shape)

    def sides(scores: Scores) -> tuple[Scores, Scores]:
        return (scores * heard).max(axis=-1), (scores * ~heard).max(axis=-1)

    def by_turn(scores: Scores) -> Scores:
        return np.asarray(share @ _with_context(scores, passages))

    word_heard, word_missed = sides(exact)
    meaning_heard, meaning_missed = sides(meaning)
    line_heard, line_missed = sides(share @ meaning)
    gist_heard, gist_missed = sides(gist)
    turns, turn_heard = by_turn(meaning), by_turn(meaning * heard).max()
    best_heard, best_missed = sides(turns + share @ meaning + gist)
    unheard = {term for term, gap in zip(weights, word_missed - word_heard, strict=True) if gap > 0}
    found = {
        "a name or figure only missed": bool(unheard & particulars(sentence)),
        "words only missed": share @ (word_missed > word_heard),
        "meaning only missed": share @ (meaning_missed - meaning_heard).clip(0),
        "meaning only heard": share @ (meaning_heard - meaning_missed).clip(0),
        "most that one word gains": (meaning_missed - meaning_heard).max(initial=0),
        "gist heard": gist_heard,
        "gist missed": gist_missed,
        "gist gained": max(gist_missed - gist_heard, 0),
        "line heard": line_heard,
        "line missed": line_missed,
        "turn heard": turn_heard,
        "turn missed": by_turn(meaning * ~heard).max(),
        "turn gained": turns.max() - turn_heard,
        "turn gained at all": np.tanh((turns.max() - turn_heard) / _SLIGHT),
        "best line is missed": np.tanh((best_missed - best_heard) / _CLEAR),
    }
    return {name: float(value) for name, value in found.items()}


def _candidates(
    weights: dict[str, float], matcher: Matcher, standpoint: Standpoint
) -> tuple[list[Passage], NDArray[np.bool_]]:
    """Return the passages of each side that are worth comparing, and which of them were heard."""
    everything, missed = standpoint.root.passages, set(standpoint.passages_missed)
    kept = set(matcher.shortlist(weights, [one for one in everything if one not in missed]))
    kept.update(matcher.shortlist(weights, standpoint.passages_missed))
    passages = [one for one in everything if one in kept]
    return passages, np.array([one not in missed for one in passages])


def _with_context(scores: Scores, passages: list[Passage]) -> Scores:
    """Return each word's score in each passage, with part marks for having it close by."""
    turns = np.array([one.position for one in passages])
    apart = np.abs(turns[:, None] - turns)
    worth = np.select([apart == 0, apart == 1], [_SAME_TURN, _NEXT_TURN])
    np.fill_diagonal(worth, 1)
    return np.array([(worth * row).max(axis=1) for row in scores]).reshape(scores.shape)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads((files(__package__) / "attribution.json").read_bytes()))
