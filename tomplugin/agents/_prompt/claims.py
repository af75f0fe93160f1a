"""The claims that notes and tools mention, and what they say of each."""

from dataclasses import replace

from tomplugin.beliefs.claims import Claim, claims
from tomplugin.beliefs.log import Key
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.narration import listed

_NAMED = 6
"""The most people whom one claim is said to contradict."""


def open_claims(view: View, key: Key | None = None) -> list[Claim]:
    """Return the claims on each matter about which someone untrusted has spoken, oldest first.

    Among people who trust each other, a new value is only news. A repeated claim comes once.
    """
    lens = view.lens
    if lens.rules.trust != "trusted_only" and not lens.log.trusted:
        return []
    heard = claims(lens, [key] if key else list(lens.log.told))
    matters = {_matter(one) for one in heard if not one.trusted}
    latest: dict[tuple[Key, str, str], Claim] = {}
    for one in heard:
        if _matter(one) in matters:
            earlier = latest.pop(said := (_matter(one), one.speaker, fold(one.value)), one)
            against = dict.fromkeys((*earlier.contradicts, *one.contradicts))
            latest[said] = replace(one, contradicts=tuple(against))
    return list(latest.values())


def remarks(claim: Claim) -> str:
    """Return what is known against a claim, in brackets after a space, or else nothing."""
    others = sorted({one.speaker for one in claim.contradicts} - {claim.speaker})
    if len(others) > _NAMED:
        others[_NAMED:] = ["others"]
    found = [f"contradicts {listed(others)}"] if others else []
    found += ["contradicts their own earlier claim"] * claim.contradicts_self
    found += ["proved false"] * claim.proved_false
    return f" ({'; '.join(found)})" if found else ""


def _matter(claim: Claim) -> Key:
    return fold(claim.subject), fold(claim.attribute)
