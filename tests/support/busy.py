"""Seeded histories with a little of everything: places, channels, edits, grants, trust, doubt."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

from support.histories import BOXES, PEOPLE, ROOMS, THINGS

from tomplugin import Person, Rules, TomError, Tracker
from tomplugin.beliefs.actions import (
    Attend,
    Brief,
    CatchUp,
    Change,
    Container,
    Enter,
    Look,
    Say,
    Witnesses,
)
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.rules import PRESETS

RULES = [*PRESETS.values(), Rules(backlog=True), Rules(backlog=True, trust="trusted_only")]
_START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_VALUES = {
    ("key", "location"): (*BOXES, *ROOMS),
    ("pen", "location"): (*BOXES, *ROOMS),
    ("key", "state"): ("bent", "clean"),
    ("launch", "time"): ("Monday", "Friday", "not Friday"),
    ("Ben", "role"): ("seer", "werewolf", "good", "not a seer"),
}


def busy(seed, *, revised=True, length=24, between=lambda tracker: None):
    """Return a tracker with a random history, and the moment after each of its calls.

    `between` is called after each, and may record more without changing what follows.
    """
    random = Random(seed)
    tracker = Tracker(RULES[seed % len(RULES)])
    tracker.enter(PEOPLE, "hall")
    tracker.record([Container(name="bag", label="sweets")])
    tracker.join("launch", "Ana", "Ben")
    maker, moments = _Maker(tracker, random), []
    steps = [maker.move, maker.move, maker.deed, maker.deed, maker.say, maker.say, maker.say]
    steps += [maker.fill_in, maker.membership, maker.grant, maker.trust, maker.brief]
    steps += [maker.revise, maker.revise, maker.guest] * revised
    for _ in range(length):
        with suppress(TomError):  # Such as a word in a channel from someone who is not in it.
            random.choice(steps)(*random.sample(PEOPLE, 2))
        moments.append(tracker.now)
        between(tracker)
    return tracker, moments


class _Maker:
    def __init__(self, tracker, random):
        self.tracker, self.random, self.pick = tracker, random, random.choice
        self.messages, self.deeds, self.count = [], [], 0

    def move(self, one, _):
        secretly, seen = (self.random.random() < odds for odds in (0.15, 0.3))
        if self.random.random() < 0.3:
            self.deeds.append(self.tracker.leave(one, secretly=secretly))
            return
        text = self.pick([None, f"{one} walked on."])
        place = self.pick([*ROOMS, "hall", "garden"])
        enter = Enter(
            people=(one,), place=place, secretly=secretly, destination_seen=seen, text=text
        )
        self.deeds.append(self.tracker.record([enter]))

    def deed(self, one, other):
        thing, box, flag = self.pick(THINGS), self.pick(BOXES), self.pick([True, False])
        witnesses = self._witnesses(one, other)
        deeds = [
            Change(subject=thing, attribute="location", value=box, by=one, witnesses=witnesses),
            Change(subject=thing, attribute="location", value=box, by=one),
            Change(subject="key", attribute="state", value="bent", by=one, visible=flag),
            Container(name=box, by=one, open=flag),
            Look(by=one, target=box),
            Attend(people=(one,), attentive=flag, noticed=self.pick([True, False])),
        ]
        self.deeds.append(self.tracker.record([self.pick(deeds)]))

    def say(self, one, other):
        fact = self._fact()
        fact = self.pick(
            [fact, fact, fact._replace(value=None, doubted=True), fact._replace(believer=other)]
        )
        audience = self.pick(
            [
                {},
                {"witnesses": self._witnesses(one, other)},
                {"readings": ((other, (self._fact(),)),)},
                {"to": (other,)},
                {"to": (other,), "bcc": (self.pick(PEOPLE),)},
                {"channel": "launch"},
                {"channel": "launch"},
            ]
        )
        said = Say(
            speaker=one,
            text=self._words(),
            facts=(fact,),
            lie=self.random.random() < 0.1,
            time=self.pick([None, _START + timedelta(minutes=self.count)]),
            reply_to=self.pick([None, None, *self.messages[-2:]]),
            **audience,
        )
        self.messages.append(self.tracker.record([said]))

    def brief(self, one, _):
        self.tracker.record([Brief(to=(one,), text=self._words(), facts=(self._fact(),))])

    def guest(self, one, _):
        guest = Person(self.pick(["U1", "U2"]), self.pick(["Eve", "Ivy"]))
        self.tracker.say(guest, self._words(), to=[one], facts=[self._fact()])

    def fill_in(self, one, other):
        self.tracker.record([CatchUp(by=one, people=(other,))])

    def membership(self, one, _):
        if self.pick([True, False]):
            self.tracker.join("launch", one, history=self.pick([True, False]))
        else:
            self.tracker.quit("launch", one)

    def grant(self, one, _):
        if self.messages:
            change = self.pick([self.tracker.grant, self.tracker.grant, self.tracker.revoke])
            change(self.pick(self.messages), [one])

    def trust(self, one, other):
        known_to = self.random.sample(PEOPLE, self.pick([0, 1, 3]))
        self.tracker.trust(one, other, self.pick([True, True, False]), known_to=known_to)

    def revise(self, *_):
        if self.messages and self.random.random() < 0.7:
            self.tracker.edit(self.pick(self.messages), self._words(), facts=[self._fact()])
        elif self.messages or self.deeds:
            self.tracker.retract(self.pick(self.messages + self.deeds))

    def _words(self):
        self.count += 1
        return f"Words {self.count}."

    def _fact(self):
        topic = self.pick(list(_VALUES))
        return Fact(*topic, self.pick(_VALUES[topic]), confidence=0.9 if self.count % 4 else 1)

    def _witnesses(self, one, other):
        watcher = Witnesses(secret=(other,), aware=self.pick([(), ((one, other),)]))
        return self.pick([watcher, Witnesses(missed=(other,)), Witnesses(without=(other,))])
