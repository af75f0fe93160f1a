"""What one check may cost. Formulas come from models, so every resource has a ceiling."""

from dataclasses import dataclass, fields

from tomplugin.errors import InputError

_MOST = {"nodes": 1 << 30, "seconds": 1e6}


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

    def __post_init__(self) -> None:
        for field in fields(self):
            value, most = getattr(self, field.name), _MOST.get(field.name, 1e12)
            kinds = (int, float) if field.name == "seconds" else int
            if not isinstance(value, kinds) or not 0 < value <= most:
                raise InputError(
                    f"The limit on {field.name} must be above 0 and at most {most:,.0f}, "
                    f"not {value!r}."
                )


DEFAULT_LIMITS = Limits()
