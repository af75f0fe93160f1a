"""A tool that checks claims: SMCDEL text, a puzzle in English, or one about the conversation."""

import re

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool, tool
from langgraph.prebuilt import ToolNode

from tomplugin import logic
from tomplugin.agents.claims.judging import judge_claim
from tomplugin.agents.tools.building import refusing
from tomplugin.agents.turn import running_turn
from tomplugin.errors import InputError
from tomplugin.prompting import prompt

TOOL_LIMITS = logic.Limits(states=200)
"""A tool's answer goes into a prompt, so it lists few states."""

_SMCDEL = re.compile(r"^[ \t\ufeff]*VARS\b", re.MULTILINE)
_FENCE = re.compile(r"```(?:\w+(?=\n))?")
_FORMULA_SHOWN = 2_000


def claim_tool(
    *, model: str | BaseChatModel | None = None, limits: logic.Limits = TOOL_LIMITS
) -> BaseTool:
    """Return the tool `check_claim`. A refusal goes back to the agent as the tool's result.

    Claims about the conversation need `gated` or `BeliefMiddleware`, and are judged inside the
    calling agent's view. `model` translates the puzzles that the grammar cannot read.
    """

    @tool(description=prompt("claims_tool"))
    def check_claim(claim: str, premise: str | None = None) -> str:
        with refusing():
            return _checked(claim, (premise or "").strip(), model, limits)

    check_claim.handle_tool_error = True
    return check_claim


def claim_node(
    *, model: str | BaseChatModel | None = None, limits: logic.Limits = TOOL_LIMITS
) -> ToolNode:
    """Return a LangGraph node that runs the last message's calls to `claim_tool`."""
    return ToolNode([claim_tool(model=model, limits=limits)])


def _checked(
    claim: str, premise: str, model: str | BaseChatModel | None, limits: logic.Limits
) -> str:
    whole = _FENCE.sub("", f"{premise}\n{claim}" if premise else claim)
    if _SMCDEL.search(whole):
        return str(logic.check(whole, limits=limits))
    if premise:
        try:
            verdict = logic.check_claim(premise, claim, limits=limits)
        except logic.PuzzleError:
            if model is None:
                raise
            verdict = logic.check_claim(premise, claim, model=model, limits=limits)
        formula = verdict.formula if len(verdict.formula) <= _FORMULA_SHOWN else ""
        return f"{verdict.explanation}\n\n{formula}".strip()
    turn = running_turn()
    if turn is None:
        raise InputError(
            "There is no conversation to judge this by: give a premise, or run the agent under "
            "`gated` or `BeliefMiddleware`."
        )
    return str(judge_claim(claim, turn.view))
