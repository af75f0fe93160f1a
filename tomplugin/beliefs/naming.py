"""What a view calls each person: only a name that it has come across, and never another's.

A view whose names differ from the log's handles reads a copy of the log that has its names. So
all that is built on views shows and understands those names, without knowing of this module.
"""

import json
import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from tomplugin.beliefs.actions import Action, Change
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import NAMING, TRUSTING, Event
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import Names, fold, look, poses, unnumbered
from tomplugin.beliefs.people import looked_up, with_people
from tomplugin.beliefs.views import View

_COPIES = 8
_NOT_OF_PEOPLE = ("open", "transparent", "stash", "public", "rewords")
_lock = threading.Lock()


def named(view: View, stated: Mapping[str, str] | None = None) -> View:
    """Return a view with its own names for people. `stated` has those of a message being read."""
    lens = view.lens
    if lens.names or not (lens.log.renamed or stated):
        return view
    shown = _names_in(lens, stated or {})
    if all(handle == name for handle, name in shown.items()):
        return view

    def renamed(people: frozenset[str]) -> frozenset[str]:
        return frozenset(shown[one] for one in people)

    return View(
        lens._replace(
            log=_copy_for(lens.log, shown),
            names=Names(shown),
            chain=tuple(shown[one] for one in lens.chain),
            hearers=renamed(lens.hearers),
            common=renamed(lens.common),
            addressed=renamed(lens.addressed),
        )
    )


def known_as(everyone: View, name: str) -> str:
    """Return the handle that a host means by a key or name, or else by a display name."""
    log = everyone.lens.log
    name = looked_up(log, name)
    if isinstance(name, str) and fold(name) not in log.people:
        return handle_of(named(everyone), name)
    return name


def name_in(view: View, handle: str) -> str:
    """Return what a view calls the person with this handle."""
    names = view.lens.names
    return names.shown.get(handle, unnumbered(handle)) if names else handle


def handle_of(view: View, name: str) -> str:
    """Return the handle of the person whom a view calls by this name, or else the name."""
    names = view.lens.names
    handle = names.handles.get(fold(name), name) if names else name
    return name if handle.lower() == name.lower() else handle


def with_strangers(view: View, wider: View) -> View:
    """Return a view for `with_handles`, which also knows a wider one's names for other people."""
    if not wider.lens.names:
        return view
    own = view.lens.names.shown if view.lens.names else {one: one for one in view.people()}
    others = {handle: name for handle, name in wider.lens.names.shown.items() if handle not in own}
    return View(view.lens._replace(names=Names(others | own)))


def with_handles(view: View, action: Action) -> Action:
    """Return an action that was worded in a view's names, in the log's handles."""
    if not view.lens.names:
        return action
    action = with_people(action, lambda name, _: handle_of(view, name))
    if isinstance(action, Change):
        [fact] = facts_with_handles(view, [Fact(action.subject, action.attribute, action.value)])
        return action.model_copy(update={"subject": fact.subject, "value": fact.value})
    if facts := getattr(action, "facts", None):
        return action.model_copy(update={"facts": facts_with_handles(view, facts)})
    return action


