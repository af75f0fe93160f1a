"""Finds the SMCDEL text in a model's reply, and checks it."""

import re

from tomplugin.logic.checker import check
from tomplugin.logic.errors import FormulaError
from tomplugin.logic.limits import DEFAULT_LIMITS, Limits
from tomplugin.logic.queries import Result, braced
from tomplugin.logic.verdicts import VACUOUS, VALID, Verdict

_FENCED = re.compile(r"```[^\n`]*\n(.*?)```", re.DOTALL)
_START = re.compile(r"\bVARS\b")


def verdict_on(reply: str, limits: Limits = DEFAULT_LIMITS) -> Verdict:
    """Check the SMCDEL text in a model's reply, which must ask exactly one yes-or-no query."""
    text = next((block for block in _FENCED.findall(reply) if "VARS" in block), reply)
    start = _START.search(text)
    source = text[start.start() if start else 0 :].strip().strip("`")
    results = check(source, limits=limits).results
    if len(results) != 1 or not isinstance(results[0].value, bool):
        raise FormulaError("Expected exactly one query, a VALID? one.")
    return Verdict(results[0].value, source, _explained(results[0]), results[0].vacuous)


def _explained(result: Result) -> str:
    if result.vacuous:
        reason = VACUOUS
    elif result.value:
        reason = VALID
    elif result.counterexample is None:
        reason = "False: the hypothesis fails in the situation given."
    else:
        facts = braced(result.counterexample)
        reason = f"False: the hypothesis fails when the facts that hold are {facts}."
    return f"{reason} This rests on the model's translation of the puzzle."
