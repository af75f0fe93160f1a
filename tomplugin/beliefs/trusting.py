"""Whose word counts with whom, as a view has it."""

from tomplugin.beliefs.lens import Lens


def stated_trust(lens: Lens, speaker: str) -> bool | None:
    """Return whether the last of the chain was set to trust a speaker, or `None` if not set."""
    if not lens.log.trusted:
        return None
    hearer = lens.chain[-1]
    # Trust that was set before a period still holds in it.
    for event in lens._replace(period=None).backward(lens.log.trusted.get((hearer, speaker), ())):
        return ("trust", hearer, speaker) in event.marks
    return None


def heeds(lens: Lens, speaker: str | None) -> bool:
    """Return whether a speaker's words can make a belief in a view. The host's always can.

    Whether someone means what they say is judged by the person before them in the chain.
    """
    if speaker is None:
        return True
    if lens.log.trusted:
        chain = lens.chain[:-1] if lens.chain[-1:] == (speaker,) else lens.chain
        if chain and (stated := stated_trust(lens._replace(chain=chain), speaker)) is not None:
            return stated
    return lens.rules.trust != "trusted_only"
