"""The key-free reader of conversation: who was there for each turn, and what each turn claims."""

from tomplugin.reading.conversation.live import Presence, presence
from tomplugin.reading.conversation.script import read_conversation

__all__ = ["Presence", "presence", "read_conversation"]
