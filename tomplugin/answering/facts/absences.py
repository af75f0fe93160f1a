"""Why someone does not know: told only from what the asking view itself perceived."""

from dataclasses import replace

from tomplugin.answering.findings import Finding
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import same
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View


def explained(unknown: Finding, known: Finding, standpoint: Standpoint) -> Finding:
    """Return an empty finding with the reason for it. `known` is the asker's own finding."""
    if unknown.reason:
        return unknown
    unknown = replace(unknown, source=known.source if known.text else "sentences")
    for event in known.evidence if known.text else ():
        for depth in range(len(standpoint.chain)):
            person, before = standpoint.chain[depth], standpoint.chain[:depth]
            taken = event.audience.through(before)
            if taken is None or person in taken.perceivers:
                continue
            reason, cause = _absence(person, event, standpoint.asker.of(*before))
            if person in taken.missed:
                reason, cause = f"{person} missed this, unnoticed by the others.", None
            reason = f"As far as {before[-1]} knows, {reason}" if before else reason
            reason = reason[0].upper() + reason[1:]
            return replace(unknown, evidence=(*filter(None, [cause]), event), reason=reason)
    holder = standpoint.holder
    if standpoint.speaker:
        return replace(unknown, reason=f"{standpoint.speaker} was not heard to say this.")
    if holder is None:
        return replace(unknown, reason="Nothing that was read or recorded settles this.")
    reason = f"nothing that {holder} perceived settles this."
    outer = standpoint.view.chain[:-1]
    reason = f"As far as {outer[-1]} knows, {reason}" if outer else "N" + reason[1:]
    return replace(unknown, reason=reason)


def _absence(person: str, event: Percept, view: View) -> tuple[str, Percept | None]:
    """Return why a person did not perceive an event, and the event that shows it."""
    happened = "was said" if event.is_speech else "happened"
    if event.private or event.channel:
        return f"{person} was not among those who were told this.", None
    then = view.until(event)
    last = then.belief(person, LOCATION)
    places = {then.place(one) for one in event.audience.open} - {None}
    was_there = any(
        same(belief.value, place) for belief in then.history(person, LOCATION) for place in places
    )
    if last and (last.value is None or (was_there and last.value not in places)):
        return f"{person} left before this {happened}.", last.evidence
    if last is None and (later := view.history(person, LOCATION)) and later[0].value:
        return f"{person} arrived after this {happened}.", later[0].evidence
    if last and places and last.value not in places:
        return f"{person} was somewhere else when this {happened}.", last.evidence
    return f"{person} did not {'hear' if event.is_speech else 'see'} this.", None
