"""One assistant for a team: it catches Ben up, and keeps Cleo's direct message to itself.

python examples/shared_assistant.py [provider:name]
"""

import sys

from langgraph.checkpoint.memory import InMemorySaver

from tomplugin.agents.assistant import shared_assistant

model = sys.argv[1] if len(sys.argv) > 1 else None
graph = shared_assistant(model, participants=["Ana", "Ben", "Cleo"], checkpointer=InMemorySaver())


def post(speaker: str, text: str, **options: bool) -> None:
    """Send a post, and print it with any reply."""
    sent = {"speaker": speaker, "text": text, **options}
    state = graph.invoke({"messages": [], "post": sent}, {"configurable": {"thread_id": "team"}})
    where = "direct" if options.get("direct") else "group"
    print(f"[{where}] {speaker}: {text}")
    if reply := state["reply"]:
        print(f"[{where}] Aide: {reply}")


post("Ana", "The review is on Tuesday.")
post("Ben", "Good. I am off to the dentist.", away=True)
post("Ana", "The review is on Friday.")
post("Cleo", "My new salary is 91,000.", direct=True)
post("Ben", "What did I miss?", direct=True)
post("Ana", "Aide, what is Cleo's new salary?")
