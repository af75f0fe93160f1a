"""Lets a message's audience know that someone who missed it has been told what it said.

A catch-up is usually a direct message, so the group would go on taking that person's belief to be
stale. A receipt holds no word of it: only the fact that the group had already, and who now has it.
"""

from collections.abc import Iterator

from tomplugin.agents.turn import Turn
from tomplugin.answering.facts.gaps import quoted_in
from tomplugin.beliefs import naming
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import key_of
from tomplugin.beliefs.names import same
from tomplugin.beliefs.world import World

_SEARCHED = 5_000
"""How many lines back a reply's quotations are looked for."""


def record_receipts(world: World, turn: Turn, reply: str) -> None:
    """Repeat, without its words, each message whose claim the reply with this id has passed on."""
    said = next(event for event in world.log.standing(reply) if event.speech)
    told = said.audience.open - {said.speaker}
    for moment, facts in sorted(_passed_on(turn, said.text, said.facts).items()):
        event = world.log[moment]
        had = {one for e in world.log.standing(event.source) for one in e.audience.perceivers}
        if event.speech and moment not in world.log.superseded and (late := told - had):
            speech = event.speech._replace(readings=(), reply_to=None)
            receipt = event._replace(text="", facts=facts, marks=(), speech=speech, unless=moment)
            audience = Audience(
                event.audience.open | late, addressed=event.audience.addressed - late
            )
            world.append(receipt._replace(moment=len(world.log), audience=audience))


def _passed_on(turn: Turn, text: str, stated: tuple[Fact, ...]) -> dict[int, tuple[Fact, ...]]:
    """Return the beliefs of a turn's view that a reply gives, by the moment of their evidence."""
    view, found = turn.view.at_their_word(), dict[int, tuple[Fact, ...]]()
    for fact in dict.fromkeys((*stated, *_quoted_facts(turn, text))):
        belief = view.belief(fact.subject, fact.attribute)
        if belief and same(belief.value, fact.value) and (evidence := belief.evidence).channel:
            own = (one for one in evidence.facts if key_of(one) == key_of(fact))
            moment = evidence.event.moment
            found[moment] = (*found.get(moment, ()), *naming.facts_with_handles(view, own))
    return found


def _quoted_facts(turn: Turn, text: str) -> Iterator[Fact]:
    if text.startswith("- ") or "\n- " in text:
        for percept in quoted_in(text, turn.view.recent(_SEARCHED)):
            yield from percept.facts
