"""From a question in English to a typed query."""

from tomplugin.reading.questions.grammar import read_question, read_statement
from tomplugin.reading.questions.queries import ParsedQuestion

Query = ParsedQuestion
"""The name under which it was first released."""

__all__ = ["Query", "read_question", "read_statement"]
