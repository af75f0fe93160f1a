"""Dynamic epistemic logic: an SMCDEL-compatible checker, a typed builder, puzzles in English."""

from tomplugin.logic.checker import check
from tomplugin.logic.claims import check_claim
from tomplugin.logic.errors import FormulaError, ProgramError, PuzzleError
from tomplugin.logic.formulas import (
    BOTTOM,
    TOP,
    Formula,
    all_of,
    announce,
    any_of,
    at_least,
    atom,
    common_knowledge,
    distributed_knowledge,
    exactly,
    exists,
    for_all,
    knows,
    knows_whether,
)
from tomplugin.logic.limits import Limits
from tomplugin.logic.queries import Report, Result
from tomplugin.logic.structure import Structure
from tomplugin.logic.verdicts import Verdict

__all__ = [
    "BOTTOM",
    "TOP",
    "Formula",
    "FormulaError",
    "Limits",
    "ProgramError",
    "PuzzleError",
    "Report",
    "Result",
    "Structure",
    "Verdict",
    "all_of",
    "announce",
    "any_of",
    "at_least",
    "atom",
    "check",
    "check_claim",
    "common_knowledge",
    "distributed_knowledge",
    "exactly",
    "exists",
    "for_all",
    "knows",
    "knows_whether",
]
