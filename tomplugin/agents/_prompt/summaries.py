"""Keeps an agent's summary of its transcript, for as long as what it sums up is unchanged."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from langchain_core.messages import BaseMessage, HumanMessage

from tomplugin.agents._log.content import digest
from tomplugin.agents._log.format import Summary
from tomplugin.agents._log.labels import GIVEN
from tomplugin.agents._prompt.render import LAST_CUE


class NewSummary(NamedTuple):
    """What an agent put in place of the opening of its transcript."""

    text: str
    first_kept: str | None
    """The id of the first message that it left standing."""

    def of(self, transcript: Sequence[BaseMessage]) -> Summary:
        """Return it as it is stored, given the whole transcript of its turn."""
        ends = (n for n, one in enumerate(transcript) if one.id in (self.first_kept, LAST_CUE))
        count = next(ends, len(transcript))
        return Summary(text=self.text, messages=count, digest=_digest(transcript[:count]))


def summarised(transcript: list[BaseMessage], summaries: Sequence[Summary]) -> list[BaseMessage]:
    """Return a transcript with the latest summary that still fits in place of its opening.

    One made before an edit or a retraction of what it sums up no longer fits.
    """
    for summary in reversed(summaries):
        if summary.digest == _digest(transcript[: summary.messages]):
            source = {"lc_source": "summarization"}
            opening = HumanMessage(summary.text, id=f"{GIVEN}summary", additional_kwargs=source)
            return [opening, *transcript[summary.messages :]]
    return transcript


def _digest(messages: Sequence[BaseMessage]) -> str:
    return blake2b("".join(map(digest, messages)).encode(), digest_size=12).hexdigest()
