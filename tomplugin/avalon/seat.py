"""What a player is handed when it is their turn: their own view, and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from tomplugin.avalon import events
from tomplugin.avalon.hearing import TableRemark, claims_in
from tomplugin.avalon.inference.distribution import Distribution, Secrets, distribution
from tomplugin.avalon.observing import observed
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, Setup
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.roles import Claim
from tomplugin.roles._facts import APPEARANCE, ROLE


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

    @classmethod
    def observed(
        cls,
        name: str,
        role: Role | str,
        record: Record,
        setup: Setup | None = None,
        *,
        seen: Iterable[str] = (),
        failed: Iterable[int] | None = None,
        remarks: Iterable[tuple[int, str, str]] = (),
        seed: int = 0,
    ) -> Self:
        """Return a seat in a game that another engine runs, from what that player has observed.

        Args:
            setup: The cards in play: by default Merlin, the Assassin, servants and minions.
            seen: The players pointed out at night.
            failed: The quests, from 0, on which this player played a fail, if that is known.
            remarks: The table talk, each as the index of its round, the speaker and the words.
            seed: Settles `random`.
        """
        setup = setup or Setup.of(len(record.players))
        view, record, said = observed(name, role, record, setup, seen, failed, remarks)
        dice = f"{seed} {name} {len(record.rounds)} {len(said)}".encode()
        return cls(name, view, setup, record, said, dice)

    @cached_property
    def role(self) -> Role:
        """This player's own card."""
        return Role(str(self.view.get(self.name, ROLE)))

    @cached_property
    def seen(self) -> tuple[str, ...]:
        """The players pointed out at night."""
        others = (name for name in self.record.players if name != self.name)
        return tuple(name for name in others if self.view.get(name, APPEARANCE))

    @cached_property
    def secrets(self) -> Secrets:
        cards = {
            quest: self.view.get(self.name, events.card_on(quest))
            for quest, past in enumerate(self.record.quests)
            if self.role.evil and self.name in past.team
        }
        failed = tuple(quest for quest, card in cards.items() if card == "fail")
        return Secrets(self.name, self.role, self.seen, failed if all(cards.values()) else None)

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        """What the remarks claim about roles."""
        return claims_in(self.record, self.setup, self.remarks)

    @cached_property
    def beliefs(self) -> Distribution:
        """This player's distribution over the deals, from the night, the play and the talk."""
        return distribution(self.record, self.setup, self.secrets, self.claims)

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
