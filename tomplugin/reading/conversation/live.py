"""Coming and going in a live message, when nothing that follows it is known yet."""

from typing import NamedTuple

from tomplugin.beliefs.views import View
from tomplugin.reading.conversation.cues import SURE, Names, cues
from tomplugin.reading.conversation.directions import own_movements


class Presence(NamedTuple):
    """What a message shows of its own speaker: `arrives` before it, `leaves` after it."""

    arrives: bool = False
    leaves: bool = False


def presence(speaker: str, text: str, context: View) -> Presence:
    """Return whether a message says that its speaker has just come, or is going.

    `context` is what the message's whole audience shares. It tells a goodbye that answers someone
    else's from one that is the speaker's own.
    """
    names = Names({speaker, *context.people()})
    said = cues(text, names)
    acted = own_movements(speaker, text)
    going = said.going
    if said["goodbye"] or said["too"]:
        others = [line for line in context.recent(3) if line.speaker not in (None, speaker)]
        before = [cues(line.text, names) for line in others]
        if any(earlier.going + earlier["goodbye"] >= 2 for earlier in before):
            going += said["too"] + (said["goodbye"] if going else 0)
        elif going or (said["goodbye"] >= 2 and len(said.called) != 1):
            going += said["goodbye"] + (not going)
    coming = said.coming + said["hello"]
    return Presence(
        arrives=acted.arrives or coming >= SURE or said["hello"] >= 2,
        leaves=acted.leaves or (going >= SURE and not said["staying"]),
    )
