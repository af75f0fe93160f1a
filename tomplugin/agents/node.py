"""The node that reads a graph's messages into its log."""

from typing import Any, Unpack

from langchain_core.runnables import RunnableConfig

from tomplugin.agents._blocking import offload
from tomplugin.agents._graph import Node
from tomplugin.agents._log.settings import Options, Settings
from tomplugin.agents._thread import read_into_log
from tomplugin.agents.messages import Names


class BeliefNode(Node):
    """Reads each new message once, and records who perceived it.

    A gated node reads what is unread by itself, so this node is optional. Put it first to state
    the settings in one place, and so that nothing is trimmed or edited before it is recorded.

    >>> node = BeliefNode(participants=["Ana", "Ben", "Cleo"])

    Args:
        participants: Those present from the start. Others join on speaking openly or entering,
            and writing to an unknown name is an error. By default the gated agents are present,
            and any name can be written to.
        **options: The other settings, which hold for the whole graph.

    Other Parameters:
        rules (Rules | str): How people perceive, and whom they believe: a preset or a value.
        reader (Reader): What turns text into facts. By default, nothing is sent anywhere.
        model (BaseChatModel | str): A model to read with, unless `reader` is given.
        infer_presence (bool): Let "gotta run, bye" take its speaker away. Off by default.
        strict (bool): Refuse a message that was not made by `say`, `narrate` or their like.
        tracker (Tracker): Keep the log there, for any number of threads, and not in the state.
    """

    def __init__(self, participants: Names | None = None, **options: Unpack[Options]) -> None:
        super().__init__("beliefs", Settings.of(participants, options))

    async def _step(self, state: object, config: RunnableConfig, blocking: bool) -> Any:
        return await offload(blocking, read_into_log, state, config, self.settings)
