"""The world: turns actions into events with audiences, and keeps the log of them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from itertools import takewhile
from typing import Any

from tomplugin.beliefs import backlog, handling, moving, names, revising, speaking
from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import NAMING, Event, Mark, Speech
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.rules import Rules, resolve
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.stamper import Describe, Reread, Stamper
from tomplugin.beliefs.views import View
from tomplugin.beliefs.vocabulary import Vocabulary
from tomplugin.errors import InputError, UnknownNameError

_STAMPS: dict[str, Callable[[Stamper, Any], None]] = {
    "enter": moving.enter,
    "leave": moving.leave,
    "attend": moving.attend,
    "change": handling.change,
    "container": handling.container,
    "look": handling.look,
    "happen": handling.happen,
    "say": speaking.say,
    "brief": speaking.brief,
    "membership": speaking.membership,
    "publish": speaking.publish,
    "grant": speaking.grant,
    "trust": speaking.trust,
    "mute": speaking.mute,
    "catch_up": backlog.catch_up,
}


def _wordless(action: Action) -> str:
    return ""


class World:
    """A log and the scene that it leads to. Everything here is a fold of the events."""

    def __init__(self, rules: Rules | str = "default", describe: Describe = _wordless) -> None:
        self.rules = resolve(rules)
        self.log = Log()
        self._describe = describe
        self._scene: Scene | None = Scene(self.rules.containers_hide)

    @property
    def scene(self) -> Scene:
        """Where everyone and everything really is. It is worked out anew after a withdrawal."""
        if self._scene is None:
            self._scene = self._scene_before(len(self.log))
        return self._scene

    def record(
        self,
        actions: Iterable[Action],
        source: str | None = None,
        *,
        strict: bool = False,
        display: Mapping[str, str] | None = None,
        reread: Reread | None = None,
        narrated: bool = False,
    ) -> list[Event]:
        """Record actions, all or nothing, and return their events.

        With `strict`, everyone named as a hearer or witness must be known already. `display`
        has the names that came with keys. `narrated` says that a reader guessed the facts.
        """
        start = len(self.log)
        stamper = self._stamper(self.log, self.scene, source or f"#{start}", strict)
        stamper.names, stamper.reread = display or {}, reread
        if narrated:
            stamper.vocabulary = self._vocabulary(start)
        try:
            for action in actions:
                stamper.spelled.clear()
                _STAMPS[action.action](stamper, action)
        except BaseException:
            self.truncate(start)
            raise
        return self.log[start:]

    def rehearse(self, actions: Iterable[Action], position: int | None) -> list[frozenset[str]]:
        """Return who would openly perceive each action, now or at an earlier position."""
        scene = self.scene.copy() if position is None else self._scene_before(position)
        stamper, audiences = self._stamper(Log(), scene, "", False), []
        for action in actions:
            start = len(stamper.log)
            _STAMPS[action.action](stamper, action)
            audiences.append(NOBODY.union(*(one.audience.open for one in stamper.log[start:])))
        return audiences

    def append(self, event: Event) -> None:
        """Add an event that was stamped earlier, as the next of the log."""
        if event.moment != len(self.log):
            raise InputError(f"Event {event.moment} cannot follow {len(self.log)} events.")
        self.log.append(event)
        withdrawn = (self.log[moment] for moment in event.supersedes)
        moved = event.position != event.moment and not event.speech and not event.supersedes
        if moved or any(not old.speech for old in withdrawn):
            self._scene = None
        elif self._scene is not None:
            self._scene.apply(event)

    def truncate(self, moment: int) -> None:
        """Go back to an earlier moment. Views taken before this keep what they held."""
        if moment < len(self.log):
            events, self.log, self._scene = self.log[:moment], Log(), None
            for event in events:
                self.log.append(event)

    def copy(self) -> "World":
        """Return a world that goes its own way from here."""
        world = World(self.rules, self._describe)
        for event in self.log:
            world.append(event)
        return world

    def view(self, *chain: str, at: int | str | datetime | None = None) -> View:
        """Return the view of a chain: now, at a past moment or time, or just after a source."""
        everyone = View(Lens(self.log, self.rules, (), len(self.log)))
        view = everyone.of(*chain) if chain else everyone
        if isinstance(at, datetime):
            return View(view.lens.as_of(at))
        return view if at is None else View(view.lens._replace(at=self._moment(at)))

    def audience_of(self, action: Say, *, strict: bool = False) -> Audience:
        """Return who would perceive this speech if it were recorded now."""
        return speaking.audience_of(self._stamper(self.log, self.scene, "", strict), action)

    def standing(self, source: str) -> list[Event]:
        """Return the events that an edit or retraction of a source would withdraw.

        For a message that is its words alone: whoever joined or left with it has still done so.
        """
        events = self.log.standing(source)
        if not events:
            known = source in self.log.sources
            raise UnknownNameError(
                f"{source!r} was already retracted." if known else f"Unknown id {source!r}."
            )
        speech = [event for event in events if event.speech]
        firsts = [event for event in speech if event.unless is None]
        one_message = len(firsts) == 1 or source in self.log.reworded
        if one_message and not any(event.text for event in events if not event.speech):
            return speech
        return events

    def wording(self, source: str) -> list[Event]:
        """Return what an edit replaces: `standing`, less the words that quitters were left with."""
        events = self.standing(source)
        if source not in self.log.reworded:
            return events
        latest = max(event.origin for event in events)
        return [event for event in events if event.origin == latest]

    def retract(self, source: str) -> None:
        """Withdraw a source from every view. Later audiences stay as they were."""
        old = self.standing(source)
        with revising.keeping_company(self, old):
            self._withdraw(old)

    def reword(
        self,
        source: str,
        text: str,
        facts: tuple[Fact, ...],
        readings: tuple[tuple[str, tuple[Fact, ...]], ...] = (),
        secret: bool = False,
        reread: Reread | None = None,
    ) -> None:
        """Replace the words and claims of a message, for the audience that it had.

        Those who have since quit its channel keep the words that they had.
        """
        old = self.wording(source)
        speaking.refuse_muted(self.scene, old[0].speaker)
        gone = revising.quitters(self.log, old[0])
        if not gone:
            self._withdraw(old)
        partial = (Mark("rewords", ""),) if gone or source in self.log.reworded else ()
        first = len(self.log)
        # A wordless repeat says only that someone was told of the old words.
        for event in (one for one in old if one.text or one.unless is None):
            speech = event.speech or Speech(None)
            new = event._replace(
                moment=len(self.log),
                text=text,
                audience=event.audience.without(gone),
                facts=facts,
                marks=(*(mark for mark in event.marks if mark.kind in NAMING), *partial),
                speech=speech._replace(readings=readings, secret=secret or speech.secret),
                unless=None if event.unless is None else first,
            )
            for late in event.audience.open - old[0].audience.perceivers:
                told = backlog.as_told(self.log[first], late, reread)
                new = new._replace(facts=told.facts, speech=told.speech)
            self.append(new)

    def retell(self, source: str, actions: Iterable[Action]) -> None:
        """Replace a story's events as of where it stood. Nobody new to it perceives the edit."""
        old = self.standing(source)
        position = min(event.position for event in old)
        draft = Log()
        stamper = self._stamper(draft, self._scene_before(position), source, False)
        stamper.vocabulary = self._vocabulary(position)
        for action in actions:
            _STAMPS[action.action](stamper, action)
        perceivers = NOBODY.union(*(event.audience.perceivers for event in old))
        outsiders = frozenset(self.log.people.values()) - perceivers
        with revising.keeping_company(self, old):
            self._withdraw(old)
            self._insert(draft, old, position, outsiders)

    def _withdraw(self, events: list[Event]) -> None:
        now, moments = len(self.log), tuple(event.moment for event in events)
        self.append(Event(now, now, events[0].source, "", Audience(), supersedes=moments))

    def _insert(
        self, draft: Log, old: list[Event], position: int, outsiders: frozenset[str]
    ) -> None:
        first = len(self.log)
        for event in draft:
            audience = event.audience._replace(
                open=event.audience.open - outsiders, secret=event.audience.secret - outsiders
            )
            unless = None if event.unless is None else first + event.unless
            moment = len(self.log)
            self.append(
                event._replace(position=position, moment=moment, audience=audience, unless=unless)
            )
        for event in backlog.read_again(old, self.log[first:]):
            self.append(event._replace(moment=len(self.log)))

    def _stamper(self, log: Log, scene: Scene, source: str, strict: bool) -> Stamper:
        return Stamper(log, scene, self.rules, self._describe, source, strict)

    def _vocabulary(self, position: int) -> Vocabulary:
        log = self.log
        earlier = takewhile(lambda event: event.position < position, log.story)
        return Vocabulary(
            (event for event in earlier if event.moment not in log.superseded), log.people.values()
        )

    def _scene_before(self, position: int) -> Scene:
        scene = Scene(self.rules.containers_hide)
        scene.people.update(self.log.people)
        for event in self.log.story:
            if event.position < position and event.moment not in self.log.superseded:
                scene.apply(event)
        return scene

    def _moment(self, at: int | str) -> int:
        if isinstance(at, str):
            if at not in self.log.sources:
                raise names.unknown(at, (), "id")
            for moment in range(self.log.sources[at][0].moment, len(self.log)):
                event = self.log[moment]
                if event.supersedes or not (event.source == at or event.is_repeat):
                    return moment
            return len(self.log)
        if not isinstance(at, int) or not 0 <= at <= len(self.log):
            raise InputError(
                f"`at` is an id, a datetime or a moment from 0 to {len(self.log)}, not {at!r}."
            )
        return at
