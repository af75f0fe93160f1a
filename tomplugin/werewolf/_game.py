"""The rules: whose move it is, and the events that each move leads to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, Self

from pydantic import BaseModel

from tomplugin.beliefs.actions import Action, Membership, Mute
from tomplugin.caching import text_cache
from tomplugin.errors import InputError
from tomplugin.roles import Deck, Table, Vote, holds

WOLF, SEER, VILLAGER = "werewolf", "seer", "villager"
NIGHT = "night"
"""The werewolves' channel."""
NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jude", "Kit", "Lena")
_FEWEST = 5

Phase = Literal["plot", "kill", "inspect", "talk", "vote"]
SPOKEN = ("plot", "talk")
"""The phases whose move is a remark. In the others it is a name."""


def seats(players: int | Sequence[str]) -> tuple[str, ...]:
    """Return the players' names, given those or how many there are."""
    count = players if isinstance(players, int) else len(players)
    if isinstance(players, str) or not _FEWEST <= count <= len(NAMES):
        raise InputError(f"`players` is a number from {_FEWEST} to {len(NAMES)}, or so many names.")
    return NAMES[:players] if isinstance(players, int) else tuple(players)


@text_cache(maxsize=16)
def table_of(players: tuple[str, ...]) -> Table:
    """Return the table for these players: one seer, and a werewolf for about every four."""
    wolves = (len(players) + 1) // 4
    cards = {WOLF: wolves, SEER: 1, VILLAGER: len(players) - wolves - 1}
    deck = Deck(cards, evil=WOLF, sees={WOLF: WOLF}, informed=SEER, aliases={"wolf": WOLF})
    return Table(deck, players)


class Game(BaseModel):
    """The host's side of a game, hidden roles included."""

    seed: int
    players: tuple[str, ...]
    roles: dict[str, str]
    dead: list[str] = []
    day: int = 1
    phase: Phase = "plot"
    waiting: list[str] = []
    """Those who have yet to move in this phase, in order."""
    choices: dict[str, str] = {}
    victim: str | None = None

    @classmethod
    def deal(cls, players: int | Sequence[str], seed: int) -> tuple[Self, list[Action]]:
        """Return a new game, and the actions that open it."""
        table = table_of(seats(players))
        game = cls(seed=seed, players=table.players, roles=table.shuffle(seed))
        den = Membership(channel=NIGHT, people=tuple(game.living(WOLF)))
        return game, [*table.deal(game.roles), den, *game._night()]

    @property
    def table(self) -> Table:
        """What is public about this game."""
        return table_of(self.players)

    @property
    def winner(self) -> str | None:
        """The village once no werewolf lives, or the werewolves once they are half the living."""
        if not (wolves := len(self.living(WOLF))):
            return "village"
        return "werewolves" if 2 * wolves >= len(self.living()) else None

    @property
    def options(self) -> list[str]:
        """Whom the player to move may name."""
        spared = self.living(WOLF) if self.phase in ("plot", "kill") else self.waiting[:1]
        return [name for name in self.living() if name not in spared]

    def living(self, role: str | None = None) -> list[str]:
        """Return the living players, or those of them with a role."""
        alive = (name for name in self.players if name not in self.dead)
        return [name for name in alive if role in (None, self.roles[name])]

    def random(self, use: str) -> Random:
        """Return a generator seeded anew for each move, so that a resumed game goes the same."""
        return Random(f"{self.seed}/{self.day}/{self.phase}/{use}")

    def move(self, choice: str | None = None) -> list[Action]:
        """End the next player's move, with one of `options` unless it was a remark."""
        player = self.waiting.pop(0)
        if choice:
            self.choices[player] = choice
        actions: list[Action] = []
        while not self.waiting and not self.winner:
            actions += self._end_phase()
        if self.winner:
            actions.append(self.table.show(f"The game is won by the {self.winner}."))
        return actions

    def _end_phase(self) -> Iterator[Action]:
        show, choices, chosen = self.table.show, self.choices, self._most_chosen()
        self.choices = {}
        match self.phase:
            case "plot":
                self.phase, self.waiting = "kill", self.living(WOLF)
            case "kill":
                yield show(f"The pack settles on {chosen}.", to=self.living(WOLF))
                self.phase, self.waiting, self.victim = "inspect", self.living(SEER), chosen
            case "inspect":
                for seer, target in choices.items():
                    role = self.roles[target]
                    yield show(f"You see that {target} is a {role}.", holds(target, role), to=seer)
                yield from self._die(self.victim or "", "was killed in the night")
                self.phase, self.waiting = "talk", self.living()
            case "talk":
                self.phase, self.waiting = "vote", self.living()
            case "vote":
                text = " ".join(f"{one} votes against {other}." for one, other in choices.items())
                yield show(text, *(Vote(*ballot) for ballot in choices.items()))
                yield from self._die(chosen, "is voted out")
                if not self.winner:
                    self.day += 1
                    yield from self._night()

    def _most_chosen(self) -> str:
        counts = Counter(self.choices.values())
        most = [name for name in counts if counts[name] == max(counts.values())]
        return self.random("tie").choice(most) if most else ""

    def _night(self) -> list[Action]:
        self.phase, self.waiting = "plot", self.living(WOLF)
        return [self.table.show(f"Night {self.day} falls.")]

    def _die(self, player: str, how: str) -> Iterator[Action]:
        role = self.roles[player]
        self.dead.append(player)
        yield self.table.show(f"{player} {how}, and was a {role}.", holds(player, role))
        yield Mute(people=(player,), text="You are dead. You watch, and cannot speak.")
