"""Returns a log's contents without a message or a person. Every event keeps its moment."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from tomplugin.beliefs import borrowing, names
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.events import NAMING, TRUSTING, Event, Mark
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION, Fact
from tomplugin.beliefs.log import Log, key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.narration import describe
from tomplugin.storage.contents import Attachment, Contents

ERASED = "[erased]"
_LASTING = ("person", "name", "nonmember", "revoke", "attention")
_COMMON = {LOCATION, CONTENTS, LABEL, "time", "value"}
"""Readers choose these attributes themselves, whatever an earlier message said."""
_SHORTEST = 4
"""Anything shorter stands in other texts by chance, and is not looked for in them."""
_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"[^\W_]+")
_QUOTED = 200
"""A quotation may be cut short, so one that is at least this long is known by its start."""


def without_source(contents: Contents, id: str) -> Contents:
    """Return the contents without any version of a message, story or action.

    A message in a chat export goes by the id that it had there.
    """
    log = contents.world.log
    events = log.sources.get(id, [])
    if not events and (keyed := [found for (_, key), found in log.keyed.items() if key == id]):
        if len(keyed) > 1:
            raise InputError(f"Several exports have a message with the id {id!r}.")
        return _without(contents, list(log), keyed[0], contents.attachments, set())
    if not (events or id in contents.erased or any(id == a.source for a in contents.attachments)):
        raise names.unknown(id, (), "id")
    if all(event.speech or not event.text for event in events) and any(e.speech for e in events):
        # Whoever joined or left with a message has still done so.
        events = [event for event in events if event.speech]
    kept = [one for one in contents.attachments if one.source != id]
    return _without(contents, list(log), events, kept, {id})


def without_person(contents: Contents, person: str) -> Contents:
    """Return the contents without what a person said, what was said to them alone, or their name.

    What others said about them is those others' words, and stays.
    """
    log = contents.world.log
    theirs = [event for event in log if _is_theirs(event, person)]
    marks = (mark for event in log for mark in event.marks if mark.kind in NAMING)
    aliases = {mark.value for mark in marks if mark.name == person and mark.value}
    name = _pattern({person, names.unnumbered(person), *aliases})
    moments = {event.moment for event in theirs}
    touched = {event.source for event in theirs}
    shared = {
        e.source for id in touched for e in log.sources[id] if e.text and e.moment not in moments
    }
    kept = [
        one._replace(body=_unlisted(one.body, person))
        for one in contents.attachments
        if one.source not in touched and fold(person) not in map(fold, one.people)
    ]
    events = [_unnamed(event, person, name) for event in log]
    return _without(contents, events, theirs, kept, touched - shared)


def _unlisted(value: Any, person: str) -> Any:
    """Return JSON in which no list names a person."""
    if isinstance(value, dict):
        return {key: _unlisted(part, person) for key, part in value.items()}
    if isinstance(value, list):
        return [_unlisted(part, person) for part in value if part != person]
    return value


def _is_theirs(event: Event, person: str) -> bool:
    if not (speech := event.speech):
        return False
    recipients = (event.audience.perceivers | event.audience.addressed) - {speech.speaker}
    return speech.speaker == person or (speech.private and recipients == {person})


def _unnamed(event: Event, person: str, name: re.Pattern[str]) -> Event:
    """Return an event in which a person has no part."""
    old, key = event.audience, fold(person)
    gone = {person}
    aware = frozenset(pair for pair in old.aware if person not in pair)
    audience = Audience(
        old.open - gone, old.secret - gone, old.missed - gone, aware, old.addressed - gone
    )
    marks = tuple(mark for mark in event.marks if mark.name != person or mark.kind == "public")
    marks = tuple(mark for mark in marks if mark.kind not in TRUSTING or mark.value != person)
    event = event._replace(audience=audience, marks=marks)

    def is_naming(part: str) -> bool:
        if not event.speech:
            return fold(part) == key
        # A message's facts may keep a spelling that its own words have, and no other.
        used = {person} if fold(part) == key else set(name.findall(part))
        return bool(used) and not used.issubset(name.findall(event.text))

    def others(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        named = ((fact, (fact.subject, fact.value, fact.believer)) for fact in facts)
        return tuple(fact for fact, parts in named if not any(map(is_naming, filter(None, parts))))

    if speech := event.speech:
        readings = tuple((one, others(facts)) for one, facts in speech.readings if one != person)
        return event._replace(facts=others(event.facts), speech=speech._replace(readings=readings))
    text, scans = name.sub(ERASED, event.text), tuple(s for s in event.scans if fold(s) != key)
    return event._replace(
        text=text, facts=others(event.facts), shown=others(event.shown), scans=scans
    )


def _without(
    contents: Contents,
    events: list[Event],
    erased: Sequence[Event],
    attachments: list[Attachment],
    ids: set[str],
) -> Contents:
    """Return contents with `erased` blanked in `events`, and with what came of their words gone."""
    moments, traces = {event.moment for event in erased}, _Traces(erased)
    world = World(contents.world.rules, describe)
    changed = ids | {event.source for event in erased}
    moves = _last_moves(erased, contents.world.log)
    for event in events:
        if event.moment in moments:
            event = _blank(event, moves.get(event.moment, {}), world)
        elif traces.may_reach(event):
            event = traces.cleared(event, world)
        if event.text != contents.world.log[event.moment].text:
            changed.add(event.source)
        world.append(event)
    if attachments:
        traces.add_codes(world.log)
    calls = {call for call in contents.calls if call[0] not in changed}
    return Contents(world, list(map(traces.redacted, attachments)), calls, contents.erased | ids)


def _lasts(mark: Mark) -> bool:
    """Return whether a mark outlasts its event's words. Erasing must not let anyone back in."""
    return mark.kind in _LASTING or (mark.kind == "public" and mark.value is None)


