"""An agent that brings about a task's beliefs with the six actions. Send it the task as JSON.

Name a model in TOMPLUGIN_MODEL. With none, the planner makes the tool calls itself. False beliefs
are allowed only by the host, with TOMPLUGIN_ALLOW_FALSE_BELIEFS=1.
"""

import os
from typing import Any
from uuid import uuid4

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from tomplugin import TomError
from tomplugin.agents.planning import action_tools, planner_tool, scene_after
from tomplugin.models import chat_model
from tomplugin.planning.planner import plan_from
from tomplugin.prompting import prompt

ALLOWED = os.environ.get("TOMPLUGIN_ALLOW_FALSE_BELIEFS") == "1"


def direct(state: MessagesState) -> dict[str, list[AIMessage]]:
    """Stand in for a model: call the tools for each step of a plan, and then stop."""
    try:
        scene = scene_after(state["messages"])
        if isinstance(state["messages"][-1], ToolMessage):
            unmet = "; ".join(map(str, scene.unmet()))
            return {"messages": [AIMessage(f"Not met: {unmet}" if unmet else "Every goal holds.")]}
        found = plan_from(scene, allow_false_beliefs=ALLOWED)
    except TomError as error:
        return {"messages": [AIMessage(str(error))]}
    calls = [
        {"name": step.action, "args": step.model_dump(exclude={"action"}), "id": uuid4().hex}
        for step in found.steps
    ]
    return {"messages": [AIMessage(found.text(), tool_calls=calls)]}


def build() -> Any:
    """Return the graph, with the model that the environment names."""
    if name := os.environ.get("TOMPLUGIN_MODEL"):
        tools = [*action_tools(), planner_tool(allow_false_beliefs=ALLOWED)]
        system = prompt("planning_act", rules=prompt("planning_rules"))
        return create_agent(chat_model(name), tools, system_prompt=system)
    builder = StateGraph(MessagesState)
    builder.add_node(direct).add_node("tools", ToolNode(action_tools()))
    builder.add_edge(START, "direct").add_edge("tools", "direct")
    return builder.add_conditional_edges("direct", tools_condition).compile()


graph = build()
