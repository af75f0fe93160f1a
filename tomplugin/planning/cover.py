"""The fewest messages that tell each person what they need, and nothing that they may not hear.

A message goes to some people and holds some facts, so this is a minimum biclique cover.
"""

from collections.abc import Mapping
from typing import NamedTuple

_CANDIDATES = 300
_BRANCHES = 20_000

_Pairs = frozenset[tuple[str, int]]


class Cover(NamedTuple):
    """Each message as the pairs of a person and a fact that it serves."""

    messages: list[_Pairs]
    fewest: bool


def cover(needs: Mapping[str, frozenset[int]], allowed: Mapping[str, frozenset[int]]) -> Cover:
    """Return messages that meet `needs`. Each person's `allowed` facts include their needs."""
    wanted = frozenset((person, fact) for person, facts in needs.items() for fact in facts)
    contents, complete = _contents([allowed[person] for person in needs])
    candidates = [
        frozenset((p, fact) for p in needs if facts <= allowed[p] for fact in needs[p] & facts)
        for facts in contents
    ]
    # One message for each person, or for each fact, always works.
    best = min(
        _greedy(wanted, candidates),
        [frozenset((p, fact) for fact in facts) for p, facts in needs.items() if facts],
        [frozenset(w for w in wanted if w[1] == fact) for fact in sorted({f for _, f in wanted})],
        key=len,
    )
    options = {pair: [c for c in candidates if pair in c] for pair in wanted}
    scarcest = sorted(wanted, key=lambda pair: (len(options[pair]), pair))
    stack: list[tuple[_Pairs, list[_Pairs]]] = [(wanted, [])]
    for _ in range(_BRANCHES):
        if not stack:
            return Cover(best, complete)
        left, chosen = stack.pop()
        if not left:
            best = min(best, chosen, key=len)
        elif len(chosen) + 1 < len(best):
            pair = next(pair for pair in scarcest if pair in left)
            served = sorted(dict.fromkeys(option & left for option in options[pair]), key=len)
            stack += [(left - message, [*chosen, message]) for message in served]
    return Cover(best, fewest=False)


def _contents(allowed: list[frozenset[int]]) -> tuple[list[frozenset[int]], bool]:
    """Return all that each set of people may hear together, and whether that list is whole."""
    contents: dict[frozenset[int], None] = {}
    for facts in allowed:
        if len(contents) > _CANDIDATES:
            return [*contents, *allowed], False
        contents |= dict.fromkeys([facts, *(facts & other for other in contents)])
    return list(contents), True


def _greedy(left: _Pairs, candidates: list[_Pairs]) -> list[_Pairs]:
    chosen = []
    while left:
        chosen.append(max((candidate & left for candidate in candidates), key=len))
        left -= chosen[-1]
    return chosen
