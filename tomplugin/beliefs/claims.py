"""Who claimed what in a view, whom they contradicted, and which claims proved false."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tomplugin.beliefs.believing import Ground, about, absence, ground, sighting
from tomplugin.beliefs.conflicts import differ, differ_in_time
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Key, key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Percept, perceive
from tomplugin.beliefs.trusting import heeds

_NOT = "not "
SIDES = {
    "good": "good seer villager doctor detective sheriff merlin percival servant liberal crewmate",
    "evil": "evil werewolf wolf mafia assassin morgana mordred oberon minion fascist impostor spy",
}
"""A reader takes "not a werewolf" as the role "good", which fits "seer" and not "werewolf"."""
_OFFICES = frozenset({"leader", "captain", "president", "chair", "host", "winner"})
"""Roles that someone can have beside a hidden one."""
_TIMES = ("time", "day", "date", "deadline")


@dataclass(frozen=True, slots=True)
class Claim:
    """What one person said of one attribute of one subject, whether or not it was believed."""

    speaker: str
    subject: str
    attribute: str
    value: str
    contradicts: tuple["Claim", ...] = field(compare=False, repr=False)
    """The earlier claims that cannot hold with this one, and that their speakers still stood by."""
    _lens: Lens = field(compare=False, repr=False)
    _ground: Ground = field(compare=False, repr=False)

    @property
    def evidence(self) -> Percept:
        """The message that makes this claim."""
        return perceive(self._lens, self._ground.event)

    @property
    def confidence(self) -> float:
        """How sure the reader was that the evidence says this, from 0 to 1."""
        return self._ground.fact.confidence

    @property
    def trusted(self) -> bool:
        """Whether the speaker's word can make a belief in this view."""
        return heeds(self._lens, self.speaker)

    @property
    def contradicts_self(self) -> bool:
        """Whether the speaker had said otherwise."""
        return any(earlier.speaker == self.speaker for earlier in self.contradicts)

    @property
    def proved_false(self) -> bool:
        """Whether something seen, or a briefing, shows that it was not so."""
        return self.disproof is not None

    @property
    def disproof(self) -> Percept | None:
        """The sighting or briefing that shows that it was not so."""
        test = _test(self._lens, self._ground)
        if test and (test.basis == "gone" or _conflict(self._lens, self._ground.fact, test.fact)):
            return perceive(self._lens, test.event)
        return None


def claims(lens: Lens, keys: Iterable[Key]) -> list[Claim]:
    """Return the claims about these keys in a view, oldest first."""
    found = (claim for key in sorted(keys) for claim in _claims(lens, key))
    return sorted(found, key=lambda claim: claim._ground.event[:2])


def _claims(lens: Lens, key: Key) -> Iterator[Claim]:
    standing: list[Claim] = []
    for event in lens.forward(lens.log.told.get(key, ())):
        fact, speaker = about(lens.facts(event), key), event.speaker
        if fact is None or fact.value is None or speaker is None:
            continue
        against = tuple(one for one in standing if _conflict(lens, one._ground.fact, fact))
        said = Ground(fact, event, "told")
        claim = Claim(speaker, fact.subject, fact.attribute, fact.value, against, lens, said)
        standing = [
            one
            for one in standing
            if one.speaker != speaker or not (one in against or same(one.value, fact.value))
        ]
        standing.append(claim)
        yield claim


def _conflict(lens: Lens, first: Fact, second: Fact) -> bool:
    """Return whether two values of one key cannot both hold. "Not a seer" denies only "seer"."""
    values = [fold(fact.value or HERE) for fact in (first, second)]
    one, other = (fold(value.removeprefix(_NOT)) for value in values)
    denials = sum(value.startswith(_NOT) for value in values)
    if HERE in values or denials:
        return denials == 1 and one == other
    attribute = fold(first.attribute)
    if attribute in _TIMES:
        return differ_in_time(one, other)
    if attribute == "wants" or not differ(one, other):
        return False
    if attribute == LOCATION:
        pairs = ((one, other), (other, one))
        return all(differ(outer, it) for inner, outer in pairs for it in _holders(lens, inner))
    return attribute != "role" or _rival_roles(one, other)


def _rival_roles(one: str, other: str) -> bool:
    if {one, other} & SIDES.keys():
        return all({one, other} & set(roles.split()) for roles in SIDES.values())
    is_short = one.endswith(other) or other.endswith(one)  # "wolf"
    return not is_short and (one in _OFFICES) == (other in _OFFICES)


def _holders(lens: Lens, thing: str) -> set[str]:
    """Return a thing with all that a view takes to hold it, out to its place."""
    found: set[str] = set()
    while thing not in found:
        found.add(thing)
        held = ground(lens, (thing, LOCATION))
        thing = fold(held.fact.value) if held and held.fact.value else thing
    return found


def _test(lens: Lens, claim: Ground) -> Ground | None:
    """Return the sighting or briefing by which a claim is judged: the next, or else the last."""
    key = key_of(claim.fact)
    last = _known(lens.before(claim.event), key)
    if last and last.basis == "seen" and not lens.chain:
        return last  # Reality is never out of date.
    following = next(_known_since(lens, key, claim.event), None)
    if key[1] == LOCATION:
        scan = absence(lens.before(following.event) if following else lens, claim)
        if scan:
            return Ground(claim.fact, scan, "gone")
    if following and not _is_change(following, last):
        return following
    return last if last and not _may_be_news(lens, claim, last) else None


def _known(lens: Lens, key: Key) -> Ground | None:
    """Return the last that a view has from sight or from the host."""
    seen = sighting(lens, key)
    for event in lens.backward(lens.log.told.get(key, ()), seen.event if seen else None):
        if event.speaker is None and (fact := about(lens.facts(event), key)):
            return Ground(fact, event, "told")
    return seen


def _known_since(lens: Lens, key: Key, start: Event) -> Iterator[Ground]:
    seen, told = (index.get(key, []) for index in (lens.log.seen, lens.log.told))
    briefings = [event for event in told[bisect_right(told, start) :] if event.speaker is None]
    for event in lens.forward(sorted(seen[bisect_right(seen, start) :] + briefings)):
        if (found := _known(lens.until(event), key)) and found.event is event:
            yield found


def _is_change(new: Ground, old: Ground | None) -> bool:
    """Return whether a value came about after a claim, and so says nothing of how things were."""
    if new.basis == "seen" and new.fact not in new.event.facts:
        return False
    if old and same(old.fact.value, new.fact.value):
        return False
    is_move = new.basis == "seen" and fold(new.fact.attribute) == LOCATION
    return is_move or bool(old and not fold(old.fact.value or "").startswith(_NOT))


def _may_be_news(lens: Lens, claim: Ground, last: Ground) -> bool:
    """Return whether a claim was believed on hearing, or is of something since out of sight."""
    key = key_of(claim.fact)
    held = ground(lens.until(claim.event), key)
    if held and held.event is claim.event:
        return True
    if not (lens.chain and (key[1] == LOCATION or last.fact.visible)):
        return False
    lapses = lens.log.lapses.get(fold(lens.chain[-1]), ())
    return any(lens.before(claim.event).backward(lapses, last.event))
