"""What a player must offer."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from tomplugin.avalon.rules import RuleError
from tomplugin.avalon.seat import Seat


class NoLegalMoveError(RuleError):
    """A player gives up on this turn. A belief bot then moves for them, visibly."""


@runtime_checkable
class Player(Protocol):
    """Five decisions. Each is made from `seat` alone, so one object can play several seats."""

    def propose(self, seat: Seat) -> Sequence[str]:
        """A team of `seat.record.team_size` names."""

    def talk(self, seat: Seat) -> str | None:
        """A remark on `seat.team`, or `None` to stay silent."""

    def vote(self, seat: Seat) -> bool:
        """Whether to approve `seat.team`."""

    def quest(self, seat: Seat) -> bool:
        """Whether to play success. Only evil players are asked."""

    def assassinate(self, seat: Seat) -> str:
        """The player to name as Merlin."""
