"""Fits a view into a token budget: recent lines, briefings and the most relevant older lines."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from langchain_core.embeddings import Embeddings

from tomplugin.agents.recall.index import Index
from tomplugin.agents.recall.store import Store
from tomplugin.agents.turn import Turn
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.terms import terms
from tomplugin.errors import InputError

if TYPE_CHECKING:
    from chromadb.api import ClientAPI

_RECENT = 0.5
_BRIEFINGS = 0.25
"""The most of the budget that each takes before older lines compete for the rest."""
_WORDS = 0.3
"""What shared rare words add to a cosine. Embeddings blur names, numbers and codes."""
_TOKENS_A_MESSAGE = 6
_CHARACTERS = 4_000


class ChromaRecall:
    """Pass as `recall=` to `gated` or `BeliefMiddleware`. Several agents can share one.

    A view within `budget` tokens is shown whole, and nothing is embedded. Past it, the prompt
    holds the recent lines, the host's briefings and the older lines most like the last message.
    The choice depends on that view alone, whatever else the index holds and even if it is lost.

    Args:
        budget: Tokens for the lines. System messages, beliefs and tool traffic come on top.
        path: A folder for embedded Chroma. By default a temporary one, removed at exit.
        url: A Chroma server, which several processes can share.
        client: A Chroma client of your own, as for a server that needs a token.
        embeddings: By default a small local model.
        count_tokens: Counts the tokens of a text. By default, one for every four bytes.
        required: Raise `StorageError` when Chroma fails, in place of going on without it.
        timeout: Seconds to wait for each call to Chroma.
    """

    def __init__(
        self,
        budget: int = 4_000,
        *,
        path: str | os.PathLike[str] | None = None,
        url: str | None = None,
        client: "ClientAPI | None" = None,
        embeddings: Embeddings | None = None,
        count_tokens: Callable[[str], int] | None = None,
        required: bool = False,
        timeout: float = 10.0,
    ) -> None:
        if type(budget) is not int or budget < 1:
            raise InputError(f"`budget` is a number of tokens, at least 1, not {budget!r}.")
        if not isinstance(timeout, int | float) or not 0 < timeout < 1e6:
            raise InputError(f"`timeout` is a number of seconds, not {timeout!r}.")
        self._budget, self._count = budget, count_tokens or _estimate
        self._index = Index(Store(path, url, client, timeout), embeddings, required)

    def __call__(self, turn: Turn, percepts: Sequence[Percept]) -> list[Percept]:
        """Return the percepts to show, in order. The one being answered is always among them."""
        costs = [self._count(percept.line) + _TOKENS_A_MESSAGE for percept in percepts]
        if sum(costs) <= self._budget:
            return list(percepts)
        newest_first = range(len(percepts) - 1, -1, -1)
        heard = (n for n in newest_first if percepts[n].speaker not in (None, turn.participant))
        cue = next(heard, newest_first[0])
        if any(percept.speaker == turn.participant for percept in percepts[cue:-1]):
            cue = newest_first[0]
        chosen, spent = {cue}, costs[cue]

        def take(numbers: Iterable[int], limit: float, *, skipping: bool) -> None:
            nonlocal spent
            for number in numbers:
                if number in chosen:
                    continue
                if spent + costs[number] <= min(limit, self._budget):
                    chosen.add(number)
                    spent += costs[number]
                elif not skipping:
                    break

        take(newest_first, _RECENT * self._budget, skipping=False)
        briefings = (n for n in newest_first if percepts[n].is_speech and not percepts[n].speaker)
        take(briefings, spent + _BRIEFINGS * self._budget, skipping=True)
        if spent < self._budget:
            ranked = self._ranked(turn, percepts[cue].text, percepts)
            take(_with_answers(ranked, percepts), self._budget, skipping=True)
        return [percepts[number] for number in sorted(chosen)]

    def search(self, turn: Turn, query: str, count: int = 8) -> list[Percept]:
        """Return the lines of a turn's view that are most like `query`, oldest first."""
        percepts = turn.view.events()
        ranked = _with_answers(self._ranked(turn, query, percepts), percepts) if percepts else []
        return [percepts[number] for number in sorted(ranked[: max(count, 0)])]

    def erase(self, conversation: object) -> None:
        """Delete a conversation's entries, by its thread id. Raises `StorageError` if it cannot.

        They are made again from the log if the conversation goes on, so this also rebuilds them.
        """
        self._index.erase(str(conversation))

    def _ranked(self, turn: Turn, query: str, percepts: Sequence[Percept]) -> list[int]:
        """Return the numbers of the percepts, best first, with only the latest of equal lines."""
        latest = {percept.line: number for number, percept in enumerate(percepts)}
        lines = list(latest)
        scores = self._index.likeness(turn, query, lines) + _shared_words(query, lines)
        order = sorted(zip(scores.tolist(), latest.values(), strict=True), reverse=True)
        return [number for _, number in order]


def _shared_words(query: str, lines: Sequence[str]) -> list[float]:
    wanted = set(terms(query[:_CHARACTERS]))
    shared = [sorted(wanted.intersection(terms(line[:_CHARACTERS]))) for line in lines]
    counts = Counter(term for some in shared for term in some)
    weights = {term: math.log(1 + len(lines) / count) for term, count in counts.items()}
    total = math.fsum(weights.values()) or 1.0
    return [_WORDS * sum(weights[term] for term in some) / total for some in shared]


def _with_answers(ranked: list[int], percepts: Sequence[Percept]) -> list[int]:
    """Follow each question with the next line, which may share no word with it."""
    numbers = []
    for number in ranked:
        numbers.append(number)
        if percepts[number].text.rstrip().endswith("?") and number + 1 < len(percepts):
            numbers.append(number + 1)
    return list(dict.fromkeys(numbers))


def _estimate(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / 4)
