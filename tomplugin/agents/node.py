"""The node that reads a graph's messages into its log."""

from typing import Any, Unpack

from langchain_core.runnables import RunnableConfig, run_in_executor

from tomplugin.agents._conversation import Conversation
from tomplugin.agents._graph import Node
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents.messages import Names


class BeliefNode(Node):
    """Reads each new message once, and records who perceived it.

    A gated node reads what is unread by itself, so this node is optional. Put it first to state
    the settings in one place, and so that nothing is trimmed or edited before it is recorded.

    >>> node = BeliefNode(participants=["Ana", "Ben", "Cleo"])
    """

    def __init__(self, participants: Names | None = None, **options: Unpack[Options]) -> None:
        settings = Settings.of(participants, options)
        super().__init__("beliefs", settings, self._read, self._aread)

    def _read(self, state: object, config: RunnableConfig) -> dict[str, Any] | None:
        conversation = Conversation.in_graph(state, config, self.settings)
        return conversation.read().update()

    async def _aread(self, state: object, config: RunnableConfig) -> dict[str, Any] | None:
        return await run_in_executor(config, self._read, state, config)
