"""LangGraph and LangChain: each agent's prompt holds only what its participant perceived."""

from tomplugin.agents._log.cache import forget
from tomplugin.agents.checks import Check, Draft, Verdict
from tomplugin.agents.erasing import erase
from tomplugin.agents.gate import Gate, gated
from tomplugin.agents.messages import (
    act,
    brief,
    enter,
    grant,
    join,
    leave,
    mute,
    narrate,
    publish,
    quit_channel,
    retract,
    revoke,
    say,
    trust,
)
from tomplugin.agents.middleware import BeliefMiddleware
from tomplugin.agents.node import BeliefNode
from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.retrieving import may_tell, readers_filter
from tomplugin.agents.secrets import secret_check
from tomplugin.agents.state import BeliefState
from tomplugin.agents.stream import astream_for, stream_for
from tomplugin.agents.tools import acting_tools, belief_tools
from tomplugin.agents.turn import Recall, Turn, current_turn, queue
from tomplugin.agents.visibility import prompt_for, tracker_from_state, visible

__all__ = [
    "BeliefMiddleware",
    "BeliefNode",
    "BeliefState",
    "Check",
    "ChromaRecall",
    "Draft",
    "Gate",
    "Recall",
    "Turn",
    "Verdict",
    "act",
    "acting_tools",
    "astream_for",
    "belief_tools",
    "brief",
    "current_turn",
    "enter",
    "erase",
    "forget",
    "gated",
    "grant",
    "join",
    "leave",
    "may_tell",
    "mute",
    "narrate",
    "prompt_for",
    "publish",
    "queue",
    "quit_channel",
    "readers_filter",
    "retract",
    "revoke",
    "say",
    "secret_check",
    "stream_for",
    "tracker_from_state",
    "trust",
    "visible",
]
