"""The deck: the role cards in play, their sides, and what each role is shown."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomplugin.beliefs.names import checked, fold, unknown
from tomplugin.errors import InputError
from tomplugin.limits import enforce

Array = NDArray[Any]
Words = str | Iterable[str]

GOOD, EVIL = "good", "evil"
MOST_PLAYERS = 30
MOST_ROLES = 30
MOST_DEALS = 2_000_000


class Deck:
    """What everyone knows before the deal. Build it once: results are cached for each deck.

    >>> Deck({"werewolf": 2, "seer": 1, "villager": 4}, evil="werewolf").named("good")
    ('seer', 'villager')

    Args:
        cards: How many there are of each role, or a list with a role for each player.
        evil: The roles that lie to win. The others are good.
        sees: For a role, the roles whose holders are pointed out to it at the start, without
            saying which is which.
        informed: Roles that find out about others as the game goes on, as a seer does.
        aliases: Other words for a role or a side, or a word for several roles.
    """

    def __init__(
        self,
        cards: Mapping[str, int] | Iterable[str],
        *,
        evil: Words,
        sees: Mapping[str, Words] | None = None,
        informed: Words = (),
        aliases: Mapping[str, Words] | None = None,
    ) -> None:
        self.cards: Mapping[str, int] = _counted(cards)
        self.roles = tuple(self.cards)
        self._named: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._words = {fold(role): frozenset([role]) for role in self.roles}
        if len(self._words.keys() - {GOOD, EVIL}) < len(self.roles):
            raise InputError("Each role needs a name of its own, other than good and evil.")
        self._words[EVIL] = frozenset(self.named(evil))
        self._words[GOOD] = frozenset(self.roles) - self._words[EVIL]
        for word, meaning in (aliases or {}).items():
            self._words.setdefault(fold(word), frozenset(self.named(meaning)))
        self.words = tuple(self._words)
        """Every word for a role, a side or a group of roles."""
        self.informed = self.named(informed)
        self.sees: dict[str, tuple[str, ...]] = dict.fromkeys(self.roles, ())
        for watchers, shown in (sees or {}).items():
            self.sees |= dict.fromkeys(self.named(watchers), self.named(shown))

    def __len__(self) -> int:
        return sum(self.cards.values())

    def __contains__(self, word: str) -> bool:
        return fold(word) in self._words

    def named(self, what: Words) -> tuple[str, ...]:
        """Return the roles that a role, a side, an alias or a list of these stands for."""
        if (words := listed(what)) not in self._named:
            self._named[words] = self._resolved(words)
        return self._named[words]

    def _resolved(self, words: tuple[str, ...]) -> tuple[str, ...]:
        found: set[str] = set()
        for word in words:
            if word not in self:
                raise unknown(word, self._words, "role")
            found |= self._words[fold(word)]
        return tuple(role for role in self.roles if role in found)

    def role(self, word: str) -> str:
        """Return the one role that a word stands for."""
        if len(roles := self.named(word)) != 1:
            raise InputError(f"{word!r} is not one role.")
        return roles[0]

    def side(self, role: str) -> str:
        """Return "good" or "evil"."""
        return EVIL if self.role(role) in self._words[EVIL] else GOOD

    def mask(self, what: Words) -> Array:
        """Return, for each of `roles`, whether `what` stands for it."""
        named = self.named(what)
        return np.array([role in named for role in self.roles])

    def __repr__(self) -> str:
        return f"<Deck of {', '.join(f'{n} {role}' for role, n in self.cards.items() if n)}>"


def listed(words: Words) -> tuple[str, ...]:
    """Return one word or several as a tuple."""
    if isinstance(words, str):
        return (words,)
    given = tuple(words) if isinstance(words, Iterable) else (words,)
    for word in given:
        if not isinstance(word, str):
            raise InputError(f"A player or role is named by text, not {type(word).__name__}.")
    return given


def _counted(cards: Mapping[str, int] | Iterable[str]) -> dict[str, int]:
    counts = cards if isinstance(cards, Mapping) else Counter(listed(cards))
    for role, count in counts.items():
        checked(role, "role")
        if not isinstance(count, int) or count < 0:
            raise InputError(f"The number of {role} cards is a whole number, not {count!r}.")
    if (players := sum(counts.values())) < 2:
        raise InputError("A deck needs at least two cards.")
    enforce("players", players, MOST_PLAYERS)
    enforce("roles", len(counts), MOST_ROLES)
    enforce("ways to deal", factorial(players) // prod(map(factorial, counts.values())), MOST_DEALS)
    return {str(role): count for role, count in counts.items()}
