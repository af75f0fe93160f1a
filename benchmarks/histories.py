"""Pairs of random histories that differ only in what Cleo never perceived.

Ana and Ben are in the room, which Cleo comes to and leaves. Dan is in the lab throughout. What is
hidden from Cleo uses containers of its own, so that it has no later effect that she could see.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, RemoveMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from tomplugin import Person, agents
from tomplugin.agents import act, narrate, say
from tomplugin.beliefs.actions import Attend, CatchUp, Change, Container, Look, Witnesses

OTHERS = ["Ana", "Ben", "Dan"]
_STRANGERS = [
    *("Eve", "EVE", "An Eve", "Eve Patel", "eve_patel", "Ben: no. Eve"),
    *(Person("U1", "Eve"), Person("U1", "Ivy"), Person("U2", "Eve"), Person("U2", "Cleo")),
]
_THINGS, _HOLDERS = ["key", "will"], ["box", "safe"]
_HIDDEN_THINGS, _HIDDEN_HOLDERS = ["poison", "forged will"], ["urn", "secret compartment"]
_SENTENCES = [
    "The {thing} is in the {holder}.",
    "I put it in the {holder}.",
    "I put it in the {holder}.",
    "The code is {number}.",
    "I have the {thing}.",
]
_MESSY = [
    "ok so the {thing}s in the {holder} now lol",
    "nvm moved it to the {holder}",
    "review pushed to {number}pm btw",
    "actually make that {number} 🙏",
    "ben thinks its still at {number}?? anyway",
]
_STORIES = [
    "{person} put the {thing} in the {holder}.",
    "{person} moved it to the {holder}.",
    "{person} moved it to the {holder}.",
]


@dataclass(frozen=True)
class _Sent:
    id: str
    author: str
    channel: str | None


@dataclass
class _Situation:
    """What the maker of a pair has to know, so that both histories stay valid."""

    away: frozenset[str] = frozenset({"Cleo"})
    is_member: bool = True
    """Cleo is in the channel `all`."""
    can_catch_up: bool = False
    """Cleo has left, and nothing that differs has been said in the room since."""
    sent: tuple[_Sent, ...] = ()
    """The messages that both histories hold."""
    quit_on: tuple[_Sent, ...] = ()
    """Those of them whose channel Cleo has since quit."""
    hidden: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    stories: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))

    def copy(self) -> "_Situation":
        hidden, stories = ((first[:], second[:]) for first, second in (self.hidden, self.stories))
        return replace(self, hidden=hidden, stories=stories)


@dataclass
class Step:
    """One run of the graph: the messages of each history, and the step that it follows."""

    parent: int
    messages: tuple[list[BaseMessage], list[BaseMessage]]


def make_pair(seed: int, steps: int = 4, *, messy: bool = False) -> list[Step]:
    """Return the steps of two histories. Step 0 is the empty conversation.

    With `messy`, half of what is said is worded as in a real chat.
    """
    random, situations, made = Random(seed), [_Situation()], []
    for number in range(steps):
        parent = number if number < 2 or random.random() < 0.75 else random.randint(1, number)
        maker = _Maker(random, situations[parent], Step(parent, ([], [])), messy)
        if parent == 0:
            maker.begin()
        elif random.random() < 0.1:
            maker.both(RemoveMessage(REMOVE_ALL_MESSAGES))
        for _ in range(random.randint(1, 2)):
            maker.go_on()
        maker.both(say("Ana", "Cleo?", to=random.choice([None, "Cleo"]), facts=()))
        situations.append(maker.now)
        made.append(maker.step)
    return made


class _Maker:
    """Writes one step of both histories."""

    def __init__(self, random: Random, before: _Situation, step: Step, messy: bool) -> None:
        self.random, self.before, self.now, self.step = random, before, before.copy(), step
        self._sentences = _SENTENCES + _MESSY * messy

    def both(self, message: BaseMessage) -> None:
        """Add a message to both histories."""
        for side in self.step.messages:
            side.append(message.model_copy())

    def begin(self) -> None:
        """Open the conversation. Cleo is not among its participants, and comes in late."""
        self.both(agents.enter("Dan", "lab", id="start"))
        self.both(agents.join("all", "Cleo", *OTHERS))
        if self.random.random() < 0.2:
            self.step.messages[0].append(say("Ana", self._sentence()))
        self._move("Cleo")

    def go_on(self) -> None:
        """Add a short scene, with something hidden at its heart."""
        scenes = [self._talk, self._talk, self._story, self._absence, self._quitting, self._meeting]
        self.random.choice([*scenes, self._revision, self._deeds])()

    def _talk(self) -> None:
        self._differ(self._whisper, self._deed, self._second_thoughts, self._doze)
        self._speak()

    def _story(self) -> None:
        self._narrate(_STORIES[0])
        self._differ(self._deed, self._deed, self._whisper, self._doze)
        self._narrate(self.random.choice(_STORIES))

    def _absence(self) -> None:
        if "Cleo" not in self.now.away:
            self._move("Cleo")
        self._differ(self._whisper, self._whisper, self._behind_her_back, self._behind_her_back)
        self._speak({})
        if self.random.random() < 0.8:
            self._move("Cleo")
            if self.now.can_catch_up:
                self.both(act(CatchUp(people=("Cleo",), by="Ana")))

    def _quitting(self) -> None:
        now = self.now
        if now.is_member:
            self._speak({"channel": "all"})
            now.quit_on = tuple(one for one in now.sent if one.channel)
        self.both((agents.quit_channel if now.is_member else agents.join)("all", "Cleo"))
        now.is_member = not now.is_member
        self._differ(self._whisper, self._second_thoughts)

    def _meeting(self) -> None:
        self._differ(self._stranger)
        stranger, kind = self.random.choice(_STRANGERS), self.random.randrange(4)
        if kind == 0:
            self._narrate("Zed arrived. Zed put the {thing} in the {holder}.")
        else:
            self.both(say(stranger, self._sentence(), to="Cleo" if kind == 1 else None))

    def _revision(self) -> None:
        self._differ(self._second_thoughts)
        # The reducer merges two versions that come in one step, and would drop the first.
        if earlier := self.before.sent:
            one = self.random.choice(earlier)
            edit = say(one.author, self._sentence(), id=one.id)
            self.both(self.random.choice([edit, edit, agents.retract(one.id)]))

    def _deeds(self) -> None:
        self._differ(self._deed, self._doze)
        random, holder = self.random, self.random.choice(_HOLDERS)
        if random.random() < 0.3:
            self._move("Ben")
            return
        moved = Change(subject=random.choice(_THINGS), attribute="location", value=holder, by="Ana")
        opened = Container(name=holder, by="Ana", open=random.random() < 0.5)
        deeds: list[Change | Container | Look] = [moved, opened, Look(by="Ana", target=holder)]
        self.both(act(random.choice(deeds)))

    def _move(self, person: str) -> None:
        leaves = person not in self.now.away
        self.both(agents.leave(person) if leaves else agents.enter(person, "here"))
        self.now.away ^= {person}
        self.now.can_catch_up |= leaves and person == "Cleo"

    def _narrate(self, story: str) -> None:
        self.both(narrate(self._filled(story, _THINGS, _HOLDERS, "Ana")))

    def _speak(self, audience: dict[str, Any] | None = None) -> None:
        """Add a message to both histories. Its blind copies to others may differ."""
        speaker, hearer = self.random.sample(["Ana", "Ben"], 2)
        private = [{"to": ["Cleo"]}, {"to": ["Cleo", hearer]}, {"to": [hearer], "bcc": ["Cleo"]}]
        audiences: list[dict[str, Any]] = [{}, {}, {"channel": "all"}, *private]
        if audience is None:
            audience = self.random.choice(audiences)
        id, text = self._id("common"), self._sentence()
        self.now.sent += (_Sent(id, speaker, audience.get("channel")),)
        for side in self.step.messages:
            copies = [*audience.get("bcc", ()), *["Dan"] * (self.random.random() < 0.15)]
            stated: dict[str, Any] = audience | {"bcc": copies}
            side.append(say(speaker, text, id=id, **stated))

    def _differ(self, *kinds: Callable[[int], BaseMessage]) -> None:
        """Add something that Cleo does not perceive to one history, or to each its own."""
        for side in self.random.choice([(0,), (1,), (0,), (1,), (0, 1)]):
            self.step.messages[side].append(self.random.choice(kinds)(side))

    def _whisper(self, side: int) -> BaseMessage:
        self.now.hidden[side].append(id := self._id("hidden"))
        speaker, hearer = self.random.sample(["Ana", "Ben"], 2)
        text, kind = self._sentence(hidden=True), self.random.randrange(6)
        if kind == 0:
            return agents.brief([speaker, hearer], text, id=id)
        if kind == 1 and not self.now.is_member:
            return say(speaker, text, channel="all", id=id)
        return say(speaker, text, to=hearer, bcc=["Dan"] * (kind == 2), id=id)

    def _stranger(self, side: int) -> BaseMessage:
        speaker = self.random.choice([*_STRANGERS, "Zed Patel", "ZED", "Zed Patel"])
        return say(speaker, self._sentence(hidden=True), to="Ana")

    def _deed(self, side: int) -> BaseMessage:
        if self.random.random() < 0.4:
            return self._hiding("Ana", Witnesses(only=()))
        self.now.stories[side].append(id := self._id("story"))
        return narrate(self._filled(_STORIES[0], ["poison", "dagger"], ["flask"], "Dan"), id=id)

    def _doze(self, side: int) -> BaseMessage:
        if "Ben" in self.now.away:
            return self._whisper(side)
        return act(Attend(people=("Ben",), attentive=False))

    def _behind_her_back(self, side: int) -> BaseMessage:
        if self.random.random() < 0.7:
            return self._hiding("Ana", None)
        self.now.can_catch_up = False
        return say("Ana", self._sentence(hidden=True))

    def _hiding(self, by: str, witnesses: Witnesses | None) -> BaseMessage:
        thing, holder = self.random.choice(_HIDDEN_THINGS), self.random.choice(_HIDDEN_HOLDERS)
        fields: Any = {"attribute": "location", "by": by, "witnesses": witnesses}
        return act(Change(subject=thing, value=holder, **fields))

    def _second_thoughts(self, side: int) -> BaseMessage:
        """Return an edit or retraction that is not for Cleo."""
        before, choice, text = self.before, self.random.choice, self._sentence(hidden=True)
        options: list[BaseMessage] = []
        if before.quit_on:
            one = choice(before.quit_on)
            options += [say(one.author, text, id=one.id)] * 2
        if before.stories[side]:
            options += [narrate("Dan left the lab.", id=choice(before.stories[side]))] * 2
        if before.hidden[side]:
            id = choice(before.hidden[side])
            options.append(choice([agents.retract(id), HumanMessage(text, id=id)]))
        return choice(options) if options else self._whisper(side)

    def _sentence(self, *, hidden: bool = False) -> str:
        things = _HIDDEN_THINGS + _THINGS[:1] if hidden else _THINGS
        return self._filled(self.random.choice(self._sentences), things, _HOLDERS, "")

    def _filled(self, text: str, things: list[str], holders: list[str], person: str) -> str:
        choice = self.random.choice
        parts = {"thing": choice(things), "holder": choice(holders), "number": choice("247")}
        return text.format(person=person, **parts)

    def _id(self, kind: str) -> str:
        return f"{kind}-{self.random.getrandbits(40)}"
