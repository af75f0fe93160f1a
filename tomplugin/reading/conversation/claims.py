"""What a transcript's turns claim, each read in no more context than its whole audience shares."""

import re
from collections import deque

from tomplugin.beliefs.actions import Say, Witnesses
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.reading import story
from tomplugin.reading.formats import Turn

_REMEMBERED = 8
_REFERS_BACK = re.compile(r"\b(?:it|them|they|that|actually|instead)\b", re.I)
_SECRET = re.compile(
    r"\b(?:(?:do not|don['’]?t|never) (?:tell|mention|say anything|breathe)"
    r"|between (?:us|you and me)|keep (?:it|this|that) (?:quiet|secret|a secret|to yoursel)"
    r"|confidential|it['’]?s a (?:secret|surprise))",
    re.I,
)


class Claims:
    """Reads turns in order, remembering the last few claims and who heard each."""

    def __init__(self, context: View) -> None:
        self._context = context
        self._recent: deque[tuple[frozenset[str], Say]] = deque(maxlen=_REMEMBERED)

    def say(self, turn: Turn, sure: frozenset[str], possible: frozenset[str]) -> Say:
        """Return a turn as speech. `sure` hear it; `possible` is all who do, or are thought to."""
        action = Say(
            speaker=turn.speaker,
            text=turn.text,
            facts=story.claims(turn.speaker, turn.text, self._shared(turn.text, possible)),
            to=turn.to,
            bcc=turn.bcc,
            witnesses=Witnesses(without=turn.without) if turn.without else None,
            secret=_SECRET.search(turn.text) is not None,
        )
        if action.facts:
            self._recent.append((sure.difference(turn.without), action))
        return action

    def _shared(self, text: str, audience: frozenset[str]) -> View:
        heard = [action for hearers, action in self._recent if audience <= hearers]
        if not heard or not _REFERS_BACK.search(text):
            return self._context.common_to(audience)
        earlier = World()
        everyone = {"to": tuple(sorted(audience)), "bcc": (), "witnesses": None}
        earlier.record(action.model_copy(update=everyone) for action in heard)
        return earlier.view()
