"""What one check may cost. Formulas come from models, so every resource has a ceiling."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """The ceilings of one call. Passing any of them raises `LimitError`."""

    characters: int = 2_000_000
    nesting: int = 2_000
    variables: int = 2_000
    """Atoms, plus one for each announcement that is private or only says whether."""
    nodes: int = 1 << 22
    seconds: float = 10.0
    states: int = 100_000
    """The states listed by all `WHERE?` queries together."""


DEFAULT_LIMITS = Limits()
