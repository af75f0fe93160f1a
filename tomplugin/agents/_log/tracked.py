"""The entries of a log that lives in a tracker, where many threads and processes add to it.

The tracker has the events. Each entry is an attachment after them, and its private part another,
which is erased with any of its people. Events that the host recorded directly get an entry here.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, proxy, ref

from cachetools import LRUCache
from pydantic import ValidationError

from tomplugin.agents._log.cache import CachedConversation
from tomplugin.agents._log.format import Entry
from tomplugin.agents._log.replay import Replay
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.records import FORMAT
from tomplugin.beliefs.world import World
from tomplugin.errors import StorageError
from tomplugin.storage.contents import Attachment

if TYPE_CHECKING:
    from tomplugin.tracker import Tracker

_ITEMS = 1_000_000
"""The most prompt items to keep, for all of one tracker's viewers."""
_PRIVATE = {"hearers", "traffic", "summary", "reply", "writes"}
_DIRECT = Entry(format=FORMAT, id="", kind="say")
_NO_FIELDS: dict[str, Any] = {}


class TrackedReplay(Replay):
    """The indexes over a tracker's log. They only grow. Hold the tracker's lock to use them."""

    def __init__(self, tracker: "Tracker") -> None:
        super().__init__()
        self._tracker: Tracker = proxy(tracker)
        self._world = tracker.world
        self.answers: dict[tuple[str, str], Entry] = {}
        """The last turn of each agent, by matched name, on each cue."""
        self.batons: dict[tuple[str, str], Entry] = {}
        """For an agent and a message, the last turn on it that was the agent's or handed to it."""
        self.thread: Sequence[str | None] = ()
        """The ids of the messages of the thread that holds the lock. `setup` is its graph's."""
        self._indexed = self._attached = self._added = 0

    @property
    def moment(self) -> int:
        """How many events the entries hold."""
        return self._indexed

    @property
    def world(self) -> World:
        """The tracker's own world."""
        return self._world

    def catch_up(self) -> None:
        """Index all that has been committed since the last call, by anyone."""
        private: dict[str, Any] = {}
        for attachment in self._tracker._attachments[self._attached :]:
            body = attachment.body if isinstance(attachment.body, dict) else {}
            if "entry" in body:
                entry = _entry_in(body, private.pop(attachment.source, _NO_FIELDS))
                self._index_direct(attachment.moment - len(entry.events))
                self._index(entry)
            private = {attachment.source: body["work"]} if "work" in body else {}
        self._attached = len(self._tracker._attachments)
        self._index_direct(len(self._world.log))
        self._added = self._indexed

    def add(self, id: str, kind: str, **fields: Any) -> None:
        """Attach an entry for the events recorded since the last. `catch_up` indexes it."""
        entry = Entry.model_validate({"format": FORMAT, "id": id, "kind": kind, **fields})
        count, self._added = len(self._world.log) - self._added, len(self._world.log)
        for source, body, people, _ in attachments(entry, count):
            self._tracker._attach(source, body, people)

    def latest(self) -> Iterator[Entry]:
        """Yield the entries of the present thread's messages, newest first."""
        return (self.by_id[id] for id in reversed(self.thread) if id and id in self.by_id)

    def stamp(self, message: str) -> list[str]:
        """Return no lines: a thread holds nothing of the log."""
        return []

    def _index_direct(self, end: int) -> None:
        """Make entries for the events up to `end`: one for each message, edit or retraction."""
        log = self._world.log
        while (start := self._indexed) < end:
            stop = start + 1
            while stop < end and _goes_on(log[stop - 1], log[stop]):
                stop += 1
            fields = self._fields_of(log[start:stop])
            self._index(_DIRECT, events=(_NO_FIELDS,) * (stop - start), **fields)

    def _fields_of(self, events: list[Event]) -> dict[str, Any]:
        first = events[0]
        if not (versions := self.versions.get(first.source)):
            return {
                "id": first.source,
                "kind": _kind_of(next((e for e in events if e.text), first)),
            }
        id, old = f"{first.source}@{first.moment}", versions[-1]
        if not _is_revision(first):
            return {"id": id, "kind": "act"}
        kind = old.kind if any(event.text or event.speech for event in events) else "retract"
        work = old.work and old.work.model_copy(update={"answered": None})
        return {"id": id, "kind": kind, "replaces": first.source, "role": old.role, "work": work}

    def _index(self, entry: Entry, **fields: Any) -> None:
        place = {"number": len(self.entries), "start": self._indexed}
        entry = entry.model_copy(update=fields | place)
        self.entries.append(entry)
        self.by_id.setdefault(entry.id, entry)
        self.versions[entry.source].append(entry)
        if entry.message is not None:
            self.carried[entry.message].append(entry)
            self._unchanged.pop(entry.message, None)
            self._labels.pop(entry.message, None)
        if entry.work and entry.work.answered:
            self.answers[fold(entry.work.agent), entry.work.answered] = entry
            message = entry.work.answered.partition(":")[2]
            for agent in (*entry.work.handed_to, entry.work.agent):
                self.batons[fold(agent), message] = entry
        self._indexed = entry.end


