"""An existing agent, gated in one line.

    python examples/gate_an_agent.py [provider:model]

With no model named, a stand-in answers, so no key is needed.
"""

import sys

from langchain.agents import create_agent
from langchain_core.language_models import FakeListChatModel
from langgraph.graph import START, StateGraph

from tomplugin import BeliefState, gated, narrate, say, visible

PEOPLE = ["Ana", "Ben", "Cleo"]

model = sys.argv[1] if len(sys.argv) > 1 else FakeListChatModel(responses=["I never heard it."])
agent = create_agent(model)

cleo = gated(agent, "Cleo", participants=PEOPLE)  # The one line.

graph = StateGraph(BeliefState).add_node("cleo", cleo).add_edge(START, "cleo").compile()
messages = [
    say("Ana", "The code is 4412.", to=["Ben"]),
    narrate("Ana put the key in the box. Ben left. Ana moved the key to the drawer."),
    say("Ana", "Cleo, what is the code?"),
]

print("Cleo's agent is given:")
for message in cleo.prompt({"messages": messages}):
    print("   ", message.text.replace("\n", "\n    "))

state = graph.invoke(BeliefState(messages=list(messages)))
for person in PEOPLE:
    print(f"\n{person} may be shown:")
    for message in visible(state, person):
        print(f"    {message.name or 'Narrator'}: {message.text}")
