"""What a belief bot says: its vote, and the strongest reason for it that gives nothing away."""

from collections.abc import Iterator

from tomplugin.avalon.claims import check_remark
from tomplugin.avalon.inference.deals import groups
from tomplugin.avalon.inference.distribution import Distribution, Secrets, distribution
from tomplugin.avalon.rules import ATTEMPTS, Role, RuleError
from tomplugin.avalon.seat import Seat
from tomplugin.avalon.wording import listed, percent

_SUSPECT = 0.6
_NEARLY = 0.9
_GAMBLE = 0.6
"""Safeties, as shares of that of the safest team."""


def cover(seat: Seat) -> Distribution:
    """What a servant in this seat would believe, or a spectator if no servant could be there.

    Every bot speaks from this. For a servant it is the truth, and for the others a disguise.
    """
    try:
        return distribution(seat.record, seat.setup, Secrets(seat.name, Role.SERVANT, (), ()))
    except RuleError:
        return distribution(seat.record, seat.setup)


def remark(seat: Seat, *, approves: bool) -> str:
    """A short remark that depends on the bot's role only through `approves`."""
    beliefs = cover(seat)
    reasons = _reasons_for(seat, beliefs) if approves else _reasons_against(seat, beliefs)
    leads = seat.record.rounds[-1].leader == seat.name
    stance = ("My pick." if leads else "Yes from me.") if approves else "No from me."
    return " ".join([*_objection(seat), stance, next(reasons)])


def _objection(seat: Seat) -> list[str]:
    """Call out the last claim of this round that everyone can tell is false."""
    for said in reversed(seat.remarks):
        if said.round == len(seat.record.rounds) - 1:
            if "cannot be true" in said.text:
                break
            claims = check_remark(seat, said.speaker, said.text, public=True)
            if any(claim.verdict == "impossible" for claim in claims):
                return [f"What {said.speaker} claims cannot be true."]
    return []


def _reasons_for(seat: Seat, beliefs: Distribution) -> Iterator[str]:
    record = seat.record
    safety = beliefs.safety(seat.team, record.fails_needed)
    if record.last_attempt:
        yield "A fifth rejection loses the game."
    for number, past in reversed(list(enumerate(record.quests, 1))):
        if not past.fails and set(seat.team) <= set(past.team):
            yield f"Quest {number} passed with all of this team on it."
    teams = groups(len(record.players), record.team_size)
    best = beliefs.safeties(teams, record.fails_needed).max()
    if safety >= _NEARLY * best:
        yield f"I make it {percent(safety)} safe, about as safe as any team."
    following = record.after(record.rounds[-1].leader)
    if record.rejections == ATTEMPTS - 2 and following != seat.name:
        yield f"Otherwise {following} picks the last team."
    if safety < _GAMBLE * best:
        yield "It is a gamble, but its result will tell us more."
    yield f"I make it {percent(safety)} safe, which will do."


def _reasons_against(seat: Seat, beliefs: Distribution) -> Iterator[str]:
    record = seat.record
    suspect = max((name for name in seat.team if name != seat.name), key=beliefs.evil.__getitem__)
    chance = beliefs.evil[suspect]
    if chance > 1 - 1e-12:
        yield f"I know that {suspect} is evil."
    for number, past in enumerate(record.quests, 1):
        if past.fails and set(past.team) <= set(seat.team):
            yield f"It holds everyone from quest {number}, where a fail was played."
    if chance >= _SUSPECT:
        yield f"I put {suspect} at {percent(chance)} evil{_because(seat, suspect)}."
    safety = percent(beliefs.safety(seat.team, record.fails_needed))
    if safety == percent(0):
        yield "Since I am good, that team cannot be safe."
    if seat.name not in seat.team:
        yield f"I am not on it, and I make it {safety} safe."
    yield f"I make it {safety} safe, and I trust {suspect} least."


def _because(seat: Seat, suspect: str) -> str:
    failed = [(str(at), past) for at, past in enumerate(seat.record.quests, 1) if past.fails]
    if went := [number for number, past in failed if suspect in past.team]:
        return f", after quest{'s' if went[1:] else ''} {listed(went)}"
    if backed := [number for number, past in failed if suspect in (past.approvals or ())]:
        return f", for backing quest {backed[-1]}"
    return ", from the votes and picks so far"
