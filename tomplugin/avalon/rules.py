"""The rules of Avalon: roles, what each learns at night, and the size of each quest."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from tomplugin.errors import InputError, TomError
from tomplugin.roles import Deck

EVIL_COUNT = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}
TEAM_SIZES = {
    5: (2, 3, 2, 3, 3),
    6: (2, 3, 4, 3, 4),
    7: (2, 3, 3, 4, 4),
    8: (3, 4, 4, 5, 5),
    9: (3, 4, 4, 5, 5),
    10: (3, 4, 4, 5, 5),
}
ATTEMPTS = 5
QUESTS_TO_WIN = 3


class RuleError(TomError):
    """A set-up, a move or a logged game breaks the rules."""


class Role(StrEnum):
    """A role card."""

    SERVANT = "servant"
    MERLIN = "merlin"
    PERCIVAL = "percival"
    MINION = "minion"
    ASSASSIN = "assassin"
    MORGANA = "morgana"
    MORDRED = "mordred"
    OBERON = "oberon"

    @property
    def evil(self) -> bool:
        """Whether this role is on the evil side."""
        return self not in (Role.SERVANT, Role.MERLIN, Role.PERCIVAL)

    @property
    def sees(self) -> frozenset["Role"]:
        """The roles whose holders are pointed out at night, without saying which is which."""
        return _SEES.get(self, frozenset())

    @property
    def phrase(self) -> str:
        """The role as it is named in a sentence: "Merlin", "a servant", "the Assassin"."""
        if self in (Role.SERVANT, Role.MINION):
            return f"a {self}"
        return "the Assassin" if self is Role.ASSASSIN else self.title()


_PLOTTERS = frozenset({Role.MINION, Role.ASSASSIN, Role.MORGANA, Role.MORDRED})
_SEES = {
    Role.MERLIN: _PLOTTERS - {Role.MORDRED} | {Role.OBERON},
    Role.PERCIVAL: frozenset({Role.MERLIN, Role.MORGANA}),
    **dict.fromkeys(_PLOTTERS, _PLOTTERS),
}
ALIASES = {
    **dict.fromkeys(["bad", "baddie", "spy", "spies", "traitor", "villain"], "evil"),
    **dict.fromkeys(["loyal", "innocent"], "good"),
    "wizard": "merlin",
    "percy": "percival",
}
_KNIFE = (Role.ASSASSIN, Role.MORDRED, Role.MORGANA, Role.OBERON)


def check_size(players: int) -> None:
    """Refuse a table that is too small or too large."""
    if players not in EVIL_COUNT:
        raise RuleError(f"Avalon takes 5 to 10 players, not {players}.")


def fails_needed(players: int, quest: int) -> int:
    """How many fail cards sink a quest, counted from 0."""
    return 2 if quest == 3 and players >= 7 else 1


class Setup(BaseModel):
    """What everyone knows before the deal: the role cards in play, and the house rule."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    roles: tuple[Role, ...]
    fifth_unvoted: bool = False
    """The fifth team goes without a vote. Otherwise a fifth rejection loses good the game."""

    @classmethod
    def of(
        cls,
        players: int = 5,
        special: Iterable[str] = ("merlin", "assassin"),
        *,
        fifth_unvoted: bool = False,
    ) -> Self:
        """The `special` roles, and servants and minions for the other seats.

        >>> [str(role) for role in Setup.of(5, ["merlin", "morgana"]).roles]
        ['servant', 'servant', 'merlin', 'assassin', 'morgana']
        """
        check_size(players)
        roles = [role_named(name) for name in special]
        minions = EVIL_COUNT[players] - sum(role.evil for role in roles)
        if Role.MERLIN in roles and Role.ASSASSIN not in roles and minions > 0:
            roles.append(Role.ASSASSIN)
            minions -= 1
        roles += [Role.MINION] * minions
        roles += [Role.SERVANT] * (players - len(roles))
        if minions < 0 or len(roles) > players:
            evil = EVIL_COUNT[players]
            raise RuleError(
                f"Those roles do not fit {players} players: {players - evil} are good, {evil} evil."
            )
        return cls(roles=tuple(sorted(roles, key=list(Role).index)), fifth_unvoted=fifth_unvoted)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        check_size(self.players)
        evil = sum(role.evil for role in self.roles)
        if evil != EVIL_COUNT[self.players]:
            raise RuleError(f"{self.players} players have {EVIL_COUNT[self.players]} evil roles.")
        for role, count in Counter(self.roles).items():
            if count > 1 and role not in (Role.SERVANT, Role.MINION):
                raise RuleError(f"Only one player can be {role.phrase}.")
        if Role.PERCIVAL in self.roles and Role.MERLIN not in self.roles:
            raise RuleError("Percival needs Merlin in the game.")
        if Role.MERLIN in self.roles and self.assassin is None:
            raise RuleError("Merlin needs the Assassin in the game.")
        return self

    @property
    def players(self) -> int:
        """How many play."""
        return len(self.roles)

    @property
    def deck(self) -> Deck:
        """These cards, for `tomplugin.roles`."""
        return deck_of(self.roles)

    @property
    def assassin(self) -> Role | None:
        """Who tries to name Merlin: the Assassin, or else Mordred, Morgana or Oberon."""
        if Role.MERLIN not in self.roles:
            return None
        return next((role for role in _KNIFE if role in self.roles), None)


def deck_of(cards: tuple[Role, ...]) -> Deck:
    """Return the deck of these cards. It lists every `Role` in order, in play or not."""
    return _deck(tuple(map(cards.count, Role)))


@cache
def _deck(counts: tuple[int, ...]) -> Deck:
    return Deck(
        dict(zip(Role, counts, strict=True)),
        evil=[role for role in Role if role.evil],
        sees={role: role.sees for role in Role},
        aliases=ALIASES,
    )


def role_named(name: str) -> Role:
    """Return a role by its name, in any letter case."""
    try:
        return Role(str(name).strip().lower())
    except ValueError:
        raise InputError(f"Unknown role {name!r}. The roles are {', '.join(Role)}.") from None
