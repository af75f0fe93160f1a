"""The people and properties of a puzzle.

A puzzle is read twice. "Everyone" and "black" (as the opposite of red) can be given a meaning
only when all of it is known, so the first reading just fills the scene, which is then settled.
"""

from collections.abc import Iterator
from itertools import combinations

from tomplugin.limits import enforce
from tomplugin.logic.english import words
from tomplugin.logic.english.traits import Seen, Trait
from tomplugin.logic.errors import PuzzleError
from tomplugin.logic.formulas import Formula, all_of, atom, exactly

PEOPLE = 100
TRAITS = 100
STEPS = 50_000
WORLD = ""
"""The owner of a fact about no one, such as "the door is locked"."""

_STAND_INS = ("\0a", "\0b")


class PuzzleScene:
    """Who there is, and which yes-or-no facts about them the puzzle turns on."""

    def __init__(self) -> None:
        self.settled = False
        self.count: int | None = None
        self.listed: list[str] = []
        """The people that the puzzle introduces, as opposed to those it only mentions."""
        self.people: list[str] = []
        self.traits: dict[Trait, Trait] = {}
        self.world_traits: dict[Trait, Trait] = {}
        self.alternatives: list[tuple[Trait, ...]] = []
        """Sets of traits of which each owner has exactly one."""
        self.dealt: dict[str, Seen | None] = {}
        """Things that everyone has, and who can tell how they are. `None` is everyone."""
        self.mentions: list[Trait] = []
        self._steps = 0
        self._same: dict[Trait, Trait] = {}
        self._opposite: dict[Trait, Trait] = {}

    @property
    def everyone(self) -> tuple[str, ...]:
        """All the people. Until the scene is settled, two stand-ins."""
        return tuple(self.people) if self.settled else _STAND_INS

    def spend(self) -> None:
        """Count a step of reading. Quantifiers multiply them, so a short text can take many."""
        self._steps += 1
        enforce("steps to read the puzzle", self._steps, STEPS)

    def person(self, name: str) -> str:
        """Note that the puzzle speaks of `name`, and return it as first spelt."""
        for known in self.people:
            if known.casefold() == name.casefold():
                return known
        self.people.append(name)
        enforce("people in a puzzle", len(self.people), PEOPLE)
        return name

    def fact(self, owner: str, trait: Trait) -> Formula:
        """That `owner` has `trait`."""
        if not self.settled:
            (self.world_traits if owner == WORLD else self.traits).setdefault(trait, trait)
            self.mentions.append(trait)
            enforce("properties in a puzzle", len(self.traits) + len(self.world_traits), TRAITS)
        trait = self._same.get(trait, trait)
        if trait in self._opposite:
            return ~self.fact(owner, self._opposite[trait])
        return atom(self.wording(owner, trait))

    def wording(self, owner: str, trait: Trait) -> str:
        """The fact as a clause, which is also the name of its atom."""
        if owner == WORLD:
            return self.world_traits[trait].wording.removeprefix("'s ")
        return owner + self.traits[trait].wording

    def topic(self, trait: Trait) -> object:
        """What `trait` has in common with those that it is tied to."""
        trait = self._same.get(trait, trait)
        return trait.thing or self._opposite.get(trait, trait)

    def basic_traits(self, thing: str | None = None) -> list[Trait]:
        """People's traits that have an atom of their own: all, or those of one `thing`."""
        return [
            trait
            for trait in self.traits
            if trait not in self._same
            and trait not in self._opposite
            and thing in (None, trait.thing)
        ]

    def facts(self) -> Iterator[tuple[str, Trait]]:
        """The owner and trait of each atom, a person's side by side."""
        yield from ((WORLD, trait) for trait in self.world_traits if trait not in self._opposite)
        traits = self.basic_traits()
        yield from ((person, trait) for person in self.people for trait in traits)

    def settle(self) -> None:
        """End the first reading."""
        self._settle_people()
        for trait in self.traits:
            owned = [other for other in self.traits if other.thing and other.value == trait.value]
            if trait.thing:
                drawn = trait.seen == "drawn" and trait.thing not in self.dealt
                owned = [other for other in owned if drawn and other.thing in self.dealt]
            if len(owned) == 1:
                # "Is muddy", where only foreheads are; "rolled an odd number", where dice are odd.
                self._same[trait] = owned[0]
        known = [*self.basic_traits(), *self.world_traits]
        declared = {trait for options in self.alternatives for trait in options}
        for one, other in combinations(known, 2):
            pair = (one.value, other.value)
            opposed = pair in words.OPPOSITES or pair[::-1] in words.OPPOSITES
            if opposed and one.thing == other.thing and not declared & {one, other}:
                self.alternatives.append((one, other))
                declared |= {one, other}
        self._opposite = {pair[1]: pair[0] for pair in self.alternatives if len(pair) == 2}
        self.settled = True

    def laws(self) -> list[Formula]:
        """What holds by the meaning of the words."""
        laws = [
            exactly(1, (self.fact(person, trait) for trait in options))
            for options in self.alternatives
            if len(options) > 2
            for person in self.people
        ]
        for owners, traits in ((self.people, self.traits), ([WORLD], self.world_traits)):
            colours = [trait for trait in traits if trait.thing and trait.value in words.COLOURS]
            laws += [
                ~all_of([self.fact(owner, one), self.fact(owner, other)])
                for one, other in combinations(colours, 2)
                if one.thing == other.thing
                and not any({one, other} <= set(options) for options in self.alternatives)
                for owner in owners
            ]
        return laws

    def _settle_people(self) -> None:
        if self.listed and self.count in (None, len(self.listed)):
            strangers = [person for person in self.people if person not in self.listed]
            if strangers:
                raise PuzzleError(f"{strangers[0][:40]} is not one of the puzzle's people.")
        if self.count is not None and len(self.people) > self.count:
            named = ", ".join(self.people)[:200]
            raise PuzzleError(f"The puzzle has {self.count} people, and names more: {named}.")
        enforce("people in a puzzle", self.count or 0, PEOPLE)
        self.people = [*self.listed, *(name for name in self.people if name not in self.listed)]
        self.people += [f"person {n + 1}" for n in range(len(self.people), self.count or 0)]
        if not self.people:
            raise PuzzleError("The puzzle does not say who, or how many, the people are.")
