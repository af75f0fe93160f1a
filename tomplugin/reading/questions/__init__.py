"""From a question in English to a typed query."""

from tomplugin.reading.questions.grammar import read_question, read_statement
from tomplugin.reading.questions.queries import ParsedQuestion

Query = ParsedQuestion
"""A question as `read_question` parses it."""

__all__ = ["Query", "read_question", "read_statement"]
