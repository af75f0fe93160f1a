"""A seat's distribution and its verdicts on claims, in words, for a model or a person."""

from tomplugin.avalon.claims import check_remark
from tomplugin.avalon.rules import Role
from tomplugin.avalon.seat import Seat
from tomplugin.avalon.wording import listed, percent

_CLAIMS_SHOWN = 12


def estimate(seat: Seat) -> list[str]:
    """A line each for who is evil, who is Merlin, the team on the table and the latest claims."""
    beliefs = seat.beliefs
    lines = [f"Chance of being evil: {_chances(seat, beliefs.evil)}."]
    if Role.MERLIN in seat.setup.roles and seat.role is not Role.MERLIN:
        lines.append(f"Chance of being Merlin: {_chances(seat, beliefs.holder(Role.MERLIN))}.")
    if seat.team:
        safety = percent(beliefs.safety(seat.team, seat.record.fails_needed))
        lines.append(f"Chance that {listed(seat.team)} cannot fail this quest: {safety}.")
    return lines + _verdicts(seat)[-_CLAIMS_SHOWN:]


def _chances(seat: Seat, chances: dict[str, float]) -> str:
    others = (name for name in chances if name != seat.name)
    return ", ".join(f"{name} {percent(chances[name])}" for name in others)


def _verdicts(seat: Seat) -> list[str]:
    """The claims that others have made since the last quest."""
    since = len(seat.record.through(len(seat.record.quests)).rounds)
    lines = (
        f'{said.speaker} claims "{claim.text}" From what you know, that is {claim.verdict}.'
        for said in seat.remarks
        if said.round >= since and said.speaker != seat.name
        for claim in check_remark(seat, said.speaker, said.text)
    )
    return list(dict.fromkeys(lines))
