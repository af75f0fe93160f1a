"""Reads one live message, in no more context than its audience shares."""

from tomplugin.beliefs import borrowing, naming
from tomplugin.beliefs.actions import Action, Enter, Leave, Say
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.people import Person
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.reading.reader import Reader

Readings = tuple[tuple[str, tuple[Fact, ...]], ...]


def claims(
    reader: Reader,
    world: World,
    speaker: str | None,
    text: str,
    audience: Audience,
    before: Event | None = None,
    stated: str | None = None,
) -> tuple[tuple[Fact, ...], Readings]:
    """Return what a message claims, and what it claims to those who understand it otherwise.

    A blind copy, or a hearer who once slept, may lack context that the others take to be shared.
    Each of those gets a reading of their own: one reading for all would either tell them what
    they missed, or tell the others that they missed it. `stated` is the speaker as the host
    gave them.
    """
    if not text.strip() or not audience.open:
        return (), ()
    name = "" if speaker is None else world.log.people.get(fold(speaker), speaker)
    first = name or min(audience.open)

    def read_by(person: str) -> tuple[Fact, ...]:
        own = {name: stated} if isinstance(stated, Person) or (stated and stated != name) else {}
        context = naming.named(_context(world, person, audience, before), own)
        said = reader.claims(name and naming.name_in(context, name), text, context)
        return naming.facts_with_handles(context, said)

    facts = read_by(first)
    doubtful = world.log.ever_missed
    others = audience.secret | (audience.open if first in doubtful else audience.open & doubtful)
    others |= audience.addressed & doubtful
    readings = ((person, read_by(person)) for person in sorted(others - {first}))
    return facts, tuple((person, own) for person, own in readings if own != facts)


def passed_on(reader: Reader, world: World, person: str, event: Event) -> tuple[Fact, ...]:
    """Return what a message claims to someone who is told of it later, and lacks its context."""
    speaker, audience = event.speaker, event.audience
    if speaker is None or not event.text.strip():
        return event.facts
    wider = audience._replace(open=audience.open | {person})
    # As the log stood when it was read: a line that lent it a word may be withdrawn by now.
    first = naming.named(
        View(_context(world, speaker, audience, event).lens._replace(at=event.moment))
    )
    own = naming.named(_context(world, person, wider, event))
    lines = ([one.line for one in view.recent(borrowing.CONTEXT)] for view in (first, own))
    if next(lines) == next(lines):
        return event.facts

    def read_in(context: View) -> tuple[Fact, ...]:
        said = reader.claims(naming.name_in(context, speaker), event.text, context)
        return naming.facts_with_handles(context, said)

    if event.speech and not event.speech.reported and read_in(first) == event.facts:
        return read_in(own)
    # The host or a story's reader gave these facts, so they cannot be read again.
    told = [one.event for one in own.recent(borrowing.CONTEXT)]
    missed = [one.event for one in first.recent(borrowing.CONTEXT)]

    def is_borrowed(fact: Fact) -> bool:
        lacking = borrowing.absent(borrowing.borrowed(fact, event), told)
        return lacking != borrowing.absent(lacking, missed)

    return tuple(fact for fact in event.facts if not is_borrowed(fact))


def with_presence(world: World, action: Say, audience: Audience) -> list[Action]:
    """Return a message with the arrival or departure of its speaker that its wording shows.

    Words bring back only someone whom words took away, never someone whom the host did.
    """
    from tomplugin.reading.conversation import presence

    speaker = world.log.people.get(fold(action.speaker), action.speaker)
    context = naming.named(_context(world, speaker, audience, None))
    cues = presence(naming.name_in(context, speaker), action.text or "", context)
    actions: list[Action] = [action]
    away = world.scene.is_away(speaker)
    if away and _left_by_own_words(world, speaker) and (cues.arrives or not cues.leaves):
        actions.insert(0, Enter(people=(action.speaker,), text=""))
        away = False
    if cues.leaves and not away:
        actions.append(Leave(people=(speaker,), text=""))
    return actions


def _left_by_own_words(world: World, person: str) -> bool:
    lapses = world.view().lens.backward(world.log.lapses.get(fold(person), ()))
    departure = next(lapses, None)
    if departure is None or departure.text or departure.moment == 0:
        return False
    farewell = world.log[departure.moment - 1]
    return farewell.source == departure.source and farewell.speaker == person


def _context(world: World, person: str, audience: Audience, before: Event | None) -> View:
    # Those who are only addressed may be told of the message later, along with what it claims.
    lens = world.view().lens._replace(
        chain=(person,), common=audience.apparent, addressed=audience.addressed, at_their_word=True
    )
    return View(lens.before(before) if before else lens)
