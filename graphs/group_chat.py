"""A group chat. Send it {"messages": []} to play, and later a larger "turns" to go on.

TOMPLUGIN_SCENARIO names a scenario, by default the murder mystery. Name a model in
TOMPLUGIN_MODEL; with none, the speakers follow their scripts. TOMPLUGIN_SEAT names a person for
whose lines the graph pauses.
"""

import os
from pathlib import Path

from tomplugin.agents.chat import group_chat

MYSTERY = Path(__file__).parent.parent / "examples" / "murder_mystery.yaml"

graph = group_chat(
    os.environ.get("TOMPLUGIN_SCENARIO") or MYSTERY,
    os.environ.get("TOMPLUGIN_MODEL") or None,
    seat=os.environ.get("TOMPLUGIN_SEAT") or None,
)
