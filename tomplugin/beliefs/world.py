"""The world: turns actions into events with audiences, and keeps the log of them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from tomplugin.beliefs import backlog, handling, moving, names, speaking
from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import NAMING, Event, Speech
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.rules import Rules, resolve
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.stamper import Describe, Stamper
from tomplugin.beliefs.views import View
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
    ) -> list[Event]:
        """Record actions, all or nothing, and return their events.

        With `strict`, everyone named as a hearer or witness must be known already. `display`
        has the names that came with keys.
        """
        start = len(self.log)
        stamper = self._stamper(self.log, self.scene, source or f"#{start}", strict)
        stamper.names = display or {}
        try:
            for action in actions:
                stamper.spelled.clear()
                _STAMPS[action.action](stamper, action)
        except BaseException:
            self.truncate(start)
            raise
        return self.log[start:]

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
        if len(firsts) == 1 and not any(event.text for event in events if not event.speech):
            return speech
        return events

    def retract(self, source: str) -> None:
        """Withdraw a source from every view. Later audiences stay as they were."""
        now, moments = len(self.log), tuple(event.moment for event in self.standing(source))
        self.append(Event(now, now, source, "", Audience(), supersedes=moments))

    def reword(
        self,
        source: str,
        text: str,
        facts: tuple[Fact, ...],
        readings: tuple[tuple[str, tuple[Fact, ...]], ...] = (),
        secret: bool = False,
    ) -> None:
        """Replace the words and claims of a message, for the audience that it had."""
        old = self.standing(source)
        self.retract(source)
        first = len(self.log)
        for event in old:
            speech = event.speech or Speech(None)
            self.append(
                event._replace(
                    moment=len(self.log),
                    text=text,
                    facts=facts,
                    marks=tuple(mark for mark in event.marks if mark.kind in NAMING),
                    speech=speech._replace(readings=readings, secret=secret or speech.secret),
                    unless=None if event.unless is None else first,
                )
            )

    def retell(self, source: str, actions: Iterable[Action]) -> None:
        """Replace a story's events as of where it stood. Nobody new to it perceives the edit."""
        old = self.standing(source)
        position = min(event.position for event in old)
        draft = Log()
        stamper = self._stamper(draft, self._scene_before(position), source, False)
        for action in actions:
            _STAMPS[action.action](stamper, action)
        perceivers = NOBODY.union(*(event.audience.perceivers for event in old))
        outsiders = frozenset(self.log.people.values()) - perceivers
        self.retract(source)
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
                if event.supersedes or not (event.source == at or backlog.is_repeat(event)):
                    return moment
            return len(self.log)
        if not isinstance(at, int) or not 0 <= at <= len(self.log):
            raise InputError(
                f"`at` is an id, a datetime or a moment from 0 to {len(self.log)}, not {at!r}."
            )
        return at
