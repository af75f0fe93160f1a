"""Lets a public named tuple gain fields without breaking the programs that unpack it."""

from collections.abc import Callable, Iterable
from inspect import signature
from operator import attrgetter
from typing import Any, Self, TypeVar, cast

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

_T = TypeVar("_T")


def unpacks_as(length: int) -> Callable[[type[_T]], type[_T]]:
    """Return a decorator that makes a named tuple's fields past `length` attributes only.

    `os.stat_result` grew in the same way. Here those fields also count in comparisons, and are
    kept by `_replace`, `_asdict`, pickle and pydantic. They need defaults.
    """

    def decorate(whole: Any) -> type[_T]:
        defaults = {name: whole._field_defaults[name] for name in whole._fields[length:]}
        plain, values = tuple(defaults.values()), attrgetter(*whole._fields)

        def widened(value: object) -> object:
            return values(value) if isinstance(value, Short) else value

        class Short(whole):  # type: ignore[misc]
            def __new__(cls, *args: Any, **kwargs: Any) -> Self:
                return cls._make(whole(*args, **kwargs))

            @classmethod
            def _make(cls, iterable: Iterable[Any]) -> Self:
                parts = tuple(iterable)
                made = tuple.__new__(cls, parts[:length])
                if parts[length:] != plain:
                    made.__dict__.update(zip(defaults, parts[length:], strict=False))
                return made

            def _replace(self, **changes: Any) -> Self:
                return self._make(whole._make(values(self))._replace(**changes))

            def _asdict(self) -> dict[str, Any]:
                return dict(zip(whole._fields, values(self), strict=True))

            def __repr__(self) -> str:
                return repr(whole._make(values(self)))

            def __eq__(self, other: object) -> bool:
                if not isinstance(other, tuple):
                    return NotImplemented
                return values(self) == (values(other) if type(other) is Short else other + plain)

            __ne__ = object.__ne__
            __hash__ = tuple.__hash__

            def __setattr__(self, name: str, value: object) -> None:
                raise AttributeError(f"A {whole.__name__} cannot be changed: use _replace.")

            @classmethod
            def __get_pydantic_core_schema__(
                cls, source: object, handler: GetCoreSchemaHandler
            ) -> CoreSchema:
                return core_schema.no_info_wrap_validator_function(
                    lambda value, validate: cls._make(validate(widened(value))),
                    handler.generate_schema(whole),
                    serialization=core_schema.plain_serializer_function_ser_schema(all_or_short),
                )

        def all_or_short(value: Short) -> tuple[Any, ...]:
            parts = values(value)
            return parts[:length] if parts[length:] == plain else parts

        named = {name: getattr(whole, name) for name in ("__module__", "__qualname__", "__doc__")}
        for name, value in {**defaults, **named, "__signature__": signature(whole)}.items():
            setattr(Short, name, value)
        Short.__name__ = whole.__name__
        return cast(type[_T], Short)

    return decorate
