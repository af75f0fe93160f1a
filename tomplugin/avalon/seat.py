"""What a player is handed when it is their turn: their own view, and nothing else."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from tomplugin.avalon.events import card_on
from tomplugin.avalon.inference.distribution import Distribution, Secrets, distribution
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, Setup
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.roles._facts import APPEARANCE, ROLE


class TableRemark(NamedTuple):
    """A line of table talk, about the round with this index."""

    round: int
    speaker: str
    text: str


@dataclass(frozen=True)
class Seat:
    """One player's side of the table. Whatever is not public is read from `view`."""

    name: str
    view: View
    setup: Setup
    record: Record
    remarks: tuple[TableRemark, ...]
    dice: bytes
    """The seed of `random`."""

    @cached_property
    def role(self) -> Role:
        return Role(str(self.view.get(self.name, ROLE)))

    @cached_property
    def seen(self) -> tuple[str, ...]:
        """The players pointed out at night."""
        others = (name for name in self.record.players if name != self.name)
        return tuple(name for name in others if self.view.get(name, APPEARANCE))

    @cached_property
    def secrets(self) -> Secrets:
        quests = range(len(self.record.quests) if self.role.evil else 0)
        failed = (quest for quest in quests if self.view.get(self.name, card_on(quest)) == "fail")
        return Secrets(self.name, self.role, self.seen, tuple(failed))

    @property
    def beliefs(self) -> Distribution:
        """This player's distribution over the deals."""
        return distribution(self.record, self.setup, self.secrets)

    @property
    def team(self) -> tuple[str, ...]:
        """The team on the table, if there is one."""
        return self.record.pending.team if self.record.pending else ()

    def player(self, written: str) -> str:
        """The player whose name this is, whatever its letter case."""
        named = [name for name in self.record.players if fold(name) == fold(written)]
        return self.record.seated(named or [written])[0]

    @cached_property
    def random(self) -> Random:
        """Randomness for this turn. A bot that uses no other plays the same in a resumed game."""
        return Random(self.dice)
