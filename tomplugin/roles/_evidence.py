"""Evidence about a deal. Hard evidence rules deals out, and soft evidence weighs the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from tomplugin.beliefs.audiences import Audience
from tomplugin.errors import InputError
from tomplugin.roles._deals import Deals
from tomplugin.roles._deck import EVIL, Array, Words, listed

BETRAYAL = 0.3
"""How readily an evil player turns on a known ally, beside turning on anyone else."""


class Likelihood(Protocol):
    """Evidence that can be weighed by itself."""

    def log_likelihood(self, deals: Deals) -> Array:
        """Return the log chance of this under each deal, up to a constant."""


@dataclass(frozen=True)
class Among:
    """Hard evidence: so many of these players hold a role, or are on a side.

    A quest with one fail is `Among(team, "evil", at_least=1)`.
    """

    players: Words
    what: Words
    at_least: int = 1
    at_most: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(dict.fromkeys(listed(self.players))))
        object.__setattr__(self, "what", listed(self.what))
        if self.at_most == 0:
            object.__setattr__(self, "at_least", 0)
        most = len(listed(self.players)) if self.at_most is None else self.at_most
        if not 0 <= self.at_least <= most:
            raise InputError(f"No count is at least {self.at_least} and at most {most}.")
        object.__setattr__(self, "at_most", most)

    def allows(self, deals: Deals) -> Array:
        """Return, for each deal, whether this is true of it."""
        count = np.zeros(len(deals), np.int8)
        for player in self.players:
            count += deals.holds(player, self.what)
        return np.asarray((count >= self.at_least) & (count <= (self.at_most or 0)))

    def log_likelihood(self, deals: Deals) -> Array:
        return np.where(self.allows(deals), 0.0, -np.inf)


def holds(player: str, what: Words) -> Among:
    """Return hard evidence that a player has a role or side: a seer's result, a revealed card."""
    return Among(player, what)


@dataclass(frozen=True)
class Vote:
    """Soft evidence: a vote against a player, which an ally who knows them seldom casts."""

    voter: str
    against: str

    def log_likelihood(self, deals: Deals) -> Array:
        evil = deals.holds(self.voter, EVIL)
        spared = {
            other: evil & deals.sees(self.voter, other) & deals.holds(other, EVIL)
            for other in deals.players
        }
        choices = len(deals.players) - 1 - (1 - BETRAYAL) * sum(spared.values())
        target = deals.players[deals.seat(self.against)]
        return np.asarray(np.log(np.where(spared[target], BETRAYAL, 1) / choices))


@dataclass(frozen=True)
class Behaviour:
    """Soft evidence of your own: `chance(deals)` says how likely it was under each deal."""

    chance: Callable[[Deals], Array]

    def log_likelihood(self, deals: Deals) -> Array:
        chances = np.asarray(self.chance(deals), float)
        if chances.shape != (len(deals),) or not (np.isfinite(chances) & (chances >= 0)).all():
            raise InputError("A behaviour gives one chance for each deal, and none below 0.")
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(chances))


@dataclass(frozen=True)
class Claim:
    """Soft evidence: someone says that a player holds a role, or is on a side."""

    speaker: str
    subject: str
    what: Words
    confidence: float = 1.0
    """How sure it is that the words say this."""
    expected: float | None = None
    """How likely it already looked, when it was said, to a good speaker with no secrets. To say
    what everyone thinks shows no knowledge. By default, as likely as at the start."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "what", listed(self.what))
        if not (0 <= self.confidence <= 1 and 0 <= (self.expected or 0) <= 1):
            raise InputError("A claim's confidence and expectation are from 0 to 1.")


Evidence = Likelihood | Claim


class Clue(NamedTuple):
    """A piece of evidence, and who has it: everyone, if the audience is `None`."""

    evidence: Evidence
    audience: Audience | None = None


def known_to(player: str, clues: Iterable[Clue]) -> tuple[Clue, ...]:
    """Return the clues that a player has, with the audiences that they take them to have."""
    return tuple(
        Clue(evidence, audience and audience.taken_by(player))
        for evidence, audience in clues
        if audience is None or player in audience.perceivers
    )
