"""Picks from a pydantic error what a one-line message needs."""

from typing import NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from tomplugin.errors import InputError

_Model = TypeVar("_Model", bound=BaseModel)


class FieldError(NamedTuple):
    """One thing that is wrong with some data."""

    field: str
    """The dotted path to it, or "" for the data as a whole."""
    message: str
    kind: str


def first_problem(error: ValidationError) -> FieldError:
    """Return the first of an error's problems."""
    first = error.errors()[0]
    return FieldError(".".join(map(str, first["loc"])), first["msg"], first["type"])


def validated(kind: type[_Model], /, **fields: object) -> _Model:
    """Return a model made from a caller's arguments, or refuse the first bad one by name."""
    try:
        return kind(**fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"Bad {problem['loc'][0]}: {problem['msg'].lower()}.") from None
