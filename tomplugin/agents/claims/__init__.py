"""Claims about who knows what: a tool that checks them, and a check on an agent's drafts."""

from tomplugin.agents.claims.drafts import claim_check
from tomplugin.agents.claims.judging import Judgement, judge_claim
from tomplugin.agents.claims.tool import claim_node, claim_tool

__all__ = ["Judgement", "claim_check", "claim_node", "claim_tool", "judge_claim"]
