"""Plays a murder mystery, and then asks who believes what. Name a model to have it improvised.

python examples/murder_mystery.py [provider:name]
"""

import sys
from pathlib import Path

from tomplugin import Tracker
from tomplugin.agents.chat import group_chat

model = sys.argv[1] if len(sys.argv) > 1 else None
state = group_chat(Path(__file__).with_suffix(".yaml"), model).invoke({"messages": []})
tracker = Tracker.from_state(state)

print("What the inspector perceived:", tracker.view("Quill").text(), "", sep="\n")
for question in (
    "Where is the vial really?",
    "Where does Hobbs think the vial is?",
    "Where does Quill think the vial is?",
    "Where does Vera think Quill thinks the vial is?",
):
    print(question, tracker.ask(question).text)