def facts_with_handles(view: View, facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """Return facts about the people whom they name, so that they outlast a renaming."""
    if not view.lens.names:
        return tuple(facts)
    shown = view.lens.names.shown
    return _replaced(facts, {name: handle for handle, name in _unlike(shown).items()})


def _names_in(lens: Lens, stated: Mapping[str, str]) -> dict[str, str]:
    """Return a name for everyone whom a lens has met, in the order of meeting."""
    log, wanted, keyed = lens.log, {}, set()
    for handle, event in _meetings(lens, stated).items():
        source = _introduction(log, handle, event) if event and handle in log.renamed else None
        display = _last_display_name(lens, handle) or _marked(source, "name", handle)
        if isinstance(given := getattr(stated.get(handle), "name", display), str):
            keyed.add(handle)
        else:
            given = _marked(source, "spelling", handle) if event else stated.get(handle)
        name = given if given and handle in keyed else unnumbered(given or handle)
        wanted[handle] = json.dumps(name, ensure_ascii=False) if poses(name) else name
    return _told_apart(wanted, keyed)


def _meetings(lens: Lens, also: Iterable[str]) -> dict[str, Event | None]:
    """Return the first event in view of each person whom a lens has met."""
    log = lens.log
    firsts = []
    for audience, events in list(log.audiences.items()):
        may_be_granted = lens.hearers and log.grants.may_touch(audience)
        if lens.audience(audience) is None and not may_be_granted:
            continue
        if (first := lens.first(events)) and (seen := lens.shown(first)):
            firsts.append((first, seen))
    met: dict[str, Event | None] = {}
    strangers = set(log.people.values())
    for event, seen in sorted(firsts, key=lambda one: one[0][:2]):
        for people in (seen.open, seen.secret, seen.missed, seen.addressed):
            new = strangers & people
            strangers -= new
            met |= dict.fromkeys(sorted(new, key=lambda one: unnumbered(one).lower()), event)
    for sleeper in sorted(strangers & log.renamed.keys()):
        lapses = log.lapses.get(fold(sleeper), ())
        dozed = any(mark.kind == "attention" for event in lapses for mark in event.marks)
        if dozed and (sighting := lens.first(log.seen.get((fold(sleeper), LOCATION), ()))):
            met[sleeper] = sighting
    for one in (*lens.chain, *sorted(lens.hearers | lens.common | lens.addressed), *also):
        met.setdefault(one, None)
    return met


def _last_display_name(lens: Lens, handle: str) -> str | None:
    for event in lens.backward(lens.log.renamed.get(handle, ())):
        seen = lens.shown(event) or Audience()
        # A blind copy's name is on the event, and is not for the others to see.
        if any(handle in part for part in (seen.open, seen.secret, seen.missed, seen.addressed)):
            return _marked(event, "name", handle)
    return None


def _introduction(log: Log, handle: str, event: Event) -> Event:
    """Return the event that named someone whom `event` finds: their arrival, or else itself."""
    if (event.speech and event.speech.private) or handle in event.audience.secret:
        return event
    joined = (mark.value for mark in event.marks if mark.kind in ("member", "nonmember"))
    channel = event.speech.channel if event.speech else next(joined, None)
    arrivals = log.arrivals.get(handle, {}).get(channel and fold(channel), ())
    return next((one for one in reversed(arrivals) if one[:2] <= event[:2]), event)


def _marked(event: Event | None, kind: str, handle: str) -> str | None:
    marks = event.marks if event else ()
    return next((mark.value for mark in marks if mark[:2] == (kind, handle)), None)


def _told_apart(wanted: dict[str, str], keyed: set[str]) -> dict[str, str]:
    """Return names of which no two look alike. A display name yields to any other, or to a key."""
    sharing: defaultdict[str, set[str]] = defaultdict(set)
    for handle, name in wanted.items():
        sharing[look(name)].add(handle)
        if handle in keyed:
            sharing[look(unnumbered(handle))].add(handle)
    shown, taken = {}, set()
    for handle in sorted(wanted, key=keyed.__contains__):
        name = wanted[handle]
        if handle in keyed and len(sharing[look(name)]) > 1:
            name = f"{name} ({unnumbered(handle)})"
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        shown[handle] = next(one for one in numbered if look(one) not in taken)
        taken.add(look(shown[handle]))
    return shown


def _unlike(shown: Mapping[str, str]) -> dict[str, str]:
    """Return the names that are more than another spelling of their handle."""
    return {handle: name for handle, name in shown.items() if fold(handle) != fold(name)}


def _replaced(facts: Iterable[Fact], words: Mapping[str, str]) -> tuple[Fact, ...]:
    return tuple(
        fact._replace(
            subject=words.get(fact.subject, fact.subject),
            value=fact.value and words.get(fact.value, fact.value),
            believer=fact.believer and words.get(fact.believer, fact.believer),
        )
        if fact.subject in words or fact.value in words or fact.believer in words
        else fact
        for fact in facts
    )


def _copy_for(log: Log, shown: dict[str, str]) -> Log:
    """Return a copy of a log that has these names. Views that agree on their names share one."""
    with _lock:
        copy = next((one for one in log.copies if one.serves(log, shown)), None)
        if copy is None:
            copy = _Copy()
            copy.serves(log, shown)
        log.copies[:] = [copy, *(one for one in log.copies if one is not copy)][:_COPIES]
        return copy.log


class _Copy:
    """A log under other names. It grows with the original."""

    def __init__(self) -> None:
        self.log = Log()
        self._names: dict[str, str] = {}
        self._words: dict[str, str] = {}
        """The names that also replace their handles in facts and in the narrator's sentences."""
        self._cited: set[str] = set()
        """Those whom some fact names in their absence, so that a stranger's view may hold it."""
        self._audiences: dict[Audience, Audience] = {}

    def serves(self, log: Log, shown: dict[str, str]) -> bool:
        """Return whether a view with these names can read this copy, now brought up to date."""
        names, events = self._names, log[len(self.log) :]
        new = {handle: name for handle, name in shown.items() if names.get(handle) != name}
        taken = set(map(fold, names.values())) if new else NOBODY
        if any(handle in names or fold(name) in taken for handle, name in new.items()):
            return False
        words = _unlike(new)
        if words and not self._cited.isdisjoint(words):
            return False
        names |= new
        self._words |= words
        if strangers := [one for one in log.people.values() if one not in names]:
            taken = set(map(fold, names.values()))
            names |= {one: f"{one} ⟨0⟩" if fold(one) in taken else one for one in strangers}
        for event in events:
            self.log.append(self._renamed(event))
        return all(one in shown for one in self._cited & self._words.keys())

    def _renamed(self, event: Event) -> Event:
        names, words, audience, speech = self._names, self._words, event.audience, event.speech
        own = [facts for _, facts in speech.readings] if speech else []
        stated = (fact for facts in (event.facts, *own) for fact in facts)
        cited = {one for fact in stated for one in (fact.subject, fact.value, fact.believer)}
        there = audience.apparent | audience.addressed if audience.addressed else audience.apparent
        self._cited.update(one for one in cited if one and one not in there)
        text = event.text
        if text and (speech is None or (speech.reported and speech.speaker)):
            named = (one for one in words if one in text and (one in there or one in cited))
            if pattern := "|".join(map(re.escape, sorted(named, key=len, reverse=True))):
                text = re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda one: words[one[0]], text)
        if speech:
            readings = tuple((names[one], _replaced(its, words)) for one, its in speech.readings)
            speaker = speech.speaker and names[speech.speaker]
            speech = speech._replace(speaker=speaker, readings=readings)
        marks = (
            one if one.kind in _NOT_OF_PEOPLE else one._replace(name=names.get(one.name, one.name))
            for one in event.marks
            if one.kind not in NAMING
        )
        return event._replace(
            text=text,
            audience=self._audience(audience),
            facts=_replaced(event.facts, words) if speech else self._seen(event.facts),
            shown=self._seen(event.shown),
            marks=tuple(
                one._replace(value=names.get(one.value or "")) if one.kind in TRUSTING else one
                for one in marks
            ),
            speech=speech,
        )

    def _seen(self, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        """Return a deed's facts, where whereabouts are in the handle's own spelling."""
        moved = (fact.subject for fact in facts if fact.attribute == LOCATION)
        spelled = {
            one: name for one in moved if fold(name := self._names.get(one, "")) == fold(one)
        }
        return _replaced(_replaced(facts, spelled), self._words)

    def _audience(self, audience: Audience) -> Audience:
        if audience not in self._audiences:
            name = self._names.__getitem__
            self._audiences[audience] = audience._replace(
                open=frozenset(map(name, audience.open)),
                secret=frozenset(map(name, audience.secret)),
                missed=frozenset(map(name, audience.missed)),
                aware=frozenset((name(first), name(second)) for first, second in audience.aware),
                addressed=frozenset(map(name, audience.addressed)),
            )
        return self._audiences[audience]
