"""Tools for a gated agent: to look into its own view, and to act."""

from tomplugin.agents.tools.acting import acting_tools
from tomplugin.agents.tools.asking import belief_tools

__all__ = ["acting_tools", "belief_tools"]
