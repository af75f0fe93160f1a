"""Players that need no model. Each is given one seat, and nothing else of the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.roles import Table
from tomplugin.werewolf._game import SEER, WOLF, Phase

Remark = tuple[str, tuple[Fact, ...]]
"""Words, and what they claim."""


@dataclass(frozen=True)
class Seat:
    """All that the player to move knows."""

    view: View
    table: Table
    phase: Phase
    options: list[str]
    random: Random

    @property
    def name(self) -> str:
        """The player."""
        return self.view.chain[0]

    def knows(self, player: str, role: str) -> bool:
        """Return whether this player knows that someone has a role."""
        return self.view.get(player, "role") == role

    def likeliest(self, chances: Mapping[str, float]) -> str:
        """Return the option with the best chance. A werewolf never names another."""
        is_wolf = self.knows(self.name, WOLF)
        options = [one for one in self.options if not (is_wolf and self.knows(one, WOLF))]
        self.random.shuffle(options)
        return max(options, key=lambda one: round(chances.get(one, 0), 6))


class RandomBot:
    """Says nothing, and names anyone at random, though as a werewolf never another."""

    def remark(self, seat: Seat) -> Remark | None:
        """Return what to say, in the night channel or to the village."""
        return None

    def choice(self, seat: Seat) -> str:
        """Return whom to kill, inspect or vote against."""
        return seat.likeliest({})


class BeliefBot:
    """Plays by its posterior. As the seer it names a werewolf; an accused werewolf lies."""

    def remark(self, seat: Seat) -> Remark | None:
        """Return what to say, in the night channel or to the village."""
        if seat.phase == "plot":
            return f"Let us take {self.choice(seat)}.", ()
        if accused := _accused(seat):
            facts = Fact(seat.name, "role", SEER), Fact(accused, "role", WOLF)
            return f"I am the seer. {accused} is a werewolf.", facts
        # A hunch claims nothing: bots that weigh each other's hunches turn on whoever speaks.
        return f"I suspect {self.choice(seat)}.", ()

    def choice(self, seat: Seat) -> str:
        """Return whom to kill, inspect or vote against."""
        posterior = seat.table.posterior(seat.view)
        if seat.phase in ("plot", "kill"):
            return seat.likeliest(posterior.chances(SEER))
        if seat.phase == "inspect":
            return seat.likeliest({one: p * (p < 1) for one, p in posterior.chances(WOLF).items()})
        # A werewolf goes along with whomever it expects the good players to suspect.
        judge = posterior.of("good") if seat.knows(seat.name, WOLF) else posterior
        return seat.likeliest(judge.chances(WOLF))


def _accused(seat: Seat) -> str | None:
    """Return whom to denounce as the seer: a werewolf that was seen, or one's own accuser."""
    if seat.knows(seat.name, SEER):
        return next((one for one in seat.options if seat.knows(one, WOLF)), None)
    claims = seat.view.claims(seat.name, "role") if seat.knows(seat.name, WOLF) else []
    accusers = [claim.speaker for claim in claims if claim.value == WOLF]
    return next((one for one in seat.options if one in accusers), None)
