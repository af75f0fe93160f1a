"""How well sentences bear out a statement: by their words, and if need be by their meaning."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tomplugin.answering.standpoint import NeedsModel, Passage, Standpoint
from tomplugin.english.numbers import is_number
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import terms
from tomplugin.english.tokenising import words

LITERAL = 0.84
"""A score by words alone that needs no second opinion."""

_NEARBY = 0.85
"""What a word is worth in the next sentence or two, against one in the sentence itself."""
_ELSEWHERE = 0.75
"""The same for a word anywhere else in the view: a summary draws on the whole talk."""
_REACH = 2
"""How many sentences either side are nearby."""
_SAME_WORD = 0.85
"""What the same stem is worth at least, when its context suggests another sense."""
_UNRELATED, _ALIKE = 0.2, 0.8
"""The cosines at which two words in context have nothing in common, and mean the same."""
_SYNONYM = 0.55
"""The cosine at which two words out of context stand for each other."""
_GIST = 0.2
"""The share of a score that comes from comparing whole sentences."""
_GIVEN = 0.5
"""What names count for, and words that the question itself gave: neither is the news."""
_SHORTLIST = 250
"""The most passages that are scored, so that a long view costs no more than a short one."""

_ABOUT_TALK = frozenset(
    terms(
        "believe think know discuss discussion conversation mention share group topic talk say "
        "include understand understanding specific according main view belief regard fact true"
    )
)
_VAGUE = frozenset(terms("move put go come happen"))


class Fit(NamedTuple):
    """A score from 0 to 1, and the passage that fits best for each sentence of a statement."""

    score: float
    passages: tuple[Passage, ...]


class Matcher:
    """Scores statements. A word counts for more the rarer it is in `corpus`.

    With `by_meaning`, it uses the embedding model, so "lawyer" comes close to "solicitor".
    """

    def __init__(
        self,
        corpus: Sequence[Passage],
        names: Iterable[str] = (),
        *,
        by_meaning: bool = False,
        given: str = "",
    ) -> None:
        self._size = len(corpus)
        self._counts = Counter(term for passage in corpus for term in passage.terms)
        self._names = {term for name in names for term in terms(name)}
        self._given = self._names.union(terms(given))
        self.by_meaning = by_meaning

    def fit(self, statement: str, passages: Sequence[Passage]) -> Fit:
        """Score a statement whose words may be spread over several passages."""
        total = size = 0.0
        found = []
        for sentence in sentences(statement):
            weights = self.weights(sentence)
            size += sum(weights.values())
            if weights and passages:
                kept = self.shortlist(weights, passages)
                scores = self._scores(sentence, weights, kept, spread=True)
                best = max(range(len(kept)), key=lambda n: (scores[n], n))
                total += scores[best] * sum(weights.values())
                found += [kept[best]] if scores[best] else []
        return Fit(total / size if size else 0.0, tuple(dict.fromkeys(found)))

    def each(
        self, statement: str, passages: Sequence[Passage], only: Iterable[str] | None = None
    ) -> list[float]:
        """Score a statement, or `only` some of its terms, against each passage alone."""
        weights = self.weights(statement) if only is None else self._weighed(sorted(only))
        if not weights or not passages:
            return [0.0] * len(passages)
        kept = self.shortlist(weights, passages)
        scores = dict(zip(kept, self._scores(statement, weights, kept, spread=False), strict=True))
        return [scores.get(passage, 0.0) for passage in passages]

    def covered(self, statement: str, passages: Sequence[Passage]) -> float:
        """Return the share of a statement's words that the passages have, or have a synonym of.

        Words are compared out of context here, which keeps "cancelled" apart from "moved".
        """
        weights = {t: weight for t, weight in self.weights(statement).items() if t not in _VAGUE}
        present = {term for passage in passages for term in passage.terms}
        lacking = {
            term: word
            for word in words(statement)
            for term in terms(word)
            if term in weights and term not in present
        }
        others = sorted({word for one in passages for word in words(one.text) if terms(word)})
        if self.by_meaning and lacking and others:
            from tomplugin.embeddings import embed

            nearest = (embed(list(lacking.values())) @ embed(others).T).max(axis=1).tolist()
            pairs = zip(lacking.items(), nearest, strict=True)
            lacking = {t: word for (t, word), near in pairs if near < _SYNONYM or t in self._names}
        return 1 - sum(weights[term] for term in lacking) / (sum(weights.values()) or 1)

    def weights(self, sentence: str) -> dict[str, float]:
        """Return the weight of each of a sentence's terms, without words about talk itself."""
        found = [term for term in terms(sentence) if term not in _ABOUT_TALK] or terms(sentence)
        return self._weighed(found)

    def _weighed(self, found: Iterable[str]) -> dict[str, float]:
        """Return each term's inverse document frequency, lowered for those that were given."""
        return {
            term: math.log((self._size + 2) / (self._counts[term] + 0.5))
            * (_GIVEN if term in self._given else 1.0)
            for term in found
        }

    def shortlist(
        self, weights: dict[str, float], passages: Sequence[Passage]
    ) -> Sequence[Passage]:
        """Return the passages with the most words in common, and of equals the latest."""
        if len(passages) <= _SHORTLIST:
            return passages
        common = [sum(weights[t] for t in sorted(p.terms & weights.keys())) for p in passages]
        ranked = sorted(range(len(passages)), key=lambda n: (common[n], n))
        return [passages[n] for n in sorted(ranked[-_SHORTLIST:])]

    def _scores(
        self, sentence: str, weights: dict[str, float], passages: Sequence[Passage], *, spread: bool
    ) -> list[float]:
        own = [passage.terms for passage in passages]
        columns = {term: [float(term in found) for found in own] for term in weights}
        gists = self.add_meaning(sentence, columns, passages) if self.by_meaning else None
        if spread:
            columns = {term: _spread(column, passages) for term, column in columns.items()}
        size = sum(weights.values())
        scores = [
            sum(weight * columns[term][n] for term, weight in weights.items()) / size
            for n in range(len(passages))
        ]
        if gists is None:
            return scores
        return [(1 - _GIST) * a + _GIST * b for a, b in zip(scores, gists, strict=True)]

    def add_meaning(
        self, sentence: str, columns: dict[str, list[float]], passages: Sequence[Passage]
    ) -> list[float]:
        """Raise `columns` for words of like meaning, and return the likeness of whole sentences."""
        from tomplugin.embeddings import embed, embed_words

        spelled, vectors = embed_words(sentence)
        exact = {term: column[:] for term, column in columns.items()}
        loose = [
            (n, term)
            for n, word in enumerate(spelled)
            for term in terms(word)
            if term in columns and term not in self._names and not is_number(term)
        ]
        for _, term in loose:
            columns[term] = [_SAME_WORD * same for same in exact[term]]
        for at, passage in enumerate(passages):
            others = embed_words(passage.text)[1]
            nearest = (vectors @ others.T).max(axis=1, initial=0.0).tolist()
            for n, term in loose:
                columns[term][at] = max(columns[term][at], _rescaled(nearest[n]))
        cosines = embed([passage.text for passage in passages]) @ embed([sentence])[0]
        return [_rescaled(cosine) for cosine in cosines.tolist()]


def _rescaled(cosine: float) -> float:
    """Return a cosine as a score from 0 to 1."""
    return min(1.0, max(0.0, (cosine - _UNRELATED) / (_ALIKE - _UNRELATED)))


def _spread(column: list[float], passages: Sequence[Passage]) -> list[float]:
    """Return a word's score in each passage, with part marks for having it in another."""
    anywhere = _ELSEWHERE * max(column)
    spread = []
    for n, own in enumerate(column):
        near = range(max(0, n - _REACH), min(len(column), n + _REACH + 1))
        here = passages[n].position
        nearby = max(column[m] for m in near if abs(passages[m].position - here) <= _REACH)
        spread.append(max(own, _NEARBY * nearby, anywhere))
    return spread


def matcher_for(standpoint: Standpoint, *, by_meaning: bool = False, given: str = "") -> Matcher:
    """Return a matcher over the asker's sentences. With a chat model, leave meaning to that."""
    if by_meaning and standpoint.has_model:
        raise NeedsModel
    root = standpoint.root
    return Matcher(root.passages, root.people, by_meaning=by_meaning, given=given)
