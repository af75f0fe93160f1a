"""An agent, Judge, that checks claims, and whose own replies are checked before they are sent.

Name a model in TOMPLUGIN_MODEL. With none, a message that starts with "Check:" goes straight to
the tool: SMCDEL text, a claim about the conversation, or "<premise> Hypothesis: <hypothesis>".
"""

import os
from typing import Any
from uuid import uuid4

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

from tomplugin.agents import BeliefState, gated
from tomplugin.agents.claims import claim_check, claim_node, claim_tool
from tomplugin.models import chat_model
from tomplugin.prompting import prompt


def direct(state: MessagesState) -> dict[str, list[AIMessage]]:
    """Stand in for a model: pass a request to the tool, and then its answer back."""
    last = state["messages"][-1]
    if isinstance(last, ToolMessage):
        return {"messages": [AIMessage(last.text)]}
    _, asked, request = last.text.partition("Check:")
    if not asked:
        return {"messages": [AIMessage('Noted. Start with "Check:" to have a claim checked.')]}
    premise, _, claim = request.rpartition("Hypothesis:")
    arguments = {"claim": claim.strip(), "premise": premise.strip()}
    call = {"name": "check_claim", "args": arguments, "id": uuid4().hex}
    return {"messages": [AIMessage("", tool_calls=[call])]}


def judge() -> Any:
    """Return the gated agent, with the model that the environment names."""
    if name := os.environ.get("TOMPLUGIN_MODEL"):
        model = chat_model(name)
        agent = create_agent(model, [claim_tool(model=model)], system_prompt=prompt("claims_agent"))
        return gated(agent, "Judge", shared=True, checks=[claim_check()])
    inner = StateGraph(MessagesState).add_node(direct).add_node("tools", claim_node())
    inner.add_edge(START, "direct").add_edge("tools", "direct")
    inner.add_conditional_edges("direct", tools_condition)
    return gated(inner.compile(), "Judge", shared=True)


graph = StateGraph(BeliefState).add_node("judge", judge()).add_edge(START, "judge").compile()
