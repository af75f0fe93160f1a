"""From a view and a question to an answer that cites its events."""

from tomplugin.answering.asking import answer, answer_by_model, holds
from tomplugin.answering.findings import UNKNOWN, Answer
from tomplugin.answering.wording.hearing import support

__all__ = ["UNKNOWN", "Answer", "answer", "answer_by_model", "holds", "support"]
