"""Recall: which lines of a long view go into a prompt. Chroma is imported on first use."""

from tomplugin.agents.recall.choosing import ChromaRecall

__all__ = ["ChromaRecall"]
