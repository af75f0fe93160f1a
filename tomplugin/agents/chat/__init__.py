"""A group chat from a scenario: each speaker knows only what they perceived."""

from tomplugin.agents.chat.graph import ChatState, group_chat
from tomplugin.agents.chat.reading import load_scenario
from tomplugin.agents.chat.scenario import Scenario

__all__ = ["ChatState", "Scenario", "group_chat", "load_scenario"]
