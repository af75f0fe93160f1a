"""Checks text in the SMCDEL input language."""

import os

from tomplugin.errors import InputError
from tomplugin.limits import enforce
from tomplugin.logic.limits import DEFAULT_LIMITS, Limits
from tomplugin.logic.parser import parse
from tomplugin.logic.program import run_program
from tomplugin.logic.queries import Report
from tomplugin.logic.solver import solve
from tomplugin.logic.tokens import Tokens


def check(
    source: str,
    *,
    limits: Limits = DEFAULT_LIMITS,
    program: str | os.PathLike[str] | None = None,
) -> Report:
    """Answer every query in `source`, in process or with the `smcdel` build at `program`.

    Raises `FormulaError`, with line and column, or `LimitError`. Safe from several threads.

    >>> check("VARS 1 LAW Top OBS ana: 1 VALID? ana knows whether 1").results[0].value
    True
    """
    if not isinstance(source, str):
        raise InputError(f"Expected SMCDEL text, and got {type(source).__name__}.")
    enforce("characters of SMCDEL text", len(source), limits.characters)
    tokens = Tokens(source)
    problem = parse(tokens, limits)
    if program is not None:
        return Report(run_program(program, problem, limits))
    return Report(solve(problem, limits, tokens.error))