def _last_moves(erased: Iterable[Event], log: Log) -> dict[int, dict[str, str | None]]:
    """Return where some events leave each person whom they move, by the moment of that move."""
    last = {
        log.people[fold(fact.subject)]: (event.moment, fact.value)
        for event in erased
        if not event.speech and event.moment not in log.superseded
        for fact in event.facts
        if fold(fact.attribute) == LOCATION and fold(fact.subject) in log.people
    }
    moves: dict[int, dict[str, str | None]] = {}
    for person, (moment, place) in last.items():
        moves.setdefault(moment, {})[person] = place
    return moves


def _blank(event: Event, moves: dict[str, str | None], world: World) -> Event:
    """Return the next event of a world without its words. Whoever it took elsewhere is away."""
    marks, facts = tuple(filter(_lasts, event.marks)), []
    for person, place in moves.items():
        origin = world.scene.place_of_person(person)
        if place is None or (origin and not same(origin, place)):
            facts.append(Fact(person, LOCATION, None))
            marks += tuple(mark for mark in event.marks if mark == ("slipped", person, origin))
    # A view knows someone's display name only if it holds the event that gave it.
    audience = event.audience if any(mark.kind == "name" for mark in marks) else Audience()
    return Event(
        event.position, event.moment, event.source, "", audience, tuple(facts), marks=marks
    )


