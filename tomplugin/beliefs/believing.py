"""From the events in a view to a belief: seeing, being told, trusting and noticing an absence."""

from bisect import bisect_right
from itertools import islice
from typing import Literal, NamedTuple

from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import CONTENTS, HERE, LABEL, LOCATION, Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Key, key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.trusting import heeds, stated_trust

Basis = Literal["seen", "told", "said", "label", "gone", "reported"]
_ECHO_DEPTH = 20
"""How many earlier claims about a matter are searched for the one that an echo repeats."""


class Ground(NamedTuple):
    """A fact that a view holds, and the event that it rests on."""

    fact: Fact
    event: Event
    basis: Basis


def ground(lens: Lens, key: Key) -> Ground | None:
    """Return what a view holds about one attribute of one subject."""
    seen = sighting(lens, key)
    found = _hearsay(lens, key, seen) if lens.chain and key in lens.log.told else None
    found = found or seen
    if len(lens.chain) > 1 and key in lens.log.reported:
        found = _report(lens, key, found) or found
    if key[1] == CONTENTS:
        return _contents(lens, key[0], found)
    if found and key[1] == LOCATION and (scan := absence(lens, found)):
        return Ground(found.fact._replace(value=None, kind=None), scan, "gone")
    return found


def sighting(lens: Lens, key: Key) -> Ground | None:
    """Return the last that a view holds at first hand. Reality rests on changes alone."""
    for event in lens.backward(lens.log.seen.get(key, ())):
        fact = about(event.facts, key)
        if fact is None and lens.chain and lens.notices(event, key[0]):
            fact = about(event.shown, key)
        if fact:
            return Ground(fact, event, "seen")
    return None


def first_sighting(lens: Lens, found: Ground) -> Event:
    """Return the event at which something still in sight was first seen to be so."""
    key, event = key_of(found.fact), found.event
    while found.basis == "seen" and not about(event.facts, key):
        earlier = ground(lens.before(event), key)
        if not earlier or earlier.basis != "seen" or not same(earlier.fact.value, found.fact.value):
            break
        event = earlier.event
    return event


def doubt(lens: Lens, found: Ground) -> Event | None:
    """Return the last speech since a ground that seemed to change it, and gave no new value."""
    key, viewer = key_of(found.fact), lens.chain[0] if lens.chain else None
    for event in lens.backward(lens.log.doubted.get(key, ()) if viewer else (), found.event):
        reading = lens.tellable(event, event.reading_of(viewer))
        casts_doubt = any(fact.doubted and key_of(fact) == key for fact in reading)
        if casts_doubt and heeds(lens, event.speaker):
            return event
    return None


def _report(lens: Lens, key: Key, found: Ground | None) -> Ground | None:
    """Return the last report since `found` of what the end of the chain believes.

    It counts if the rest of the chain heard and heeds it: the believer need not have.
    """
    hearers = lens._replace(chain=lens.chain[:-1])
    for event in hearers.backward(lens.log.reported[key], found.event if found else None):
        if found and outdates(found.event, event):
            continue
        reading = lens.tellable(event, event.reading_of(lens.chain[0]))
        fact = about(tuple(f for f in reading if same(f.believer, lens.chain[-1])), key)
        if fact and heeds(hearers, event.speaker):
            return Ground(fact, event, "reported")
    return None


def outdates(heard: Event, report: Event) -> bool:
    """Return whether speech was heard late, after a report that stands later in the story."""
    return heard.is_repeat and heard.position <= report.position and report.moment < heard.moment


def about(facts: tuple[Fact, ...], key: Key) -> Fact | None:
    """Return the last of these facts that has a key."""
    subject, attribute = key
    for fact in reversed(facts):
        if fold(fact.subject) == subject and fold(fact.attribute) == attribute:
            return fact
    return None


def _hearsay(lens: Lens, key: Key, seen: Ground | None) -> Ground | None:
    """Return the last claim since `seen` that the end of the chain believes."""
    chain = lens.chain
    for event in lens.backward(lens.log.told[key], seen.event if seen else None):
        fact = about(lens.facts(event), key)
        if fact is None or event.speech is None or not heeds(lens, event.speaker):
            continue
        speaker = event.speech.speaker
        if speaker and not lens.rules.claims_nest and len(chain) > 1 + (speaker in chain):
            believed = False
        elif speaker is None or speaker in chain[:-1]:
            believed = True  # A speaker expects to be believed, and so does the host.
        elif speaker != chain[-1]:
            believed = _trusts(lens, event, fact)
        elif len(chain) > 1:
            believed = _trusts(lens._replace(chain=chain[:-1]), event, fact)
        else:
            believed = lens.at_their_word and seen is None and not event.speech.lie
            believed = believed and not _only_relays(lens, key)
        if believed and not is_echo(lens, event, fact):
            return Ground(fact, event, "said" if speaker == chain[-1] else "told")
    return None


