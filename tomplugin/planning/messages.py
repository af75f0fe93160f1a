"""The fewest messages that correct everyone's stale beliefs without telling a secret."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError
from tomplugin.narration import statement, the
from tomplugin.planning.cover import cover


class Correction(BaseModel):
    """Some facts, and the people who are to be told them."""

    model_config = ConfigDict(frozen=True)

    to: tuple[str, ...]
    facts: tuple[Fact, ...]
    secret: bool = False
    """It holds a secret that was meant for these people."""

    @property
    def text(self) -> str:
        """The facts in plain words."""
        return " ".join(f"{words[0].upper()}{words[1:]}." for words in map(statement, self.facts))

    def said_by(self, speaker: str) -> Say:
        """Return the message as an action, for `Tracker.record`."""
        return Say(
            speaker=speaker, to=self.to, facts=self.facts, text=self.text, secret=self.secret
        )


class MessagePlan(BaseModel):
    """The messages to send, and the corrections held back because they would tell a secret."""

    model_config = ConfigDict(frozen=True)

    messages: tuple[Correction, ...]
    withheld: tuple[Correction, ...]
    fewest: bool
    """It is proved that fewer messages would not do."""

    def text(self) -> str:
        """Return the plan for a person or a model to read. It does not repeat a withheld value."""
        lines = [f"To {', '.join(message.to)}: {message.text}" for message in self.messages]
        return "\n".join(
            [
                *(lines or ["No message needs to be sent."]),
                *(
                    f"Do not tell {', '.join(held.to)} {_topic(held.facts[0])}: it is private."
                    for held in self.withheld
                ),
            ]
        )


def plan_messages(
    view: View,
    *,
    about: Iterable[str] | None = None,
    secrets: Iterable[str] = (),
    tell_everyone: bool = False,
) -> MessagePlan:
    """Return the fewest messages that bring the others' beliefs into line with `view`.

    Nothing outside the view is used. `about` keeps to some subjects; without it, people's
    whereabouts are left out. `tell_everyone` also informs those who have no belief. What was said
    in secret, or concerns one of `secrets`, goes only to those for whom it was meant.
    """
    if not isinstance(view, View):
        raise InputError(f"Expected a view, such as tracker.view(name), not {type(view).__name__}.")
    view = view.at_their_word()
    others = {person: view.of(person) for person in view.people() if person not in view.chain}
    hidden = _keys(secrets)
    needs: dict[str, set[int]] = {person: set() for person in others}
    allowed: dict[str, set[int]] = {person: set() for person in others}
    facts: list[Fact] = []
    confidential: set[int] = set()
    withheld = []
    for number, belief in enumerate(_topics(view, about)):
        facts.append(Fact(belief.subject, belief.attribute, belief.value, belief.kind))
        theirs = {name: their.get(*facts[-1][:2]) for name, their in others.items()}
        right = {name for name, value in theirs.items() if _agrees(view, belief, value)}
        stale = {name for name, value in theirs.items() if value is not None} - right
        audience = belief.evidence.audience
        meant = (audience.apparent | audience.perceivers | audience.addressed) & others.keys()
        if _is_secret(view, belief, hidden):
            confidential.add(number)
            may_hear = meant
        else:
            may_hear = meant | stale if belief.evidence.private else frozenset(others)
        behind = others.keys() - right if tell_everyone else stale
        for person in may_hear:
            allowed[person].add(number)
        for person in behind & may_hear:
            needs[person].add(number)
        if kept := behind - may_hear:
            withheld.append(Correction(to=tuple(sorted(kept)), facts=(facts[-1],), secret=True))
    wanted = set().union(*needs.values())
    found = cover(
        {person: frozenset(numbers) for person, numbers in needs.items() if numbers},
        {person: frozenset(numbers & wanted) for person, numbers in allowed.items()},
    )
    messages = [
        Correction(
            to=tuple(sorted({person for person, _ in pairs})),
            facts=tuple(facts[number] for number in sorted({number for _, number in pairs})),
            secret=any(number in confidential for _, number in pairs),
        )
        for pairs in found.messages
    ]
    messages.sort(key=lambda message: (message.to, message.text))
    return MessagePlan(messages=tuple(messages), withheld=tuple(withheld), fewest=found.fewest)


def _topics(view: View, about: Iterable[str] | None) -> list[Belief]:
    beliefs = [belief for belief in view.beliefs() if belief.value != HERE]
    if about is not None:
        subjects = _keys(about)
        return [belief for belief in beliefs if fold(belief.subject) in subjects]
    people = _keys(view.people())
    return [b for b in beliefs if fold(b.attribute) != LOCATION or fold(b.subject) not in people]


def _agrees(view: View, belief: Belief, value: str | None) -> bool:
    """Return whether `value` is the belief's, or names the room that holds the thing's box."""
    values = view.path(belief.subject) if fold(belief.attribute) == LOCATION else []
    return any(same(value, other) for other in (belief.value, *values))


def _is_secret(view: View, belief: Belief, hidden: set[str]) -> bool:
    if not hidden.isdisjoint(_keys([belief.subject, belief.value or ""])):
        return True
    return any(
        held.evidence.secret for held in (belief, *view.history(belief.subject, belief.attribute))
    )


def _keys(names: Iterable[str]) -> set[str]:
    return {fold(name) for name in ([names] if isinstance(names, str) else names)}


def _topic(fact: Fact) -> str:
    return f"the {fact.attribute} of {the(fact.subject)}"
