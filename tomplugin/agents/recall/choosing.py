"""Fits a view into a token budget: recent lines, briefings and the most relevant older lines."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from langchain_core.embeddings import Embeddings

from tomplugin.agents._prompt.selection import LazyPercepts
from tomplugin.agents.recall.index import Index
from tomplugin.agents.recall.store import Store
from tomplugin.agents.recall.vectors import Embedder
from tomplugin.agents.turn import Turn
from tomplugin.beliefs.percepts import Percept
from tomplugin.errors import InputError

if TYPE_CHECKING:
    from chromadb.api import ClientAPI

_RECENT = 0.5
_BRIEFINGS = 0.25
"""The most of the budget that each takes before older lines compete for the rest."""
_LAST_BRIEFINGS = 1_000
_SHORTLIST = 128
"""The fewest lines to shortlist by meaning."""
_TOKENS_A_LINE = 12
"""A short line's cost, by which the shortlist is made long enough to fill the budget."""
_TOKENS_A_MESSAGE = 6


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
        embeddings: By default a small local model, which is fetched and loaded here.
            `ModelError` says why if it cannot be.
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
        self._index = Index(Store(path, url, client, timeout), Embedder(embeddings), required)

    def __call__(self, turn: Turn, percepts: Sequence[Percept]) -> list[Percept]:
        """Return the percepts to show, in order. The one being answered is always among them."""
        if self._fits(percepts):
            return list(percepts)
        cue = _cue(turn, percepts)
        chosen, spent = {_place(cue): cue}, self._cost(cue)

        def take(candidates: Iterable[Percept], limit: float, *, skipping: bool) -> None:
            nonlocal spent
            for percept in candidates:
                if _place(percept) in chosen:
                    continue
                if spent + (cost := self._cost(percept)) <= min(limit, self._budget):
                    chosen[_place(percept)] = percept
                    spent += cost
                elif not skipping:
                    break

        take(reversed(percepts), _RECENT * self._budget, skipping=False)
        # A gate's lazy sequence holds the whole view. Any other may hold only a part of it.
        given = None if isinstance(percepts, LazyPercepts) else percepts
        with self._index.lines(turn, given) as lines:
            briefings = (lines.percepts[n] for n in reversed(lines.briefings))
            limit = spent + _BRIEFINGS * self._budget
            take(islice(briefings, _LAST_BRIEFINGS), limit, skipping=True)
            if spent < self._budget:
                count = max(_SHORTLIST, (self._budget - spent) // _TOKENS_A_LINE)
                ranked = self._index.ranked(turn, lines, cue.text, count)
                take(_with_answers(ranked, lines.percepts), self._budget, skipping=True)
        return sorted(chosen.values(), key=_place)

    def search(self, turn: Turn, query: str, count: int = 8) -> list[Percept]:
        """Return the lines of a turn's view that are most like `query`, oldest first."""
        with self._index.lines(turn) as lines:
            if not lines.percepts or count < 1:
                return []
            ranked = self._index.ranked(turn, lines, query, max(_SHORTLIST, count))
            return sorted(_with_answers(ranked, lines.percepts)[:count], key=_place)

    def erase(self, conversation: object) -> None:
        """Delete a conversation's entries, by its thread id. Raises `StorageError` if it cannot.

        They are made again from the log if the conversation goes on, so this also rebuilds them.
        """
        self._index.erase(str(conversation))

    def _cost(self, percept: Percept) -> int:
        return self._count(percept.line) + _TOKENS_A_MESSAGE

    def _fits(self, percepts: Sequence[Percept]) -> bool:
        spent = accumulate(map(self._cost, reversed(percepts)))
        return all(tokens <= self._budget for tokens in spent)


def _cue(turn: Turn, percepts: Sequence[Percept]) -> Percept:
    """Return the last message from someone else if it is still unanswered, or else the last."""
    last = percepts[-1]
    for back, percept in enumerate(reversed(percepts)):
        if percept.speaker not in (None, turn.participant):
            return percept
        if back and percept.speaker == turn.participant:
            break
    return last


def _place(percept: Percept) -> tuple[int, int]:
    return percept.event[:2]


def _with_answers(ranked: list[int], percepts: Sequence[Percept]) -> list[Percept]:
    """Follow each question with the next line, which may share no word with it."""
    numbers = []
    for number in ranked:
        numbers.append(number)
        if percepts[number].text.rstrip().endswith("?") and number + 1 < len(percepts):
            numbers.append(number + 1)
    return [percepts[number] for number in dict.fromkeys(numbers)]


def _estimate(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / 4)
