"""Lists and counts as they are said at the table."""

from collections.abc import Iterable

from tomplugin import narration


def listed(names: Iterable[str], joiner: str = "and") -> str:
    """Names in a sentence.

    >>> listed(["Ana", "Ben", "Cleo"])
    'Ana, Ben and Cleo'
    """
    return narration.listed(list(names) or ["nobody"], joiner)


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def percent(chance: float) -> str:
    """A chance, shown as 0% or 100% only when it is certain."""
    certain = chance < 1e-12 or chance > 1 - 1e-12
    return f"{chance if certain else min(max(chance, 0.01), 0.99):.0%}"
