"""The baseline: the rule-based players of AvalonBench (Light et al., 2023)."""

from itertools import combinations

from tomplugin.avalon.inference.deals import allowed_sets, groups
from tomplugin.avalon.rules import Role
from tomplugin.avalon.seat import Seat


class NaiveBot:
    """Learns from fail cards alone, and never hides what it knows.

    The baseline is defined for five players. Elsewhere Percival plays as a servant, and an evil
    player brings as many allies as the quest needs fails.
    """

    def propose(self, seat: Seat) -> list[str]:
        if seat.role is not Role.MERLIN and not seat.role.evil:
            return list(seat.random.choice(_favourites(seat)))
        record = seat.record
        allies = min(record.fails_needed - 1, len(seat.seen)) if seat.role.evil else 0
        team = [seat.name, *seat.random.sample(seat.seen, allies)]
        return team + seat.random.sample(_unseen(seat), record.team_size - len(team))

    def talk(self, seat: Seat) -> str | None:
        return None

    def vote(self, seat: Seat) -> bool:
        if seat.role.evil:
            return _evil_aboard(seat) >= seat.record.fails_needed
        if seat.role is Role.MERLIN:
            return not _evil_aboard(seat)
        return seat.team in _favourites(seat)

    def quest(self, seat: Seat) -> bool:
        aboard, needed = _evil_aboard(seat), seat.record.fails_needed
        if seat.role is Role.ASSASSIN or needed > 1:
            return aboard < needed
        return aboard > 1

    def assassinate(self, seat: Seat) -> str:
        return seat.random.choice(_unseen(seat))


def _unseen(seat: Seat) -> list[str]:
    return [name for name in seat.record.players if name not in (seat.name, *seat.seen)]


def _evil_aboard(seat: Seat) -> int:
    known = (*seat.seen, seat.name) if seat.role.evil else seat.seen
    return sum(name in known for name in seat.team)


def _favourites(seat: Seat) -> list[tuple[str, ...]]:
    """The likeliest clean teams; on ties, subsets of the largest success, then supersets."""
    record = seat.record
    size = len(record.players)
    evil = allowed_sets(record)
    evil = evil[evil[:, record.players.index(seat.name)] == 0]
    clean = (groups(size, record.team_size) @ evil.T == 0).sum(1)
    teams = combinations(record.players, record.team_size)
    best = [team for team, top in zip(teams, clean == clean.max(), strict=True) if top]
    successes = [set(past.team) for past in record.quests if not past.fails]
    proven = max(successes, key=len) if successes else set()
    inside = [team for team in best if proven.issuperset(team)]
    return inside or [team for team in best if proven.issubset(team)] or best
