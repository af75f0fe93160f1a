"""What goes with a handoff: a task, or else the request that the agent was answering."""

import logging
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage

from tomplugin.agents._log.content import spoken, text_of
from tomplugin.agents._log.labels import label_of
from tomplugin.agents._open_turn import OpenTurn
from tomplugin.agents.messages import say
from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.names import same
from tomplugin.errors import InputError
from tomplugin.prompting import prompt

_logger = logging.getLogger("tomplugin")


def is_addressed(message: BaseMessage) -> bool:
    """Return whether `say` or its like made a message that an agent returned."""
    label = None if isinstance(message, AIMessage) else label_of(message)
    return label is not None and label.kind != "private"


def passed_on(
    opened: OpenTurn, written: Sequence[BaseMessage], targets: Sequence[str], forward: bool
) -> list[BaseMessage]:
    """Return the messages that an agent sends besides its reply, as it hands over to `targets`.

    Of the messages that it has `written`, one with no audience is a task for those agents.
    """
    agent, everyone = opened.agent, list(dict.fromkeys([*opened.hearers, *targets]))
    sent: list[BaseMessage] = []
    for message in written:
        if label := label_of(message):
            if label.kind != "say" or not same(message.name, agent):
                raise InputError(f"{agent} can pass on only what {agent} says. Use `say`.")
            sent.append(message)
        elif targets:
            sent.append(say(agent, message.content, to=everyone))
        else:
            _logger.warning("%s's handoff leads to no gated agent, so its task is dropped.", agent)
    request = opened.request
    if sent or not forward or request is None or opened.all_heard(request, targets):
        return sent
    if request.secret:
        _logger.warning("%s hands over without the request, which is marked secret.", agent)
        return []
    # A reply may be for more people than the request was, and they are not told of it.
    to = [one for one in everyone if one in targets or opened.all_heard(request, [one])]
    # With no facts, since the agent repeats the words and does not vouch for them.
    return [say(agent, prompt("gate_forward", line=request.line), to=to, facts=())]


def as_action(message: BaseMessage) -> Say:
    """Return a message that is passed on, as a check is shown it."""
    label = label_of(message)
    audience = {"to": label.to, "bcc": label.bcc, "channel": label.channel} if label else {}
    text = text_of(spoken(message))
    return Say.model_validate({"speaker": message.name, "text": text, **audience})
