"""The state of a story being read: who is where, and the beats so far."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tomplugin.beliefs.actions import Action, Attend, Change, Enter, Happen, Leave, Say
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import NOUNS, singular
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.cast import People, words_of
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.hints import Hints
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.things import Things, core

LOOKBACK = 60
"""Beats that are searched for what a remark refers back to."""
_REMEMBERED = 40
"""Earlier events that are searched for what pronouns and short names mean."""


@dataclass
class Hindsight:
    """What a first reading found out too late. A second reading knows it from the start."""

    places: set[str] = field(default_factory=set)
    opening: str | None = None
    """The name of the place where the story opens, if that is given only later."""
    described: str | None = None
    """The place that the first lines describe, before anyone has done anything."""
    early: dict[int, list[tuple[str, str]]] = field(default_factory=dict)
    """By sentence, the people who turn out to have been at a place since then."""
    settings: dict[int, str] = field(default_factory=dict)
    """By sentence, the place that it turns out to describe."""
    premature: set[int] = field(default_factory=set)
    """Sentences whose "before leaving" only looks ahead to a going that is told later."""
    residents: list[str] = field(default_factory=list)
    """Those who never arrive, whom "the family" or "everyone" may mean."""
    needed: bool = False


class Stage:
    """Follows people from place to place, and collects beats."""

    def __init__(self, context: View, known: Hindsight) -> None:
        self.context, self.known, self.learned = context, known, Hindsight()
        self.people = People(context.people())
        self.people.crowd = known.residents or list(context.people())
        self.things = Things(self.people)
        self.things.places |= known.places
        self.beats: list[Beat] = []
        self.explained: set[int] = set()
        """Sentences that have no effect but to correct an audience."""
        self.sentence, self.line = 0, ""
        self.hints: Hints
        self.told_from = 0.0
        """How many hours ago the story's own time is: a week's, after an opening "Last week"."""
        self.ages: dict[int, float] = {}
        """How many hours ago each sentence happened that its date puts before that time."""
        self.first = 0
        """The number of beats before those of this sentence."""
        self.clause: Clause | None = None
        """The clause being read, until a beat takes its words."""
        self.where: dict[str, str | None] = {}
        """A person who has left is at `None`, and one never placed is not here at all."""
        self.last_place: dict[str, str] = {}
        self.inattentive: set[str] = set()
        self.looked_away: set[str] = set()
        """Those who missed something beside them, and so cannot be sure that nothing moved."""
        self.watchers: set[str] = set()
        self.feigning: set[str] = set()
        """Those who pretend to be asleep, busy or gone, and so watch unnoticed."""
        self.sealed: set[str] = set()
        """Containers whose contents a narrator can name without anyone seeing them."""
        self.furniture: set[str] = set()
        """Whatever has had something put in or on it."""
        self.labelled: set[str] = set()
        self.clear: set[str] = set()
        """Containers that can be seen through."""
        self.clear_kinds: set[str] = set()
        """The nouns of which that is said as a group: "the boxes are transparent"."""
        self.shut: set[str] = set()
        """Containers that are described as closed or opaque."""
        self.illiterate: set[str] = set()
        self.plans: list[tuple[Beat, list[Fact], list[str]]] = []
        """Each announced move, with those of its hearers who are still at hand."""
        self.opened_at: dict[str, int] = {}
        self.aliases: dict[str, str] = {}
        self.scene = known.opening or HERE
        self._occupants: dict[str | None, frozenset[str]] = {}
        self.described: tuple[int, Noun] | None = None
        """The place last described, and in which sentence."""
        self._described: dict[str, None] = {}
        self._values: set[str] = set()
        self._last_acts: dict[str, int] = {}
        self.assumed: set[str] = set()
        """Those whom no sentence has placed. They are taken to be at the scene."""
        self.doubtful: set[str] = set()
        """Those who may have gone since they were last mentioned."""
        self.occupied: set[str] = set()
        """Those who put something away and turned to something else, perhaps elsewhere."""
        self.visitors: set[str] = set()
        """Those whose stay ends with the sentence, as in "when Ben last came"."""
        self.meeting: tuple[int, list[str], bool] = -2, [], False
        """The last sentence in which people met, those people, and whether they drew aside."""
        self.exchange: tuple[int, list[str]] = -2, []
        """The last sentence in which people talked in private, and those people."""
        self._destinations: set[str] = set()
        self._latecomers: set[str] = set()
        self._busy: set[str | None] = set()
        self._voiced: Beat | None = None
        self._lines: list[str] = []
        self._resume()
        self._hosted = set(self.where)

    def begin(self, sentence: int, hints: Hints) -> None:
        """Start on a sentence."""
        if self.visitors:
            self.leave(sorted(self.visitors))
            self.visitors.clear()
        self.sentence, self.line, self.hints = sentence, hints.line, hints
        self.things.literal = hints.plain
        for person, place in self.known.early.get(sentence, ()):
            if person not in self.where or (person in self.assumed and place != HERE):
                self.enter([person], self.known.opening or place if place == HERE else place)
                self.assumed.add(person)
        self.first = len(self.beats)

    def emit(self, kind: type[Action], actors: list[str], at: str | None, /, **fields: Any) -> Beat:
        """Add a beat with no words."""
        beat = Beat(kind, fields, self.sentence, actors, at, self.at(at))
        if self.inattentive:
            beat.drowsy = frozenset(self.inattentive.difference(actors))
        if at is not None:
            self.opened_at.setdefault(at, self.sentence)
        self.beats.append(beat)
        if actors and beat.is_deed and kind is not Say:
            self._busy.add(at)
        if (actors or kind is Change) and (self.doubtful or self.occupied):
            self.doubtful.difference_update(actors, fields.get("to") or ())
            if kind is not Happen:
                self.occupied.difference_update(actors, fields.get("to") or ())
            unsure = self.doubtful | self.occupied if kind is Change else self.doubtful
            if kind not in (Enter, Leave) and fields.get("to") is None:
                beat.doubted = beat.present & unsure
                beat.roles.update(dict.fromkeys(sorted(beat.doubted), "without"))
        return beat

    def voice(self, beat: Beat) -> Beat:
        """Give a beat the words of the clause being read, unless another has them."""
        self._last_acts.update(dict.fromkeys(beat.actors, len(self.beats)))
        if self.clause is None:
            beat.echoes = self._voiced
        else:
            beat.clause, self.clause, self._voiced = self.clause, None, beat
        return beat

    def aside(self, people: list[str]) -> Beat:
        """Add the clause as a line that only these people get."""
        beat = self.voice(self.emit(Happen, [], None))
        beat.only, beat.aside = list(people), True
        return beat

    def at(self, place: str | None) -> frozenset[str]:
        """Who is at a place."""
        return self._occupants.get(place, frozenset())

    def enter(self, people: list[str], place: str, **fields: Any) -> Beat:
        """Move people to a place."""
        self.wake(people)
        origin = self.at(self.where.get(people[0]))
        for person in people:
            self._put(person, place)
        beat = self.emit(Enter, people, place, people=tuple(people), place=place, **fields)
        if fields.get("destination_seen"):
            self._destinations.add(place)
        beat.left_behind = origin if fields.get("destination_seen") else None
        return beat

    def leave(self, people: list[str], **fields: Any) -> Beat:
        """Take people away, to no known place."""
        self.wake(people)
        beat = self.emit(Leave, people, self.where.get(people[0]), people=tuple(people), **fields)
        for person in people:
            self._put(person, None)
        return beat

    def wake(self, people: list[str]) -> None:
        """Have people pay attention again."""
        if drowsy := [person for person in people if person in self.inattentive]:
            self.inattentive.difference_update(drowsy)
            place = self.where.get(drowsy[0])
            self.emit(Attend, drowsy, place, people=tuple(drowsy), attentive=True)

    def settle(self, people: list[str], place: str | None = None, early: bool = False) -> None:
        """Place those not yet placed. With `early`, they were there when the scene opened."""
        place = place or self.scene
        for person in people:
            if early and person in self._latecomers and self.where[person] == place:
                self._latecomers.remove(person)
                self.learned.early.setdefault(self.opened_at[place], []).append((person, place))
                self.learned.needed = True
            if person not in self.where:
                self.learned.residents.append(person)
                calm = place not in self._busy and place == (self.known.opening or HERE)
                since = self.opened_at.get(place) if early or calm else self._last_departure(place)
                if since is not None:
                    self.learned.early.setdefault(since, []).append((person, place))
                    self.learned.needed = True
                # Nobody arrives, so this is no occasion for those who looked away to look round.
                unseen = sorted(self.looked_away - {person})
                self.enter([person], place).roles.update(dict.fromkeys(unseen, "without"))
                self.assumed.add(person)
                if since is None:
                    self._latecomers.add(person)

    def place_named(self, noun: Noun) -> str:
        """The place that a phrase names. "The room" is where the scene is."""
        noun = core(noun)
        if noun.of and not self.things.is_place(noun) and self.things.is_place(noun.of):
            noun = core(noun.of)
        name = self.things.name(noun)
        if name == "room" and (owner := self.people.owner(noun)):
            name = f"{owner}'s room"
        if name is None or (name.lower() in NOUNS["vicinity"] and self._is_vague(name)):
            return self.scene if self.where or not self.described else self.entrance()
        if fold(name) not in self.things.places:
            name = self._longer_name(name, noun)
        if fold(name) not in self.things.places:
            self._described[name] = None
            self.things.places.add(fold(name))
            self.learned.places.add(fold(name))
            self.learned.needed |= noun.head not in NOUNS["place"] or noun.head in NOUNS["surface"]
        return self.aliases.get(fold(name)) or self.things.add(name)

    def glimpse(self, clause: Clause) -> None:
        """Note a place that is only described, in case someone then just "walks in"."""
        for noun in map(core, clause.mentions()):
            if noun.word in ("door", "doorway") and " " in noun.name:
                room = noun.name.rpartition(" ")[0]
                noun = Noun(room.split()[-1], room, noun.start, noun.end, noun.determiner)
            name = self.things.name(noun) if self.things.is_place(noun) else None
            if name and noun.determiner == "the" and name.lower() not in NOUNS["vicinity"]:
                self._described[name] = None
                if self.described is None or self.described[0] < self.sentence:
                    self.described = self.sentence, noun
                early = not self._busy and self.learned.described is None
                if early and noun.start < clause.verb.start:
                    self.learned.described = name

    def entrance(self) -> str:
        """Where someone arrives who is only said to come in."""
        if self.scene != HERE:
            return self.scene
        if self.described and (self.sentence == self.described[0] or not self.where):
            return self.place_named(self.described[1])
        return self.scene

    def _longer_name(self, name: str, noun: Noun) -> str:
        """The known place that this is a shorter or more adorned name for, or else the name."""
        words = words_of(name)
        for other in (self.scene, *islice(reversed(self._described), _REMEMBERED)):
            theirs = words_of(other)
            same_head = noun.head == singular(other.partition(" of ")[0].split()[-1].lower())
            shorter = words < theirs and (" " in name or other == self.scene)
            adorned = theirs < words and " " in other and fold(other) in self.things.places
            if same_head and (shorter or adorned):
                return other
        return name

    def name_scene(self, place: str) -> str:
        """Take a name as that of the place which has none yet, unless it is another place."""
        if place in self.opened_at or self.at(place) or self.aliases or self.scene != HERE:
            return place
        self.aliases[fold(place)] = HERE
        if not self._lines and not self.context.people():
            self.learned.opening, self.learned.needed = place, True
        return HERE

    def conclude(self) -> Hindsight:
        """Return what a second reading should know from the start."""
        learned = self.learned
        unplaced = [name for name in self.people.names.values() if name not in self.where]
        learned.residents = [*self.context.people(), *learned.residents, *unplaced]
        learned.needed |= self.people.crowd_mentioned
        unnamed = HERE in self.opened_at and not (learned.opening or self._hosted or self._lines)
        if unnamed and learned.described and learned.described not in self._destinations:
            learned.opening, learned.needed = learned.described, True
            learned.places.add(fold(learned.described))
        return learned

    def was_called(self, place: str, loosely: bool) -> bool:
        """Whether an earlier text used this name for the place that has none."""
        words = ("left", "leaves", "exited", "in" if loosely else "are in")
        phrases = [f"{word} the {place.lower()}" for word in words]
        mentioned = any(phrase in line.lower() for line in self._lines for phrase in phrases)
        return mentioned and fold(place) not in self._values

    def turn_away(self, people: list[str]) -> None:
        """Note that people go on to something else, which with no named room may be anywhere."""
        if self.things.locations and self.scene == HERE:
            self.occupied |= self.assumed.intersection(people)

    def lose_track(self, long: bool) -> None:
        """Time passes. After a `long` while, even those seen to arrive may have gone."""
        self.doubtful |= self.assumed
        if long:
            self.doubtful |= self.where.keys() - self._hosted

    def was_away(self, person: str) -> None:
        """Someone who arrives where they were thought to be has missed all since their last act."""
        for beat in self.beats[self._last_acts.get(person, 0) :]:
            public = beat.only is None and beat.fields.get("to") is None
            if public and person in beat.present - beat.seen:
                beat.roles.setdefault(person, "without")

    def place_of(self, thing: str | None) -> str | None:
        """The place where a thing is, if that is known."""
        for _ in range(_REMEMBERED):
            if thing is None or thing == HERE or fold(thing) in self.things.places:
                return thing and self.aliases.get(fold(thing), thing)
            if thing in self.where:
                return self.where[thing]
            if thing not in self.things.locations:
                return self.context.place(thing) if self._lines else None
            thing = self.things.locations[thing]
        return None

    def _last_departure(self, place: str) -> int | None:
        """The sentence in which someone just left, if nothing else has happened since."""
        last = self.beats[-1] if self.beats else None
        if last is None or last.kind is not Leave or last.place != place or place != HERE:
            return None
        deeds = (beat.is_deed for beat in self.beats[-8:] if beat.sentence == last.sentence)
        return None if any(deeds) else last.sentence

    def locate(self, people: list[str], place: str) -> None:
        """Have people be at a place that is named as the setting of what they do."""
        if all(self.where.get(person, HERE) == HERE for person in people):
            place = self.name_scene(place) if HERE in self.opened_at or self.at(HERE) else place
        self.settle(people, place)
        if elsewhere := [person for person in people if self.where[person] != place]:
            self.enter(elsewhere, place)
        self.scene = place

    def _is_vague(self, name: str) -> bool:
        return name.lower() != "room" or self.scene != HERE or bool(self.opened_at or self._lines)

    def _put(self, person: str, place: str | None) -> None:
        if (old := self.where.get(person)) is not None:
            self._occupants[old] -= {person}
            if old != place and (
                self.at(old) or old in self._busy or person not in self.last_place
            ):
                self.last_place[person] = old
        if place is not None:
            self._occupants[place] = self.at(place) | {person}
        self.where[person] = place
        (self.people.away.add if place is None else self.people.away.discard)(person)
        for group in (self.watchers, self.assumed, self.doubtful, self.occupied, self._latecomers):
            group.discard(person)

    def _resume(self) -> None:
        """Take up the story where the context leaves it."""
        for person in self.context.people():
            belief = self.context.belief(person, LOCATION)
            if belief is not None:
                self._put(person, belief.value)
                if belief.value not in (None, HERE):
                    self.things.places.add(fold(self.things.add(str(belief.value))))
        for percept in self.context.recent(_REMEMBERED):
            if (percept.private or percept.channel) and not (percept.reported and percept.speaker):
                continue  # A whisper is no part of the story: "it" must not take a noun from one.
            self._lines.append(percept.text or "")
            opening = (percept.text or "").partition(" ")[0]
            for name in (percept.speaker, opening):
                if name and name in self.people:
                    self.people.mention([self.people.names[fold(name)]])
            for mark in percept.event.marks:
                if mark.kind == "attention":
                    (self.inattentive.add if mark.value else self.inattentive.discard)(mark.name)
            for fact in percept.facts:
                self._values.add(fold(fact.value or ""))
                if fact.subject in self.people:
                    if fact.attribute == LOCATION and fact.value and self.at(fact.value):
                        self.scene = fact.value
                    continue
                if fact.attribute != LOCATION or fact.kind != "place" or not self.things.focus:
                    self.things.focus = fact.subject
                self.things.add(fact.subject)
                if fact.attribute == LOCATION:
                    where = self.context.get(fact.subject, LOCATION)
                    self.things.locations[fact.subject] = where and self.things.add(where)
        if self.at(HERE) and len(self.at(HERE)) > len(self.at(self.scene)) == 1:
            self.scene = HERE
