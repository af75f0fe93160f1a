"""Picks from a pydantic error what a one-line message needs."""

from typing import NamedTuple

from pydantic import ValidationError


class Problem(NamedTuple):
    """One thing that is wrong with some data."""

    field: str
    """The dotted path to it, or "" for the data as a whole."""
    message: str
    kind: str


def first_problem(error: ValidationError) -> Problem:
    """Return the first of an error's problems."""
    first = error.errors()[0]
    return Problem(".".join(map(str, first["loc"])), first["msg"], first["type"])
