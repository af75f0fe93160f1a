"""What the messages still to be recorded will do, so that a model can read them in batches."""

from collections.abc import Iterator, Sequence
from itertools import islice

from langchain_core.messages import BaseMessage, HumanMessage

from tomplugin.agents._log import labels
from tomplugin.agents._log.content import spoken, text_of
from tomplugin.agents._log.replay import Replay
from tomplugin.beliefs.actions import Action, Say
from tomplugin.errors import InputError


def arrivals(messages: list[BaseMessage], start: int, replay: Replay) -> Iterator[Sequence[Action]]:
    """Yield the actions of each message from `start`, until audiences cannot be foreseen."""
    for message in islice(messages, start, None):
        try:
            label = labels.label_of(message)
        except InputError:
            return
        if replay.setup.infer_presence or (label and label.kind == "narrate"):
            return
        is_said = label.kind == "say" if label else isinstance(message, HumanMessage)
        if message.id in replay.by_id or (replay.setup.strict and not label):
            yield ()
        elif is_said and message.name and message.name != labels.HOST:
            stated = label or labels.MessageLabel()
            route = stated.model_dump(include={"to", "bcc", "channel"})
            text = text_of(spoken(message))
            yield [Say(speaker=message.name, text=text, facts=stated.facts or (), **route)]
        else:
            yield label.actions if label else ()
