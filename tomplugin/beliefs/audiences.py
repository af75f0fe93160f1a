"""Audiences: who perceived an event, and who they take to have perceived it."""

from collections.abc import Sequence
from typing import NamedTuple

NOBODY: frozenset[str] = frozenset()


class Audience(NamedTuple):
    """The people of one event. Nobody is in more than one of `open`, `secret` and `missed`."""

    open: frozenset[str] = NOBODY
    """They perceived it, and all know that."""
    secret: frozenset[str] = NOBODY
    """They perceived it, and the others do not know that."""
    missed: frozenset[str] = NOBODY
    """They did not perceive it, and the others think that they did."""
    aware: frozenset[tuple[str, str]] = frozenset()
    """Pairs of a perceiver and someone of whom they know. A pair in both orders is mutual."""
    addressed: frozenset[str] = NOBODY
    """It was also meant for these, who were away. They may be told of it later."""

    @property
    def perceivers(self) -> frozenset[str]:
        """Everyone who perceived it, openly or not."""
        return self.open | self.secret

    @property
    def apparent(self) -> frozenset[str]:
        """Everyone whom an onlooker would take to have perceived it."""
        return self.open | self.missed if self.missed else self.open

    def without(self, people: frozenset[str]) -> "Audience":
        """Return this audience with some people taken out of it altogether."""
        if not people:
            return self
        aware = frozenset(pair for pair in self.aware if people.isdisjoint(pair))
        parts = (self.open - people, self.secret - people, self.missed - people)
        return Audience(*parts, aware, self.addressed - people)

    def taken_by(self, person: str) -> "Audience | None":
        """Return this audience as `person` takes it to be, or `None` if they perceived nothing."""
        if person not in self.open and person not in self.secret:
            return None
        if not (self.secret or self.missed or self.aware):
            return self
        aware = self.aware
        secret = frozenset(one for one in self.secret if one == person or (person, one) in aware)
        apparent = self.apparent
        known = frozenset(
            (knower, other)
            for knower, other in aware
            if (other in secret or (knower in secret and other in apparent))
            and (
                knower == person
                or knower in secret
                or (other == person and (other, knower) in aware)
            )
        )
        return Audience(apparent, secret, NOBODY, known, self.addressed)

    def through(self, chain: Sequence[str]) -> "Audience | None":
        """Return this audience as it stands at the end of a chain, or `None` if it is not there."""
        audience: Audience | None = self
        for person in chain:
            if audience is None:
                break
            audience = audience.taken_by(person)
        return audience

    def reaches(self, chain: Sequence[str]) -> bool:
        """Return whether the event is in the view of a chain."""
        if self.secret or self.missed:
            return self.through(chain) is not None
        return self.open.issuperset(chain)

    def __repr__(self) -> str:
        parts = (f"{name}={sorted(part)}" for name, part in self._asdict().items() if part)
        return f"Audience({', '.join(parts)})"
