"""How much a short remark sounds like going or coming, by a small linear model.

It covers wording that no cue lists ("that'll be the courier, one moment"), and doubts cues in
remarks that are about something else. `benchmarks/presence_fit` fits its weights.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

WEIGHTS = "leaning.tsv"

_CUED = ("leaving", "parting", "goodbye", "sendoff", "arriving", "hello", "elsewhen")


class Leaning(NamedTuple):
    """The probabilities that the speaker is going, and that they have just come."""

    going: float
    coming: float


def leaning(clauses: Sequence[str], scores: Mapping[str, int]) -> Leaning:
    """Judge a remark from its clauses, as cues match them, and from its cues' scores."""
    table = _weights()
    known = [table[name] for name in features(clauses, scores) if name in table]
    going, coming = (math.exp(math.fsum(column)) for column in zip(*known, strict=True))
    total = 1 + going + coming
    return Leaning(going / total, coming / total)


def features(clauses: Sequence[str], scores: Mapping[str, int]) -> set[str]:
    """Return a remark's runs of up to three words, and the levels that its cues reach."""
    found = {"*"}
    found |= {f"{kind}>{n}" for kind in _CUED for n in range(min(scores.get(kind, 0), 4))}
    for clause in clauses:
        words = ["^", *clause.split(), "$"]
        found.update(words[1:-1])
        for length in (2, 3):
            found.update(" ".join(words[n : n + length]) for n in range(len(words) - length + 1))
    return found


@cache
def _weights() -> dict[str, tuple[float, float]]:
    lines = (files(__package__) / WEIGHTS).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {name: (float(going), float(coming)) for name, going, coming in rows}