class _Traces:
    """Finds what later events and attachments took from erased events."""

    def __init__(self, erased: Sequence[Event]) -> None:
        self._first = min((event.moment for event in erased), default=None)
        self._hearers = {fold(one) for event in erased for one in event.audience.perceivers}
        self._words: set[str] = set()
        self._codes: set[str] = set()
        self._keys = {key_of(fact) for event in erased for fact in _all_facts(event)}
        self._lines, self._phrases = _Phrases(), _Phrases()
        for event in erased:
            facts = [*event.shown, *_all_facts(event)]
            parts = (part for fact in facts for part in (fact.subject, fact.value) if part)
            self._words.update(borrowing.words(" ".join((event.text, *parts))))
            if event.speaker:
                self._lines.add(f": {event.text}", f": {ERASED}")
            for phrase in (event.text, *(fact.value or "" for fact in facts)):
                self._phrases.add(phrase, ERASED)

    def add_codes(self, left: Iterable[Event]) -> None:
        """Look for each erased word with a digit by itself too, if no event that is left has it."""
        codes = {word for word in self._words if len(word) >= _SHORTEST and _DIGIT.search(word)}
        for event in left if codes else ():
            codes.difference_update(borrowing.words(event.text))
        self._codes = codes

    def may_reach(self, event: Event) -> bool:
        """Return whether an event came after one that was erased."""
        return self._first is not None and event.moment > self._first

    def cleared(self, event: Event, world: World) -> Event:
        """Return the next event of a world without the lines it quotes or the words it borrowed."""
        speech = event.speech
        if speech and ": " in event.text and fold(speech.speaker or "") in self._hearers:
            event = event._replace(text=self._lines.removed(event.text, whole_lines=True))

        def own(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
            return tuple(fact for fact in facts if not self._is_derived(fact, event, world))

        if speech and speech.readings:
            readings = tuple((reader, own(facts)) for reader, facts in speech.readings)
            speech = speech._replace(readings=readings)
        return event._replace(facts=own(event.facts), shown=own(event.shown), speech=speech)

    def redacted(self, attachment: Attachment) -> Attachment:
        """Return an attachment without the erased texts and values that its prose holds."""
        is_later = self._first is not None and attachment.moment > self._first
        people = set(map(fold, attachment.people))
        if not is_later or (people and people.isdisjoint(self._hearers)):
            return attachment
        return attachment._replace(body=self._in_prose(attachment.body))

    def _in_prose(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._in_prose(part) for key, part in value.items()}
        if isinstance(value, list):
            return list(map(self._in_prose, value))
        if not isinstance(value, str):
            return value
        if " " not in value:  # It may be an id or a name, which must stay whole.
            return ERASED if value.casefold() in self._codes else value
        text = self._phrases.removed(value)
        return _CODE.sub(lambda one: ERASED if one[0].casefold() in self._codes else one[0], text)

    def _is_derived(self, fact: Fact, event: Event, world: World) -> bool:
        """Return whether a fact holds an erased word that nothing left in its context gives it."""
        taken = borrowing.borrowed(fact, event)
        if key_of(fact) in self._keys:
            taken |= borrowing.absent(borrowing.words(fact.attribute), [event]) - _COMMON
        if not (taken := taken & self._words):
            return False
        if event.speech is None:  # Seeing again repeats a fact, however long ago it was stated.
            earlier = world.log.seen.get(key_of(fact), ())
            if any(same(fact.value, f.value) for one in reversed(earlier) for f in one.facts):
                return False
        lens = world.view().lens._replace(common=event.audience.apparent)
        context = list(islice(lens.backward(world.log.story), borrowing.CONTEXT))
        facts = (fact for one in context for fact in _all_facts(one))
        known = borrowing.words(" ".join(f"{f.subject} {f.attribute} {f.value}" for f in facts))
        return bool(borrowing.absent(taken.difference(known), context))


class _Phrases:
    """Many phrases, under their words, so that a text is searched only for those that it has."""

    def __init__(self) -> None:
        self._by_words: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        """For each first word, how many words its phrases have."""

    def add(self, phrase: str, replacement: str) -> None:
        if len(phrase) >= _SHORTEST and (words := borrowing.words(phrase[:_QUOTED])):
            whole = (words[:-1] if len(phrase) > _QUOTED else words) or words
            self._by_words[tuple(whole)][phrase] = replacement
            self._lengths[whole[0]].add(len(whole))

    def removed(self, text: str, whole_lines: bool = False) -> str:
        words, found = tuple(borrowing.words(text)), dict[str, str]()
        for start, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                found |= self._by_words.get(words[start : start + length], {})
        for phrase in sorted(found, key=len, reverse=True):
            text = re.sub(_spaced(phrase, whole_lines), found[phrase], text)
        return text


def _spaced(phrase: str, to_line_end: bool) -> str:
    """Return a pattern for a phrase, however its spaces are written and wherever it is cut."""

    def pattern(text: str) -> str:
        return r"\s+".join(map(re.escape, text.split()))

    start = r"(?<!\w)" if phrase[0].isalnum() else ""
    whole = pattern(phrase) + ("$" if to_line_end else r"(?!\w)")
    cut = f"|{pattern(phrase[:_QUOTED])}.*" if len(phrase) > _QUOTED else ""
    return f"(?m){start}(?:{whole}{cut})"


def _pattern(spellings: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def _all_facts(event: Event) -> Iterator[Fact]:
    yield from event.facts
    for _, facts in event.speech.readings if event.speech else ():
        yield from facts
