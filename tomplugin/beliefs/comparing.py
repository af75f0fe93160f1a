"""Where two views differ, and who is wrong."""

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


def false_beliefs(truth: View) -> list[FalseBelief]:
    """Return what people believe against `truth`, which is reality or someone's own view.

    Having no belief is not a false one, nor is naming the room that holds a thing's box.
    """
    found = []
    for person in truth.people():
        for subject, attribute, actual, believed in differences(truth, truth.of(person)):
            if actual is None or believed is None or HERE in (actual, believed):
                continue
            if fold(attribute) != LOCATION or fold(believed) not in map(fold, truth.path(subject)):
                found.append(FalseBelief(person, subject, attribute, believed, actual))
    return found
