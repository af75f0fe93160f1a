"""Records a graph's messages on a tracker, one commit each."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from langchain_core.messages import BaseMessage

from tomplugin.agents._log import labels
from tomplugin.agents._log.content import is_storable
from tomplugin.agents._log.format import LogSetup
from tomplugin.agents._log.record import MessageRecorder
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.settings import Settings
from tomplugin.beliefs.actions import Enter, Say
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.people import looked_up, newcomers, with_name
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.recording import Recorder, introduce

if TYPE_CHECKING:
    from tomplugin.tracker import Tracker


class TrackedRecorder(MessageRecorder):
    """Adds entries to a tracker, inside one of its writes."""

    def __init__(
        self, tracker: "Tracker", replay: Replay, settings: Settings, reply_of: Callable[[str], Say]
    ) -> None:
        super().__init__(replay, settings, reply_of)
        self._tracker = tracker

    def take(self, message: BaseMessage) -> None:
        """Record a new or edited message, or check the label of one that was sent again."""
        if self._replay.has_read(message):
            self._check_resent(message)
        elif not is_storable(message.content):
            raise InputError("A message holds something that is not valid Unicode text.")
        elif labels.stamp_of(message) and message.id not in self._replay.by_id:
            raise InputError("It was recorded in another log. Import that one into the tracker.")
        else:
            self._record(message, message.id or "")

    def _recorder(self) -> Recorder:
        return self._tracker

    def _spoken(self) -> Iterable[Event]:
        sources = self._replay.world.log.sources
        return (e for entry in self._replay.latest() for e in reversed(sources.get(entry.id, ())))

    def _make_known(self, recorder: Recorder, recipients: Iterable[str], id: str) -> None:
        # A tracker's own participants are its first event, which has no words and no given id.
        first = recorder.world.log[:1]
        if not (first and first[0].source == "#0" and first[0].facts and not first[0].text):
            super()._make_known(recorder, recipients, id)


def undeclared(world: World, setup: LogSetup) -> tuple[list[str], list[str]]:
    """Return those of a graph's people who must enter, and its agents that the log lacks."""
    if setup.rules not in (None, world.rules):
        raise InputError("The tracker has other `rules` than this graph states.")

    log, names = world.log, dict(setup.names)
    gated = (with_name(key, names) for key in setup.agents)
    agents = [one for one in gated if fold(looked_up(log, one)) not in log.people]
    declared = newcomers(log, (with_name(key, names) for key in setup.participants))
    return declared if setup.participants else agents, agents


def declare(tracker: "Tracker", setup: LogSetup) -> list[str]:
    """Bring in those who are new to the log, and return the agents that stay absent."""
    (entering, agents), id = undeclared(tracker.world, setup), f"setup-{tracker.now}"
    if entering:
        place = None if tracker.world.scene.whereabouts else HERE
        action = Enter(people=tuple(entering), place=place, text="")
        tracker.record([action], id=id, people=entering)
    return introduce(tracker, agents, id)
