"""How things stand as a text is read: what a later piece is told, and what a fact may retire."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.reading.model.inference import Inference, statement
from tomplugin.reading.model.lines import quoted

AWAY = "away"

_FACTS_SHOWN = 60
_RIVALS = 12
"""How many of a subject's latest facts a new one is compared with."""


class Update(NamedTuple):
    """New facts, the sentence that sums them up, and the older facts that it may contradict."""

    result: str
    rivals: list[Fact]


class Standing:
    """The latest value of each attribute, starting from those of a view."""

    def __init__(self, context: View) -> None:
        self._people = {fold(name) for name in context.people()}
        self._facts: dict[str, dict[str, Fact]] = {}
        self._claimed: deque[Fact] = deque(maxlen=_FACTS_SHOWN)
        self.note(
            Fact(each.subject, each.attribute, each.value, each.kind) for each in context.beliefs()
        )

    def note(self, facts: Iterable[Fact]) -> None:
        """Take in facts."""
        for fact in facts:
            attributes = self._facts.pop(fold(fact.subject), {})
            attributes.pop(fold(fact.attribute), None)
            if fact.value is not None:
                attributes[fold(fact.attribute)] = fact
            self._facts[fold(fact.subject)] = attributes

    def mention(self, claims: Iterable[Fact]) -> None:
        """Take in claims, which change nothing but have put names into use."""
        self._claimed.extend(claims)

    def place(self, people: Sequence[str], place: str | None) -> None:
        """Take in where people are."""
        self._people.update(map(fold, people))
        self.note(Fact(name, LOCATION, place) for name in people)

    def venue(self, speaker: str) -> str:
        """Return where someone speaks: at their own place, or the only one with people in it."""
        places = {
            person: fact.value
            for person in self._people
            if (fact := self._facts.get(person, {}).get(LOCATION)) and fact.value != AWAY
        }
        only = next(iter(places.values())) if len(set(places.values())) == 1 else None
        return places.get(fold(speaker)) or only or HERE

    def is_placed(self, person: str) -> bool:
        """Whether someone is at a known place."""
        fact = self._facts.get(fold(person), {}).get(LOCATION)
        return fact is not None and fact.value != AWAY

    def update(self, facts: Sequence[Fact], result: str | None) -> Update:
        """Take in facts, and return what they may contradict: others of the same subjects.

        Where a person is follows from their movements alone, and is never retired.
        """
        fresh = {(fold(fact.subject), fold(fact.attribute)) for fact in facts}
        stated = [fact for fact in facts if fact.value is not None]
        rivals = [
            fact
            for subject in dict.fromkeys(fold(fact.subject) for fact in stated)
            for attribute, fact in list(self._facts.get(subject, {}).items())[-_RIVALS:]
            if (subject, attribute) not in fresh
            and not (attribute == LOCATION and subject in self._people)
        ]
        self.note(facts)
        return Update(result or " ".join(map(statement, stated)), rivals)

    def shown(self, *, presence: bool = True) -> str:
        """Return the latest facts, as a prompt shows them, with or without who is just "here"."""
        facts = [fact for attributes in self._facts.values() for fact in attributes.values()]
        facts = [fact for fact in facts if presence or fact.value != HERE]
        lines = [quoted(fact[:3]) for fact in facts[-_FACTS_SHOWN:]]
        lines += [f"{quoted(fact[:3])} (claimed)" for fact in self._claimed]
        return "\n".join(lines) or "(none)"


def retired(updates: Sequence[Update], inference: Inference | None) -> list[tuple[Fact, ...]]:
    """Return, for each update, facts that say that the rivals it contradicts no longer hold."""
    pairs = [(update.result, statement(rival)) for update in updates for rival in update.rivals]
    if inference is None or not pairs:
        return [() for _ in updates]
    verdicts = iter(inference.contradicts(pairs))
    return [
        tuple(Fact(old.subject, old.attribute, None) for old in update.rivals if next(verdicts))
        for update in updates
    ]
