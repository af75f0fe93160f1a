"""Plain sentences for actions that came without words of their own."""

from collections.abc import Sequence

from tomplugin.beliefs.actions import (
    Action,
    Attend,
    CatchUp,
    Change,
    Container,
    Enter,
    Grant,
    Leave,
    Look,
    Membership,
    Mute,
    Publish,
    Say,
    Trust,
)
from tomplugin.beliefs.facts import HERE, LOCATION, Fact


def describe(action: Action) -> str:
    """Return one sentence that says what an action's audience perceives, and no more."""
    if isinstance(action, Change):
        return _change(action)
    if isinstance(action, Enter):
        place = f"entered {the(action.place)}" if _is_named(action.place) else "arrived"
        things = f" with {listed([the(one) for one in action.carrying])}" if action.carrying else ""
        return f"{listed(action.people)} {'secretly ' if action.secretly else ''}{place}{things}."
    if isinstance(action, Leave):
        place = f" {the(action.place)}" if _is_named(action.place) else ""
        return f"{listed(action.people)} left{place}."
    if isinstance(action, Container):
        return _container(action)
    if isinstance(action, Look):
        return f"{action.by} looked in {the(action.target)}."
    if isinstance(action, Attend):
        verb = "started" if action.attentive else "stopped"
        return f"{listed(action.people)} {verb} paying attention."
    if isinstance(action, Membership):
        verb = "joined" if action.member else "left"
        return f"{listed(action.people)} {verb} the channel {action.channel}."
    if isinstance(action, CatchUp):
        return f"{action.by} filled in {listed(action.people)}."
    if isinstance(action, Mute):
        return "You are muted, and cannot speak." if action.muted else "You may speak again."
    if isinstance(action, Grant | Publish | Trust) or not action.facts:
        return ""
    claims = listed([statement(fact) for fact in action.facts])
    return f"{action.speaker} said that {claims}." if isinstance(action, Say) else _sentence(claims)


def statement(fact: Fact) -> str:
    """Return a fact as a clause, such as "the key is in the drawer"."""
    subject = the(fact.subject)
    if fact.attribute != LOCATION:
        value = "no longer known" if fact.value is None else fact.value
        if fact.attribute == "value":
            return f"{subject} is {value}"
        return f"the {fact.attribute} of {subject} is {value}"
    if fact.value is None:
        return f"{subject} is gone"
    if fact.value == HERE:
        return f"{subject} is here"
    preposition = "on" if fact.kind == "surface" else "with" if fact.kind == "person" else "in"
    return f"{subject} is {preposition} {the(fact.value)}"


def the(name: str | None) -> str:
    """Return a name with its article, unless it has one or is a proper name."""
    name = name or ""
    bare = name[:1].islower() and not name.startswith(("the ", "a ", "an "))
    return f"the {name}" if bare else name


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """Return words joined as in "Ana, Ben and Cleo"."""
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def _is_named(place: str | None) -> bool:
    return place is not None and place != HERE


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def _change(action: Change) -> str:
    subject, attribute, value = action.subject, action.attribute, action.value
    if action.by is None or value is None:
        return _sentence(statement(Fact(subject, attribute, value, action.kind)))
    if attribute == LOCATION:
        if value == action.by:
            return f"{action.by} took {the(subject)}."
        return f"{action.by} moved {the(subject)} to {the(value)}."
    return f"{action.by} changed the {attribute} of {the(subject)} to {value}."


def _container(action: Container) -> str:
    name = the(action.name)
    if action.by and action.open is not None:
        return f"{action.by} {'opened' if action.open else 'closed'} {name}."
    states = [] if action.open is None else ["open" if action.open else "closed"]
    states += ["transparent"] if action.transparent else []
    states += [] if action.label is None else [f'labelled "{action.label}"']
    return _sentence(f"{name} is {listed(states) or 'here'}")
