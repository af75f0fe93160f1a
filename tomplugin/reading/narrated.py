"""Reads a story that goes on from earlier events, each line in the context its audience shares.

The whole record says who is where, and so who perceives a line. It does not say what "it", "the
will" or "Zed" means to them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tomplugin.beliefs import naming
from tomplugin.beliefs.actions import Action
from tomplugin.beliefs.audiences import NOBODY
from tomplugin.beliefs.borrowing import words
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.people import resolved
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.reading.reader import Reader, Reading

_READINGS = 4
"""With more audiences than this, a story is read again only once, in what they all share."""


def read(
    reader: Reader,
    world: World,
    text: str,
    replaced: str | None = None,
    *,
    infer_presence: bool = True,
) -> Reading:
    """Return the reading of a story that is new, or that replaces the source `replaced`."""
    if not (infer_presence or getattr(reader, "can_skip_presence", False)):
        raise InputError("This reader always infers presence. The key-free reader can do without.")
    options = {} if infer_presence else {"infer_presence": False}
    lens, position = world.view().lens, None
    if replaced is not None:
        first = min(world.standing(replaced))
        lens, position = lens.before(first), first.position
    reality = naming.named(View(lens))

    def read_in(context: View) -> Reading:
        reading = reader.read(text, context, **options)
        names = naming.with_strangers(View(context.lens), reality)
        actions = [naming.with_handles(names, one) for one in reading.actions]
        if world.log.numbered or world.log.unseen:
            actions = [resolved(world.log, one) for one in actions]
        return replace(reading, actions=actions)

    whole = read_in(reality)
    if all(len(audience.open) == len(world.log.people) for audience in world.log.audiences):
        return whole
    readings = {_signature(reality): whole}

    def read_for(people: frozenset[str]) -> Reading:
        shared = naming.named(View(lens._replace(common=people)))
        context = _Shared(shared, reality, text) if people else reality
        if (signature := _signature(context)) not in readings:
            readings[signature] = read_in(context)
        return readings[signature]

    # Someone who is nowhere yet shares no past, and must not cost the others theirs.
    placed = frozenset(world.log.arrivals)
    heard = [one & placed for one in world.rehearse(whole.actions, position)]
    lines = list(_lines(whole.actions))
    audiences = [NOBODY.union(*heard[line]) for line in lines]
    if 1 < len(distinct := set(audiences)) <= _READINGS:
        own = {people: read_for(people).actions for people in sorted(distinct, key=sorted)}
        if all(_texts(actions) == _texts(whole.actions) for actions in own.values()):
            cut = {people: list(_lines(actions)) for people, actions in own.items()}
            chosen = (own[people][cut[people][n]] for n, people in enumerate(audiences))
            return replace(whole, actions=[action for line in chosen for action in line])
    return read_for(NOBODY.union(*distinct))


class _Shared(View):
    """What some people share, and where everyone whom they know or the story names really is."""

    __slots__ = ("_people", "_reality")

    def __init__(self, shared: View, reality: View, text: str) -> None:
        super().__init__(shared.lens)
        self._reality = reality
        stated, lens = set(words(text)), shared.lens
        events = lens.forward(lens.log.story)
        audiences = {one.audience for one in events if not (one.speech and one.speech.private)}
        around = lens.common.union(*(one.apparent | one.addressed for one in audiences))
        # Part of a name does not bring in someone who has only written from outside: whoever met
        # them there later would learn the rest of it.
        met = [one for one in shared.people() if one in around or stated.issuperset(words(one))]
        handles = {naming.handle_of(shared, one) for one in met}
        named = (one for one in reality.people() if stated.issuperset(words(one)))
        elsewhere = (one for one in named if reality.belief(one, LOCATION))
        new = [one for one in elsewhere if naming.handle_of(reality, one) not in handles]
        self._people = sorted({*met, *new})

    def people(self) -> list[str]:
        return self._people.copy()

    def belief(self, subject: str, attribute: str) -> Belief | None:
        if attribute == LOCATION and subject in self._people:
            return self._reality.belief(naming.handle_of(self, subject), attribute)
        return super().belief(subject, attribute)


def _signature(context: View) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Return what two contexts have in common only if they hold the same."""
    lens = context.lens
    return tuple(context.people()), tuple(one.moment for one in lens.forward(lens.log.story))


def _lines(actions: Sequence[Action]) -> Iterator[slice]:
    """Yield the actions of each line: one that has words, with the wordless ones before it."""
    start = 0
    for number, action in enumerate(actions, 1):
        if action.text != "" or number == len(actions):
            yield slice(start, number)
            start = number


def _texts(actions: Sequence[Action]) -> list[str | None]:
    return [actions[line][-1].text for line in _lines(actions)]
