"""Rules: the few choices on which accounts of perception and trust differ."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from tomplugin.beliefs.names import unknown
from tomplugin.errors import InputError


class Rules(BaseModel):
    """How people perceive, and whom they believe."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    containers_hide: bool = True
    """Closed containers hide what they hold from someone who enters."""
    absences_noticed: bool = True
    """Someone who looks where a thing was, and does not see it, stops believing it is there."""
    trust: Literal["unless_in_sight", "later_leaver", "always", "trusted_only"] = "unless_in_sight"
    """When a hearer believes a claim against what they saw: unless they have kept the thing in
    sight since; if the speaker was still there when they left; or always. With `trusted_only`,
    a claim makes no belief unless the hearer was set to trust its speaker."""
    claims_nest: bool = True
    """Hearers reason, to any depth, about how the others take a claim. Otherwise it moves only
    each hearer's own belief, and what that hearer and the speaker think of each other."""
    backlog: bool = False
    """The conversation keeps its messages, and members read what they missed on their return."""


PRESETS = {
    "default": Rules(),
    "tomi": Rules(containers_hide=False),
    "hitom": Rules(containers_hide=False, trust="later_leaver", claims_nest=False),
    "exploretom": Rules(absences_noticed=False, trust="always"),
    "sceptical": Rules(trust="trusted_only"),
}


def resolve(rules: "Rules | str") -> Rules:
    """Return the rules themselves, or the preset of that name."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str):
        raise InputError(f"Rules must be a Rules or a preset's name, not {type(rules).__name__}.")
    if rules.casefold() not in PRESETS:
        raise unknown(rules, PRESETS, "rules")
    return PRESETS[rules.casefold()]
