"""What one message claims, with no key: by the plain grammar, or else by the trained reader."""

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.log import key_of
from tomplugin.reading import plain
from tomplugin.reading.briefings import briefed
from tomplugin.reading.learned.naming import linked
from tomplugin.reading.shared import Shared


def claims(speaker: str, text: str, shared: Shared) -> tuple[Fact, ...]:
    """Return what a message claims. With no `speaker`, it is the host's."""
    roles = briefed(speaker, text, shared)
    given = set(map(key_of, roles))
    return (*(one for one in _read(speaker, text, shared) if key_of(one) not in given), *roles)


def _read(speaker: str, text: str, shared: Shared) -> tuple[Fact, ...]:
    facts = plain.claims(speaker, text, shared)
    if facts is None:
        from tomplugin.reading.learned import reader  # plain sentences need no onnxruntime

        return tuple(reader.claims(speaker, text, shared))
    # A plain sentence keeps its own names, unless the trained reader first named its matter.
    guessed = [fact for fact in shared.facts() if fact.confidence < 1]
    return tuple(linked(fact, guessed, shared.people) for fact in facts)
