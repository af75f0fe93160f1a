"""The facts that a clause states, whether a narrator or a speaker states them."""

from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.english.lexicon import (
    GRAMMAR,
    HOLDERS,
    MODIFIERS,
    NOUNS,
)
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.locations import (
    containment,
    placement,
    possession,
)
from tomplugin.reading.story.things import Things
from tomplugin.reading.story.values import condition, leadership, purchase, valuation

_CONDITIONS = GRAMMAR["condition"]
_READINGS = (leadership, purchase, valuation, containment, placement, possession, condition)


def is_asserted(clause: Clause, planned: bool = False) -> bool:
    """Whether a clause says that something is so. With `planned`, "will be" counts as well."""
    modal = clause.verb.modal
    findable = modal in ("can", "could", "may", "will", "'ll") and clause.does("locate")
    future = planned and modal in ("will", "'ll", "would") and clause.does("occur", "exist")
    return not (
        clause.negated
        or (modal and not findable and not future)
        or clause.link in _CONDITIONS
        or clause.marks & MODIFIERS["unsure"]
    )


def stated(clause: Clause, things: Things) -> list[Fact]:
    """Return the facts of one clause, taken as true. It also moves the focus of "it"."""
    held = things.container
    for reading in _READINGS:
        if facts := list(reading(clause, things)):
            first = facts[0]
            furniture = first.subject == held or first.subject.split()[-1] in HOLDERS
            furniture |= first.subject.split()[-1] in NOUNS["opening"]
            is_setting = first.subject.split()[-1] in NOUNS["place"] and first.attribute == "state"
            door = is_setting or first.subject.split()[-1] in ("door", "window", "gate")
            if not (door and not things.literal) and not (
                furniture and things.focus and not clause.objects
            ):
                things.focus = first.subject
            if first.attribute != LOCATION:
                things.attributes[first.subject] = first.attribute
            return facts
    return []
