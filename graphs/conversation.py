"""A conversation among Ana, Ben and Cleo, in which Cleo is a gated agent.

Send named messages, and whisper by adding `"tomplugin": {"to": ["Ben"]}` to one. Name a model in
TOMPLUGIN_MODEL. With none, Cleo answers with all that she has perceived, which shows the gate.
"""

import os

from langchain_core.messages import BaseMessage
from langgraph.graph import START, StateGraph

from tomplugin import BeliefNode, BeliefState, gated
from tomplugin.agents import current_turn


def recite(prompt: list[BaseMessage]) -> str:
    """Stand in for a model: say what has been perceived of the others."""
    turn = current_turn()
    lines = (one.line for one in turn.view.recent(20) if one.speaker != turn.participant)
    return "\n".join(["I have perceived:", *lines])


agent = os.environ.get("TOMPLUGIN_MODEL") or recite

builder = StateGraph(BeliefState)
builder.add_node("beliefs", BeliefNode(participants=["Ana", "Ben", "Cleo"]))
builder.add_node("cleo", gated(agent, "Cleo", shared=True))
builder.add_edge(START, "beliefs").add_edge("beliefs", "cleo")
graph = builder.compile()
