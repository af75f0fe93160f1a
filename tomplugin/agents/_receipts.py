"""Records the shared assistant's reply, which passes on what others claimed.

As a claim of its own, a value that it repeats would be the latest, even after a newer one. So it
stays the first message's, whose audience gets a receipt for anyone who had missed it.

A catch-up is usually a direct message, so the group would go on taking that person's belief to be
stale. A receipt holds no word of it: only the fact that the group had already, and who now has it.
That of someone outside the channel stays between them and the assistant.
"""

from collections.abc import Iterator

from tomplugin.agents.turn import Turn
from tomplugin.answering.facts.gaps import quoted_in
from tomplugin.beliefs import naming
from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.world import World
from tomplugin.reading import live
from tomplugin.recording import Recorder

_SEARCHED = 5_000
"""How many lines back a reply's quotations are looked for."""


def record_reply(turn: Turn, recorder: Recorder, speech: Say, id: str, *, relays: bool) -> None:
    """Record a reply without the claims that it only repeats, and then its receipts.

    One that only `relays` the view's beliefs has no others, so any that is read is a misreading.
    """
    world, text = recorder.world, speech.text or ""
    audience = world.audience_of(speech)
    facts, readings = live.claims(recorder.reader, world, speech.speaker, text, audience)

    def own(stated: tuple[Fact, ...]) -> tuple[Fact, ...]:
        meant = (fact for fact in stated if not relays or _is_held(turn, fact))
        return tuple(fact for fact in meant if not _is_repeat(turn, fact))

    claims = {"facts": own(facts), "readings": tuple((one, own(its)) for one, its in readings)}
    recorder.record([speech.model_copy(update=claims)], id=id)
    told = audience.open - {speech.speaker}
    _record_receipts(world, speech.speaker, told, _passed_on(turn, text, facts))


def _is_held(turn: Turn, fact: Fact) -> bool:
    return fact.is_claim and same(turn.view.at_their_word().get(*key_of(fact)), fact.value)


def _is_repeat(turn: Turn, fact: Fact) -> bool:
    """Return whether another made a claim that is out of date, or that no hearer needs anew."""
    view = turn.view
    belief = view.belief(fact.subject, fact.attribute) if fact.is_claim else None
    if belief is None:
        return False
    if same(belief.value, fact.value):
        evidence = belief.evidence
        return bool(evidence.channel) or evidence.audience.open.issuperset(turn.hearers)
    others = (one for one in view.claims(*key_of(fact)) if one.speaker != turn.participant)
    return any(same(one.value, fact.value) for one in others)


def _record_receipts(
    world: World, assistant: str, told: frozenset[str], found: dict[int, tuple[Fact, ...]]
) -> None:
    """Repeat some facts of the messages at some moments, without words, for those now told."""
    for moment, facts in sorted(found.items()):
        event = world.log[moment]
        had = {one for e in world.log.standing(event.source) for one in e.audience.perceivers}
        if not event.speech or moment in world.log.superseded:
            continue
        speech = event.speech._replace(readings=(), reply_to=None)
        receipt = event._replace(text="", facts=facts, marks=(), speech=speech, unless=moment)
        members = world.scene.channels.get(fold(speech.channel or ""), NOBODY)
        if late := (told - had) & members:
            audience = Audience(
                event.audience.open | late, addressed=event.audience.addressed - late
            )
            world.append(receipt._replace(moment=len(world.log), audience=audience))
        if outside := told - had - members:
            receipt = receipt._replace(speech=speech._replace(channel=None, private=True))
            audience = Audience(outside | {assistant})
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
