"""Reads a graph's state: the messages a person may see, an agent's prompt, and the beliefs."""

from collections import Counter
from copy import deepcopy
from typing import Unpack

from langchain_core.messages import BaseMessage

from tomplugin.agents._conversation import Conversation
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._open_turn import AgentSpec
from tomplugin.agents._prompt.viewer_cache import viewer_cache
from tomplugin.agents._thread import conversation_of
from tomplugin.agents.messages import Names, name
from tomplugin.agents.turn import Recall
from tomplugin.beliefs.names import fold, unknown
from tomplugin.beliefs.people import looked_up
from tomplugin.tracker import Tracker


def visible(
    state: object, viewer: str, *, participants: Names | None = None, **options: Unpack[Options]
) -> list[BaseMessage]:
    """Return the messages that `viewer` may be shown, with a story cut to the lines perceived.

    `state` is a graph's output, a snapshot from `get_state`, or a list of messages. The other
    arguments are those of `BeliefNode`, for messages that no node has read.

    >>> from tomplugin import say
    >>> messages = [say("Ana", "Hello."), say("Ana", "The code is 4412.", to=["Ben"])]
    >>> [m.text for m in visible(messages, "Cleo", participants=["Ana", "Ben", "Cleo"])]
    ['Hello.']
    """
    return shown_to(conversation_of(state, Settings.of(participants, options)), viewer)


def shown_to(conversation: Conversation, viewer: str) -> list[BaseMessage]:
    """Return the messages of a conversation that `viewer` may be shown."""
    with conversation.open() as cached:
        log = cached.replay.world.log
        known = log.people.get(fold(looked_up(log, name(viewer))))
        if known is None and cached.replay.setup.participants:
            raise unknown(viewer, cached.replay.setup.participants)
        items = conversation.shown(viewer_cache(cached, known, named=True)) if known else []
    present = {message.id for message in conversation.messages}
    counts: Counter[str] = Counter()
    shown = []
    for item in items:
        source = item.entry.source
        if item.percept or (item.entry.kind == "system" and source in present):
            shown.append(item.shown(f"{source}:{counts[source]}" if counts[source] else source))
            counts[source] += 1
    return shown


def prompt_for(
    state: object,
    participant: str,
    *,
    shared: bool = False,
    to: Names | None = None,
    recall: Recall | None = None,
    beliefs: bool = True,
    participants: Names | None = None,
    **options: Unpack[Options],
) -> list[BaseMessage]:
    """Return exactly what `gated`, with these arguments, would give an agent now."""
    spec = AgentSpec.of(participant, shared, to, recall, beliefs)
    settings = Settings.of(participants, options, agent=spec.participant)
    return deepcopy(spec.open(conversation_of(state, settings)).prompt())


def tracker_from_state(
    state: object, *, participants: Names | None = None, **options: Unpack[Options]
) -> Tracker:
    """Return the beliefs in a state, as an independent tracker."""
    settings = Settings.of(participants, options)
    tracker = Tracker(reader=settings.reader, model=options.get("model"))
    tracker.world = conversation_of(state, settings).world()
    return tracker
