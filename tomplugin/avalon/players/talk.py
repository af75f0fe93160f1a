"""What a belief bot says: whatever a servant in its seat would, so no wording shows its role.

For the other roles that is a bluff. The evil protest their loyalty and blame their fails on
others, and Merlin suspects whom the votes suggest, even when he knows better.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import yaml

from tomplugin.avalon.claims import check_remark
from tomplugin.avalon.hearing import TableRemark, claims_in
from tomplugin.avalon.inference.deals import groups
from tomplugin.avalon.inference.distribution import Distribution, distribution, servant_distribution
from tomplugin.avalon.rules import ATTEMPTS, Role
from tomplugin.avalon.seat import Seat

_SUSPECT, _TRUSTED = 0.65, 0.15
"""Chances of being evil at which a player is accused, and vouched for."""
_NEARLY, _GAMBLE = 0.85, 0.6
"""Safeties, as shares of that of the safest team."""

_Topic = tuple[float, str, dict[str, object]]
"""The chance of bringing a thing up, the kind of line for it, and the words for its blanks."""


def cover(seat: Seat) -> Distribution:
    """What a servant in this seat would believe: the truth for a servant, and else a disguise."""
    return servant_distribution(seat.record, seat.setup, seat.name, seat.claims)


def remark(seat: Seat) -> str:
    """A short remark, which depends on the seat's dice and on what is public, and nothing else."""
    beliefs, random = cover(seat), seat.random
    topics = (*_replies(seat, beliefs), *_people(seat, beliefs), *_team(seat, beliefs))
    kind, blanks = next(
        (kind, blanks) for chance, kind, blanks in topics if random.random() < chance
    )
    return random.choice(lines()[kind]).format(**blanks)


@cache
def lines() -> dict[str, list[str]]:
    """Return the wordings of each kind of line."""
    wordings: dict[str, list[str]] = yaml.safe_load(
        files(__package__).joinpath("lines.yaml").read_text("utf-8")
    )
    return wordings


def _replies(seat: Seat, beliefs: Distribution) -> Iterator[_Topic]:
    """Answer what has been said since this player last spoke."""
    spoken = [at for at, said in enumerate(seat.remarks) if said.speaker == seat.name]
    fresh = seat.remarks[spoken[-1] + 1 if spoken else 0 :]
    for said in reversed(fresh):
        if "cannot be true" in said.text:
            break
        if _is_refuted(seat, said):
            yield 1, "object", {"name": said.speaker}
    for claim in reversed(claims_in(seat.record, seat.setup, fresh)):
        if claim.subject == seat.name and all(Role(role).evil for role in claim.what):
            if beliefs.evil[claim.speaker] >= _SUSPECT:
                yield 0.5, "retort", {"name": claim.speaker}
            yield 0.6, "defend", {"name": claim.speaker}
            break


def _is_refuted(seat: Seat, said: TableRemark) -> bool:
    """Whether all can tell that a remark is false. The checker is slow, so it only confirms."""
    public = distribution(seat.record, seat.setup)
    fits = public.by_deal > 0
    for claim in claims_in(seat.record, seat.setup, [said]):
        held = public.deals.roles[seat.record.players.index(claim.subject)]
        fits &= seat.setup.deck.mask(claim.what)[held]
    if fits.any() and "knows" not in said.text:
        return False
    checked = check_remark(seat, said.speaker, said.text, public=True)
    return any(claim.verdict == "impossible" for claim in checked)


def _people(seat: Seat, beliefs: Distribution) -> Iterator[_Topic]:
    """Accuse or vouch. A leader speaks no ill of their own team."""
    record, evil = seat.record, beliefs.evil
    leads = record.rounds[-1].leader == seat.name
    others = [name for name in record.players if name != seat.name]
    seat.random.shuffle(others)
    fair_game = [name for name in others if not (leads and name in seat.team)]
    suspect = max(fair_game, key=lambda name: round(evil[name], 6))
    if evil[suspect] > 1 - 1e-9:
        yield 0.5, "know", {"name": suspect}
    elif evil[suspect] >= _SUSPECT:
        for number, past in enumerate(record.quests, 1):
            if past.fails and suspect in past.team:
                yield 0.15, "blame", {"name": suspect, "quest": number}
        yield 0.3, "suspect", {"name": suspect}
    elif record.quests:
        # A servant who hints at knowing more is a decoy for Merlin.
        yield 0.06, "hunch", {"name": suspect}
    friend = min(others, key=lambda name: round(evil[name], 6))
    if evil[friend] <= _TRUSTED:
        yield 0.2, "vouch", {"name": friend}
    if record.quests and record.quests[-1].fails and seat.name in record.quests[-1].team:
        yield 0.3, "deny", {}


def _team(seat: Seat, beliefs: Distribution) -> Iterator[_Topic]:
    """Say how the team looks, and promise no vote."""
    record = seat.record
    if record.last_attempt:
        yield 1, "last", {}
    if record.rounds[-1].leader == seat.name:
        yield 1, "mine", {}
    for number, past in reversed(list(enumerate(record.quests, 1))):
        if past.fails and set(past.team) <= set(seat.team):
            yield 0.7, "failed", {"quest": number}
        elif not past.fails and set(seat.team) <= set(past.team):
            yield 0.7, "passed", {"quest": number}
    following = record.after(record.rounds[-1].leader)
    if record.rejections == ATTEMPTS - 2 and following != seat.name:
        yield 0.5, "next", {"name": following}
    if seat.name not in seat.team:
        yield 0.3, "left out", {}
    teams = groups(len(record.players), record.team_size)
    best = beliefs.safeties(teams, record.fails_needed).max()
    safety = beliefs.safety(seat.team, record.fails_needed)
    yield (
        1,
        "safe" if safety >= _NEARLY * best else "risky" if safety < _GAMBLE * best else "fair",
        {},
    )
