"""A stronger baseline: naive play, with an Assassin who counts votes."""

from collections.abc import Collection

from tomplugin.avalon.players.naive import NaiveBot
from tomplugin.avalon.record import Record
from tomplugin.avalon.seat import Seat


class CountingBot(NaiveBot):
    """Plays as `NaiveBot`, but names as Merlin whoever least often sided with evil."""

    def assassinate(self, seat: Seat) -> str:
        counts = sidings(seat.record, {seat.name, *seat.seen})
        least = min(counts.values())
        return seat.random.choice([name for name in counts if counts[name] == least])


def sidings(record: Record, evil: Collection[str]) -> dict[str, int]:
    """Return how often each other player sided with evil.

    That is to propose or approve a team with evil on it, or to reject one without.
    """
    counts = {name: 0 for name in record.players if name not in evil}
    for past in record.rounds:
        tainted = any(name in evil for name in past.team)
        for name in counts:
            counts[name] += tainted and name == past.leader
            counts[name] += past.approvals is not None and (name in past.approvals) == tainted
    return counts
