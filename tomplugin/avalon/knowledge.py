"""A table as a knowledge structure: who could know what, from the night and the quests."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from tomplugin.avalon.inference.distribution import Secrets
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, Setup
from tomplugin.logic import TOP, Formula, Structure, all_of, any_of, atom, exactly, knows

_Sight = frozenset[Role]


class Knowledge:
    """What each player can be sure of. Votes and talk prove nothing, so they play no part.

    An agent of the checker observes the same atoms in every state, while what a player sees
    depends on their role. So each player is one agent for each kind of night sight, and knows
    what the agent of their true role knows.
    """

    def __init__(self, record: Record, setup: Setup) -> None:
        self.players = record.players
        self._cards = Counter(setup.roles)
        self._sights = list(dict.fromkeys(role.sees for role in self._cards))
        self._failed = {number: past for number, past in enumerate(record.quests) if past.fails}

    def is_a(self, name: str, what: str) -> Formula:
        """A player holds a role, or is "good" or "evil"."""
        if what in ("good", "evil"):
            return self._holds(name, (role for role in Role if role.evil == (what == "evil")))
        return self._holds(name, [Role(what)])

    def knows(self, name: str, claim: Formula) -> Formula:
        """A player knows that a claim is true."""
        return any_of(
            self._holds(name, (role for role in Role if role.sees == sight))
            & knows(self._agent(name, sight), claim)
            for sight in self._sights
        )

    def entails(self, secrets: Secrets | None, claim: Formula) -> bool:
        """Whether a claim holds wherever these secrets do, or without them, everywhere."""
        premise = all_of(self._observed(secrets)) if secrets else TOP
        return bool(self._structure.valid(premise.implies(claim)).value)

    @cached_property
    def _structure(self) -> Structure:
        atoms = []
        for name in self.players:
            atoms += [*self._own(name), *(self._shown(name, sight) for sight in self._sights)]
        observes = {
            self._agent(name, sight): [
                *self._own(name),
                *(self._shown(other, sight) for other in self.players),
            ]
            for name in self.players
            for sight in self._sights
        }
        return Structure(atoms, observes, all_of(self._laws()))

    def _laws(self) -> Iterator[Formula]:
        for name in self.players:
            yield exactly(1, (self._holds(name, [role]) for role in self._cards))
            for sight in self._sights:
                yield atom(self._shown(name, sight)).iff(self._holds(name, sight))
        for role, count in self._cards.items():
            yield exactly(count, (self._holds(name, [role]) for name in self.players))
        for number, past in self._failed.items():
            cards = [atom(self._fail(name, number)) for name in past.team]
            for name, card in zip(past.team, cards, strict=True):
                yield card.implies(self.is_a(name, "evil"))
            yield exactly(past.fails or 0, cards)

    def _observed(self, secrets: Secrets) -> Iterator[Formula]:
        yield self._holds(secrets.name, [secrets.role])
        for name in self.players:
            if name != secrets.name:
                shown = atom(self._shown(name, secrets.role.sees))
                yield shown if name in secrets.seen else ~shown
        for number, past in self._failed.items():
            if secrets.name in past.team and secrets.failed is not None:
                card = atom(self._fail(secrets.name, number))
                yield card if number in secrets.failed else ~card

    def _own(self, name: str) -> list[str]:
        quests = [number for number, past in self._failed.items() if name in past.team]
        roles = [f"{name} is {role}" for role in self._cards]
        return roles + [self._fail(name, number) for number in quests]

    def _holds(self, name: str, roles: Iterable[Role]) -> Formula:
        wanted = set(roles)
        return any_of(atom(f"{name} is {role}") for role in self._cards if role in wanted)

    def _agent(self, name: str, sight: _Sight) -> str:
        return f"{name} with sight {self._sights.index(sight)}"

    def _shown(self, name: str, sight: _Sight) -> str:
        return f"{name} shows to sight {self._sights.index(sight)}"

    def _fail(self, name: str, quest: int) -> str:
        return f"{name} failed quest {quest + 1}"