def attachments(entry: Entry, events: int, moment: int = 0) -> Iterator[Attachment]:
    """Yield what a tracker keeps of an entry that holds the last `events` before `moment`."""
    data = entry.model_dump(
        mode="json", exclude_defaults=True, exclude={"events", "links", "after"}
    )
    if work := entry.work:
        private = {key: data["work"].pop(key) for key in sorted(_PRIVATE & data["work"].keys())}
        if private:
            people = (work.agent, *filter(None, work.hearers or ()))
            yield Attachment(entry.source, {"work": private}, people, moment)
    yield Attachment(entry.source, {"entry": data, "events": events}, (), moment)


def _entry_in(body: dict[str, Any], private: dict[str, Any]) -> Entry:
    try:
        data = body["entry"] | {"events": [_NO_FIELDS] * body["events"]}
        return Entry.model_validate(data | {"work": data["work"] | private} if private else data)
    except (ValidationError, KeyError, TypeError):
        raise StorageError("An agent's entry in this tracker's log is damaged.") from None


def _is_revision(event: Event) -> bool:
    return bool(event.supersedes) or (event.position != event.moment and event.unless is None)


def _goes_on(before: Event, event: Event) -> bool:
    """Return whether an event belongs to the same call as the one before it."""
    starts_edit = _is_revision(event) and (bool(event.supersedes) or not _is_revision(before))
    return event.source == before.source and not starts_edit


def _kind_of(event: Event) -> str:
    if event.speech is None:
        return "narrate" if event.text else "act"
    return "brief" if not event.speaker else "narrate" if event.speech.reported else "say"


_kept: "WeakKeyDictionary[Tracker, CachedConversation]" = WeakKeyDictionary()


def indexed(tracker: "Tracker") -> CachedConversation:
    """Return what this process keeps of a tracker, up to date. Hold the tracker's lock."""
    cached = _kept.pop(tracker, None)
    if cached is None or cached.replay.world is not tracker.world:
        cached = CachedConversation()
        cached.replay, cached.viewers = TrackedReplay(tracker), LRUCache(_ITEMS, _size)
        tracker._on_erase(partial(_forget, ref(tracker)))
    assert isinstance(cached.replay, TrackedReplay)
    # Out of the table meanwhile, so that a failure leaves nothing half done there.
    cached.replay.catch_up()
    _kept[tracker] = cached
    return cached


def _size(viewer: Any) -> int:
    """Return what a viewer's cache counts as, so that 4 always fit, and never more than 500."""
    return min(max(len(viewer.items), _ITEMS // 500), _ITEMS // 4)


def _forget(tracker: "ref[Tracker]") -> None:
    if (found := tracker()) is not None:
        _kept.pop(found, None)