def is_echo(lens: Lens, event: Event, fact: Fact) -> bool:
    """Return whether a speaker only repeats an old value, having missed the word that changed it.

    That persuades nobody who knows better. It holds for guessed facts alone: "all set for
    Tuesday" is a passing mention, while an exact fact is a deliberate claim.
    """
    if fact.confidence == 1 or not (event.speaker and fact.value):
        return False
    key, lens = key_of(fact), lens.before(event)
    theirs = lens._replace(chain=(*lens.chain, event.speaker))
    is_behind = False
    for earlier in islice(lens.backward(lens.log.told.get(key, ())), _ECHO_DEPTH):
        if (old := about(lens.facts(earlier), key)) is None:
            continue
        short, long = sorted((set(fold(one.value or "").split()) for one in (old, fact)), key=len)
        agrees = bool(short) and short <= long
        if theirs.reaches(earlier) and (is_behind or not agrees):
            return agrees
        is_behind |= not agrees
    return False


def _only_relays(lens: Lens, key: Key) -> bool:
    """Return whether a shared view has another's word, which the viewer's own cannot replace.

    The viewer may have given an old value to hearers who could not be told of the new one.
    """
    return bool(lens.hearers and _hearsay(lens._replace(at_their_word=False), key, None))


def _trusts(lens: Lens, speech: Event, claim: Fact) -> bool:
    """Return whether the last person of the chain believes a claim on hearing it."""
    if lens.rules.trust == "always":
        return True
    by_leaving = lens.rules.trust == "later_leaver" and not stated_trust(lens, speech.speaker or "")
    lens, hearer = lens.before(speech), lens.chain[-1]
    seen = sighting(lens, key_of(claim))
    # Being in the conversation says nothing of where someone is.
    if seen is None or seen.fact.value in (None, HERE) or same(seen.fact.value, claim.value):
        return True
    lapses = lens.log.lapses.get(fold(hearer), [])
    since = lapses[bisect_right(lapses, seen.event) : bisect_right(lapses, speech)]
    lapse = next(filter(lens.reaches, since), None)
    if by_leaving:
        return lapse is not None and speech.speaker in lapse.audience.apparent
    is_location = fold(claim.attribute) == LOCATION
    if lapse or not (is_location or seen.fact.visible) or (is_location and absence(lens, seen)):
        return True
    place = _seen_place(lens, fold(hearer))
    seen_place = _seen_place(lens, fold(claim.subject))
    return place != seen_place and (is_location or seen_place is not None)


def _seen_place(lens: Lens, subject: str) -> str | None:
    """Return the place where something was last seen to be, through whatever holds it."""
    passed = set()
    while subject not in passed and (seen := sighting(lens, (subject, LOCATION))):
        passed.add(subject)
        if seen.fact.value is None:
            break
        subject = fold(seen.fact.value)
        if seen.fact.kind == "place":
            return subject
    return None


def absence(lens: Lens, found: Ground) -> Event | None:
    """Return a later look at where something was believed to be, which did not show it."""
    if found.fact.value is None or not lens.chain:
        return None
    holder = fold(found.fact.value)
    for scan in lens.backward(lens.log.scans.get(holder, ()), found.event):
        if found.basis == "seen":
            return scan
        # A thing said to be in a room may well be inside something there, out of sight.
        lookers = (fact for fact in scan.facts + scan.shown if fact.kind == "place")
        is_room = any(same(fact.value, holder) for fact in lookers)
        person = lens.log.people.get(fold(found.fact.subject))
        if not is_room or (person and sighting(lens, key_of(found.fact))):
            return scan
    return None


def _contents(lens: Lens, holder: str, stated: Ground | None) -> Ground | None:
    """Return what a container is believed to hold: as stated, as filled, or else as labelled."""
    things = (ground(lens, (thing, LOCATION)) for thing in sorted(lens.log.ever_in.get(holder, ())))
    inside = [thing for thing in things if thing and same(thing.fact.value, holder)]
    if inside:
        last = max(inside, key=lambda thing: thing.event)
        if stated is None or stated.event < last.event:
            held = ", ".join(thing.fact.subject for thing in inside)
            return last._replace(fact=Fact(last.fact.value or holder, CONTENTS, held))
    if stated or not lens.chain:
        return stated
    label = ground(lens, (holder, LABEL))
    if label is None or label.fact.value is None:
        return None
    for scan in lens.backward(lens.log.scans.get(holder, ())):
        return Ground(Fact(label.fact.subject, CONTENTS, None), scan, "gone")
    return Ground(Fact(label.fact.subject, CONTENTS, label.fact.value), label.event, "label")
