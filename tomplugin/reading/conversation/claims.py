"""What a transcript's turns claim, each read in no more context than its whole audience shares."""

import re
from collections import deque

from tomplugin.beliefs.actions import Say, Witnesses
from tomplugin.beliefs.views import View
from tomplugin.reading import messages
from tomplugin.reading.formats import Turn
from tomplugin.reading.shared import REMEMBERED, Shared, SharedLine

_SECRET = re.compile(
    r"\b(?:(?:do not|don['’]?t|never) (?:tell|mention|say anything|breathe)"
    r"|between (?:us|you and me)|keep (?:it|this|that) (?:quiet|secret|a secret|to yoursel)"
    r"|confidential|it['’]?s a (?:secret|surprise))",
    re.I,
)


class TurnReader:
    """Reads turns in order, remembering the last of them and who heard each."""

    def __init__(self, context: View) -> None:
        self._context = context
        self._before: dict[frozenset[str], Shared] = {}
        self._recent: deque[tuple[frozenset[str], SharedLine]] = deque(maxlen=REMEMBERED)

    def say(self, turn: Turn, sure: frozenset[str], possible: frozenset[str]) -> Say:
        """Return a turn as speech. `sure` hear it; `possible` is all who do, or are thought to."""
        facts = messages.claims(turn.speaker, turn.text, self._shared(possible, turn.bcc))
        line = SharedLine(turn.speaker, turn.text, facts)
        self._recent.append((sure.difference(turn.without), line))
        return Say(
            speaker=turn.speaker,
            text=turn.text,
            facts=facts,
            to=turn.to,
            bcc=turn.bcc,
            witnesses=Witnesses(without=turn.without) if turn.without else None,
            secret=_SECRET.search(turn.text) is not None,
        )

    def _shared(self, audience: frozenset[str], copied: tuple[str, ...]) -> Shared:
        if audience not in self._before:
            self._before[audience] = Shared.of(self._context.common_to(audience), "")
        before = self._before[audience]
        heard = [(hearers, line) for hearers, line in self._recent if audience <= hearers]
        lines = [*before.lines, *(line for _, line in heard)][-REMEMBERED:]
        people = before.people.union(*{hearers for hearers, _ in heard})
        return Shared(lines, people.difference(copied), audience.difference(copied))
