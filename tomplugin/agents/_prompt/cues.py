"""What an agent's turn answers, and whether it has been answered before."""

from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage

from tomplugin.agents._log.labels import REPEATED, MessageLabel, marked
from tomplugin.agents._log.replay import Replay
from tomplugin.agents._log.tracked import TrackedReplay
from tomplugin.agents._prompt.viewer_cache import ViewerCache
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.percepts import Percept


class Cue(NamedTuple):
    """What a turn answers."""

    message: Percept | None
    """The last new message from someone else, or else the last new event, or an old message."""
    is_new: bool
    key: str
    """What the turn is recorded as having answered."""


def cue_in_log(seen: ViewerCache, replay: Replay) -> Cue:
    """Return the cue in a log that belongs to one conversation."""
    spoken, narrated = seen.speakers.spoken, seen.speakers.narrated
    since, key = replay.answered(seen.viewer), replay.entries[-1].id if replay.entries else ""
    if spoken and seen.speakers.spoken_at >= since:
        return Cue(spoken, True, key)
    # By position: an edit of a story's hidden lines must not look like news.
    if narrated and narrated.event.position >= since:
        return Cue(narrated, True, key)
    return Cue(spoken, _is_handed_over(replay, seen.viewer), key)


def _is_handed_over(replay: Replay, agent: str) -> bool:
    """Return whether another agent has handed over to this one since its last turn."""
    for entry in reversed(replay.entries):
        if (work := entry.work) and work.answered is not None:
            if same(work.agent, agent):
                return False
            if any(same(target, agent) for target in work.handed_to):
                return True
    return False


def cue_in_thread(
    seen: ViewerCache,
    replay: TrackedReplay,
    messages: Sequence[BaseMessage],
    erased: Container[str | None],
) -> Cue:
    """Return the cue among one thread's messages, whatever other threads have added since.

    Its key is a version, a colon, and the id of the last message that the agent perceived.
    """
    marks = []
    for mark, percept in _backward(seen, replay, messages, erased):
        marks.append((mark, percept))
        if percept and percept.is_speech:
            break
    cue, ids = _by_messages(seen.viewer, replay, marks), [key.partition(":")[2] for key, _ in marks]
    turns = filter(None, (replay.batons.get((fold(seen.viewer), id)) for id in ids))
    last = max(turns, key=attrgetter("number"), default=None)
    if cue.is_new or last is None or last.work is None or same(last.work.agent, seen.viewer):
        return cue
    return Cue(cue.message, True, f"{_version(last.id)}:{ids[0]}")  # It was handed over to again.


def _by_messages(agent: str, replay: TrackedReplay, marks: list[tuple[str, Percept | None]]) -> Cue:
    """Return the cue that the messages alone give."""
    key, narrated, is_new = "", None, True
    for mark, percept in marks:
        key = key or mark
        turn = replay.answers.get((fold(agent), mark))
        is_new = is_new and percept is not None and not (turn and replay.standing(turn.source))
        if percept and percept.is_speech:
            return Cue(percept if is_new else narrated or percept, is_new or bool(narrated), key)
        if is_new:
            narrated = narrated or percept
    return Cue(narrated, bool(narrated), key)


def _backward(
    seen: ViewerCache,
    replay: Replay,
    messages: Sequence[BaseMessage],
    erased: Container[str | None],
) -> Iterator[tuple[str, Percept | None]]:
    """Yield a key and a percept for what could wake an agent, and a key alone for its replies."""
    agent = seen.viewer
    for message in reversed(messages):
        if message.id in erased and message.type == "ai" and same(message.name, agent):
            yield f"reply:{message.id}", None
        for item in reversed(seen.items_of(message.id or "")):
            entry, percept = item.entry, item.percept
            assert percept is not None
            if entry.role == "assistant" or (entry.work and same(entry.work.agent, agent)):
                yield f"reply:{message.id}", None
            elif percept.speaker != agent and (percept.speaker or not percept.is_speech):
                # An edit makes a message new again, but not a story, whose edit may be hidden.
                words = percept.text if entry.kind == "say" else ""
                yield f"{_version(words)}:{message.id}", percept


def _version(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def recorded_reply(replay: TrackedReplay, agent: str, key: str) -> AIMessage | None:
    """Return an agent's reply to a cue as it now stands, marked as repeated."""
    turn = replay.answers.get((fold(agent), key))
    entry = replay.standing(turn.source) if turn and turn.kind == "say" else None
    if entry is None or not (events := replay.world.log.standing(entry.source)):
        return None
    event = next(event for event in events if event.speech)
    content = event.text if entry.content is None else deepcopy(entry.content)
    reply = AIMessage(content, id=entry.source, name=agent, response_metadata={REPEATED: True})
    hearers = (event.audience.apparent | event.audience.addressed) - {agent}
    return marked(reply, MessageLabel(to=tuple(sorted(hearers))), [])
