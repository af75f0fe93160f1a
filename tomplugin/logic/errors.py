"""The errors of the logic package."""

from tomplugin.errors import InputError, TomError


class FormulaError(InputError):
    """A structure or formula is not well formed. In text, `line` and `column` count from 1."""

    def __init__(self, reason: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(reason if line is None else f"Line {line}, column {column}: {reason}")
        self.line = line
        self.column = column


class ProgramError(TomError):
    """The external `smcdel` program could not be run, or failed."""


class PuzzleError(InputError):
    """A puzzle in English is outside the grammar, or could be read in two ways."""
