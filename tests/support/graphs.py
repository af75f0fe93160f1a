"""Small real graphs for the tests of the gate."""

from itertools import pairwise
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from tomplugin.agents import BeliefNode, BeliefState, say, visible

PEOPLE = ["Ana", "Ben", "Cleo"]
SECRET = "4412"


def whisper(to="Ben", **options):
    return say("Ana", f"The code is {SECRET}.", to=to, **options)


def texts(state, viewer):
    return [message.text for message in visible(state, viewer)]


def in_a_row(*nodes, state=BeliefState):
    """Return a builder that runs the nodes one after another."""
    builder, names = StateGraph(state), [f"node{n}" for n in range(len(nodes))]
    for name, node in zip(names, nodes, strict=True):
        builder.add_node(name, node)
    for start, end in pairwise([START, *names]):
        builder.add_edge(start, end)
    return builder


class Chat:
    """One thread of a graph that reads its messages, and then runs the nodes in turn."""

    def __init__(self, *nodes, state=BeliefState, saver=None, participants=PEOPLE, **options):
        reader = BeliefNode(participants=participants, **options)
        self.graph = in_a_row(reader, *nodes, state=state).compile(saver or InMemorySaver())
        self.config = {"configurable": {"thread_id": str(uuid4())}}

    def send(self, *messages):
        return self.graph.invoke({"messages": list(messages)}, self.config)

    async def asend(self, *messages):
        return await self.graph.ainvoke({"messages": list(messages)}, self.config)

    @property
    def state(self):
        return self.graph.get_state(self.config).values

    def texts(self, viewer):
        return texts(self.state, viewer)
