"""The key-free bot, which acts on its distribution and weighs what each move gives away."""

from itertools import combinations

import numpy as np

from tomplugin.avalon.inference.deals import Array
from tomplugin.avalon.inference.evidence import approval_chances, scene, team_chances
from tomplugin.avalon.inference.exposure import exposure
from tomplugin.avalon.inference.scene import TableState
from tomplugin.avalon.players.counting import sidings
from tomplugin.avalon.players.talk import cover, remark
from tomplugin.avalon.rules import ATTEMPTS, QUESTS_TO_WIN, Role, RuleError
from tomplugin.avalon.seat import Seat

_GOOD_ENOUGH = 0.8
"""A good player approves a team this safe, as a share of the safest that could be proposed."""
_QUEST_WORTH = 0.3
_DECISIVE_WORTH = 1.0
"""How much of the game a quest is worth, and one that would end it."""
_URGENCY = 1.5
"""How much more it is worth to Merlin once one has failed: he hides while that comes cheap."""
_SIGNAL_WORTH = 0.15
"""What Merlin's honest vote is worth to the servants who read it, even if it decides nothing."""
_EVIL_CAUTION = 0.5
"""How much of the game an evil player gives up by being found out."""
_BLENDING = 0.65
"""How much of the game Merlin gives up by being the one who least often sided with evil."""
_PLAUSIBILITY = 0.1
"""How much a leader cares that the rest of the table will like the team."""


class BeliefBot:
    """Plays any role at any table, with no model and no knowledge of who its opponents are."""

    def propose(self, seat: Seat) -> list[str]:
        record = seat.record
        stage = scene(record, seat.name)
        safety = seat.beliefs.safeties(stage.teams, record.fails_needed)
        worth = 1 - safety if seat.role.evil else safety
        if _hides(seat):
            plausible = cover(seat).safeties(stage.teams, record.fails_needed)
            worth = _stake(seat) * worth + _PLAUSIBILITY * plausible / (plausible.max() or 1)
            worth = worth - _risk(seat, team_chances(stage))
        teams = combinations(record.players, record.team_size)
        best = [team for team, top in zip(teams, worth > worth.max() - 1e-6, strict=True) if top]
        return list(seat.random.choice(best))

    def talk(self, seat: Seat) -> str | None:
        return remark(seat) if seat.team else None

    def vote(self, seat: Seat) -> bool:
        if not seat.team:
            raise RuleError("There is no team to vote on.")
        record = seat.record
        stage = _stage(seat)
        safety = seat.beliefs.safety(seat.team, record.fails_needed)
        if record.last_attempt and not seat.role.evil:
            return True
        honest = safety < 0.5 if seat.role.evil else safety >= _bar(seat, stage)
        if record.last_attempt:
            honest = False
        elif not _hides(seat) or record.rounds[-1].leader == seat.name:
            return honest or record.rounds[-1].leader == seat.name
        yes = approval_chances(stage, seat.team)
        mine = yes[record.players.index(seat.name)]
        told, hidden = _risk(seat, np.stack([mine, 1 - mine] if honest else [1 - mine, mine], -1))
        worth = _stake(seat) * _casting_vote(seat, yes)
        if seat.role is Role.MERLIN:
            worth += _SIGNAL_WORTH
            tainted = not set(seat.team).isdisjoint(seat.seen)
            gain = _BLENDING * _blending(seat, yes if tainted else 1 - yes)
            worth += gain if honest == tainted else -gain
        return honest if told - hidden <= worth else not honest

    def quest(self, seat: Seat) -> bool:
        record = seat.record
        if seat.beliefs.safety(seat.team, record.fails_needed) > 0.5:
            return True
        if record.results.count(False) == QUESTS_TO_WIN - 1:
            return False
        # Allies agree without a word: the first of them in seating order play the fails.
        allies = [name for name in seat.team if name in (seat.name, *seat.seen)]
        return seat.name not in allies[: record.fails_needed]

    def assassinate(self, seat: Seat) -> str:
        chances = seat.beliefs.holder(Role.MERLIN)
        return max(chances, key=chances.__getitem__)


def _hides(seat: Seat) -> bool:
    return seat.role.evil or seat.role is Role.MERLIN


def _stage(seat: Seat) -> TableState:
    """The table as it stood when the pending team was proposed."""
    record = seat.record
    return scene(record.first(len(record.rounds) - 1), record.rounds[-1].leader)


def _stake(seat: Seat) -> float:
    """How much of the game hangs on this quest."""
    record = seat.record
    # One more fail ends the game. One more success still leaves evil the assassination.
    decisive = record.last_attempt or record.results.count(False) == QUESTS_TO_WIN - 1
    decisive |= seat.role.evil and record.results.count(True) == QUESTS_TO_WIN - 1
    worth = _DECISIVE_WORTH if decisive else _QUEST_WORTH
    return worth * _URGENCY if seat.role is Role.MERLIN and False in record.results else worth


def _risk(seat: Seat, chances: Array) -> Array:
    """How much of the game each move gives away by exposing this player."""
    exposed = exposure(seat.record, seat.setup, seat.secrets, chances, seat.claims)
    return _EVIL_CAUTION * exposed if seat.role.evil else exposed


def _blending(seat: Seat, siding: Array) -> float:
    """How much less Merlin would stand out, to one who counts, if he sided with evil in this vote.

    `siding` has the chance that each player does so, by seat and outlook.
    """
    record, beliefs = seat.record, seat.beliefs
    counts = sidings(record, seat.seen)
    own = counts.pop(seat.name)
    rivals = 0.0
    for name, count in counts.items():
        at = record.players.index(name)
        rivals += np.exp(own - count - siding[at].take(beliefs.deals.outlook[at]) @ beliefs.by_deal)
    return float(1 / (1 + rivals) - 1 / (1 + rivals * np.e))


def _bar(seat: Seat, stage: TableState) -> float:
    """The safety that a team needs. It drops when only a suspect is left to propose."""
    record, beliefs = seat.record, seat.beliefs
    bar = _GOOD_ENOUGH * float(beliefs.safeties(stage.teams, record.fails_needed).max())
    if record.rejections == ATTEMPTS - 2:
        bar *= 1 - beliefs.evil[record.after(record.rounds[-1].leader)]
    return max(bar, 1e-6)


def _casting_vote(seat: Seat, yes: Array) -> float:
    """The chance that the others split so that this player's vote decides."""
    beliefs = seat.beliefs
    tally = np.ones(1)
    for name, row, held in zip(seat.record.players, yes, beliefs.deals.outlook, strict=True):
        if name != seat.name:
            chance = row.take(held) @ beliefs.by_deal
            tally = np.convolve(tally, [1 - chance, chance])
    return float(tally[len(yes) // 2])
