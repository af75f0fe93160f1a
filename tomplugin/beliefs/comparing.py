"""Where two views differ, and who is wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.views import View


class Difference(NamedTuple):
    """An attribute on which two views differ. `None` is no belief at all."""

    subject: str
    attribute: str
    first: str | None
    second: str | None


class FalseBelief(NamedTuple):
    """Something that a person believes, and that is not so."""

    person: str
    subject: str
    attribute: str
    believed: str
    actual: str


def differences(first: View, second: View) -> list[Difference]:
    """Return all on which two views differ, apart from merely being in the conversation."""
    beliefs = [*second.beliefs(), *first.beliefs()]
    topics = {(fold(one.subject), fold(one.attribute)): one for one in beliefs if one.value != HERE}
    found = []
    for key, belief in sorted(topics.items(), key=lambda item: item[0]):
        values = first.get(*key), second.get(*key)
        if not same(*values):
            found.append(Difference(belief.subject, belief.attribute, *values))
    return found


def false_beliefs(truth: View, about: Iterable[tuple[str, str]] | None = None) -> list[FalseBelief]:
    """Return what people believe against `truth`, which is reality or someone's own view.

    Having no belief is not a false one, nor is naming the room that holds a thing's box. `about`
    keeps to some pairs of a subject and an attribute.
    """
    held = truth.beliefs() if about is None else [truth.belief(*key) for key in sorted(set(about))]
    facts = [(one.subject, one.attribute, one.value) for one in held if one and one.value]
    found = []
    for person in truth.people() if facts else ():
        theirs = truth.of(person)
        for subject, attribute, actual in facts:
            believed = theirs.get(subject, attribute)
            if believed is None or same(actual, believed) or HERE in (actual, believed):
                continue
            if fold(attribute) != LOCATION or fold(believed) not in map(fold, truth.path(subject)):
                found.append(FalseBelief(person, subject, attribute, believed, actual))
    return found
