"""Answers, and the findings that they are made from."""

from dataclasses import dataclass, field, replace
from typing import Literal

from tomplugin.beliefs.percepts import Belief, Percept

UNKNOWN = "unknown"
"""The `text` of an answer that the view does not settle."""
YES, NO = "yes", "no"
DOUBT = "A later message may have changed this."

Source = Literal["beliefs", "sentences", "model"]


@dataclass(frozen=True)
class Answer:
    """The answer to a question, with where it came from."""

    text: str
    """One of the choices, word for word, if any were given; or else "unknown"."""
    chain: tuple[str, ...] = ()
    """The people through whose view it was answered."""
    evidence: list[str] = field(default_factory=list)
    """The lines that it rests on. The asking view perceived them all."""
    reason: str = ""
    """Why this is the answer. An "unknown" always has one."""
    source: Source = "beliefs"
    """What decided it: recorded facts, the wording of the view's sentences, or a chat model."""
    latest_word: str | None = None
    """The value that was last said, where there is only someone's word for it."""
    said_by: str | None = None
    """Whose word that is."""
    doubtful: bool = False
    """A later message seemed to change this, and no new value could be read from it."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Finding:
    """What one view has to say on one question. `text` is `None` if it has nothing."""

    text: str | None
    evidence: tuple[Percept, ...] = ()
    reason: str = ""
    source: Source = "beliefs"
    also: tuple[str, ...] = ()
    """Other true answers, nearest first: the room around the box."""
    gone: bool = False
    """The old answer is known not to hold."""
    hearsay: bool = False
    """It was only said, which settles what hearers believe and not what is so."""
    word: str | None = None
    """The value, if it rests on what the last speaker in `evidence` said."""
    doubtful: bool = False
    """A later message seemed to change the value, and could not be read."""
    holds: Literal["otherwise", "outdated"] | None = None
    """Why someone does not know: they hold another value, or this one, which has changed."""


def verdict(truth: bool) -> str:
    """Return "yes" or "no"."""
    return YES if truth else NO


def believed(belief: Belief, also: tuple[str, ...] = ()) -> Finding:
    """Return a belief as a finding, with the grounds for it as its reason."""
    evidence = belief.evidence
    reason = {
        "told": f"That is what {evidence.speaker} said." if evidence.speaker else "",
        "said": f"That is what {evidence.speaker} said.",
        "label": "The label says so.",
        "gone": "It was seen to be no longer where it had been.",
    }.get(belief.basis, "" if belief.value else "It is no longer where or as it was.")
    word = belief.value if belief.basis in ("told", "said") and evidence.speaker else None
    found = Finding(belief.value, (evidence,), reason, also=also, gone=belief.value is None)
    return replace(found, word=word, doubtful=belief.doubtful)
