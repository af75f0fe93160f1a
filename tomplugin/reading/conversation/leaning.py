"""How much a short remark sounds like going or coming, by a small linear model.

It covers wording that no cue lists ("that'll be the courier, one moment"), and doubts cues in
remarks that are about something else. `benchmarks/presence_fit` fits its weights.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import NamedTuple

from tomplugin.caching import text_cache
from tomplugin.english.dates import PLAIN_MONTHS, WEEKDAYS
from tomplugin.english.lexicon import lemma

WEIGHTS = "leaning.tsv"

_CUED = ("leaving", "parting", "goodbye", "sendoff", "arriving", "hello", "elsewhen")
_GROUNDS = {"leaving>0", "parting>0", "goodbye>0", "MUST", "WILL", "DOING", "ITS", "SPAN"}
_GROUNDS |= {"SUMMON", "BELL", "LINK", "REST", "RIDE"}
_DISCOUNT = 8
"""Going is this much less likely in a remark with no plan, summons or other ground for it."""

_FRAMES = {
    name: re.compile(pattern)
    for name, pattern in {
        "MUST": r"\blet me\b|(?:^|\b(?:would|had|i) )better \w"
        r"|\babout to\b|\btime (?:to|for)\b|\bjust going to\b"
        r"|\bi will (?:just|go|quickly)\b|(?:\bi |^)(?:\w+ )?(?:must|(?:have|need|got) to)\b",
        "WILL": r"\bi will\b(?! not| never)|(?:\bi am |^)going to (?!the|a\b|my)",
        "DOING": r"(?:\bi am |^)(?:just )?(?:\w{2,}ing|off)\b",
        "DID": r"\b(?:was|were|had|did|went|took|said|\w{3,}ed)\b",
        "THAT": r"^(?:\w+ )?(?:that|it|there|here) (?:is|are|will be)\b",
        "ITS": r"\b(?<!that )(?<!it )is \w+ing\b",
        "ASKS": r"^(?:so )?(?:what|who|where|why|how|did|have|has|is|are|am|can|any\w*)\b",
    }.items()
}
"""How a clause is put: as a need of the moment, a promise, a report, a question and so on."""


class Leaning(NamedTuple):
    """The probabilities that the speaker is going, and that they have just come."""

    going: float
    coming: float


def leaning(clauses: Sequence[str], scores: Mapping[str, int]) -> Leaning:
    """Judge a remark from its clauses, as cues match them, and from its cues' scores."""
    table = _weights()
    found = features(clauses, scores)
    known = [table[name] for name in found if name in table]
    going, coming = (math.exp(math.fsum(column)) for column in zip(*known, strict=True))
    if found.isdisjoint(_GROUNDS):
        going /= _DISCOUNT
    total = 1 + going + coming
    return Leaning(going / total, coming / total)


def features(clauses: Sequence[str], scores: Mapping[str, int]) -> set[str]:
    """Return a remark's runs of words, its pairs of word classes, and its cues' levels."""
    found = {"*"}
    found |= {f"{kind}>{n}" for kind in _CUED for n in range(min(scores.get(kind, 0), 4))}
    earlier: set[str] = set()
    for clause in clauses:
        words = clause.split()
        classes = [_classes_of(word) for word in words]
        general = [each[0] if each else word for word, each in zip(words, classes, strict=True)]
        found.update(words, _runs(words), _runs(general))
        frames = [name for name, frame in _FRAMES.items() if frame.search(clause)]
        tags = list(dict.fromkeys([*frames, *(name for each in classes for name in each)]))
        found.update(tags, map("+".join, combinations(tags, 2)))
        found.update(f"{frame}+{a}+{b}" for frame in frames for a, b in combinations(tags[1:], 2))
        found.update("&".join(sorted((a, b))) for a in earlier for b in tags)
        earlier = set(tags)
    return found


def _runs(words: list[str]) -> list[str]:
    edged = ["^", *words, "$"]
    return [" ".join(edged[n : n + size]) for size in (2, 3) for n in range(len(edged) - size + 1)]


@text_cache(maxsize=20_000)
def _classes_of(word: str) -> tuple[str, ...]:
    if word[0].isdigit():
        return ("NUMBER",)
    if word.endswith("room"):
        return ("ROOM",)
    return _classes().get(word) or _classes().get(lemma(word), ())


@cache
def _classes() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for line in (files(__package__) / "words.txt").read_text(encoding="utf-8").splitlines():
        name, _, words = line.replace("<dates>", " ".join(WEEKDAYS | PLAIN_MONTHS)).partition(": ")
        for word in words.split() if name.isupper() else ():
            table[word] = (*table.get(word, ()), name)
    return table


@cache
def _weights() -> dict[str, tuple[float, float]]:
    lines = (files(__package__) / WEIGHTS).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {name: (float(going), float(coming)) for name, going, coming in rows}
