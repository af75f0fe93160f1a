"""Tools by which an agent acts. Whether it may is decided from its own view alone."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from langchain_core.tools import BaseTool

from tomplugin import limits
from tomplugin.agents.messages import Names, names
from tomplugin.agents.tools.building import as_tool
from tomplugin.agents.turn import Turn, current_turn, queue
from tomplugin.beliefs.actions import Change, Enter, Leave, Say
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import checked, fold, same, unknown
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError
from tomplugin.narration import the

_Acted = tuple[str, dict[str, Any]]


def acting_tools(*, places: Names | None = None) -> list[BaseTool]:
    """Return `whisper`, `leave`, `enter` and `change`. What they do is recorded with the reply.

    `places` are those that every agent knows of and may enter; by default, any. Under
    `shared=True` only `whisper` works, and only to hearers of the reply.
    """
    known = None if places is None else names(places)

    def enter(place: str) -> _Acted:
        action = entering(_unshared().participant, place, known)
        return f"You go to {the(action.place)} after this reply.", queue(action)

    functions: list[Callable[..., _Acted]] = [whisper, leave, enter, change]
    return [as_tool(function, acts=True) for function in functions]


def post_tool(channels: Sequence[str]) -> BaseTool:
    """Return `post`, for an agent that is a member of these channels."""

    def post(channel: str, text: str) -> _Acted:
        action = posting(_unshared().participant, channel, text, channels)
        return f"Only the members of {action.channel} will read that.", queue(action)

    return as_tool(post, acts=True)


def whisper(to: list[str], text: str, secret: bool = False) -> _Acted:
    turn = current_turn()
    action = whispering(turn.view, to, text, secret=secret)
    if turn.shared and (others := sorted(set(action.to or ()) - set(turn.hearers))):
        raise InputError(f"{others[0]} is not part of this exchange, so cannot be written to.")
    return f"Only {', '.join(action.to or ())} will hear that.", queue(action)


def leave() -> _Acted:
    return "You leave after this reply.", queue(Leave(people=(_unshared().participant,)))


def change(subject: str, attribute: str, value: str) -> _Acted:
    action = changing(_unshared().view, subject, attribute, value)
    return "That is done with this reply, in sight of those who are with you.", queue(action)


def whispering(view: View, to: Iterable[str], text: str, *, secret: bool = False) -> Say:
    """Return the viewer's whisper to people whom they have met."""
    speaker = view.chain[0]
    hearers = tuple(sorted(set(map(view.person, to)) - {speaker}))
    if not hearers or not text.strip():
        raise InputError("A whisper needs someone else to hear it, and some words.")
    limits.enforce("characters in a message", len(text), limits.MESSAGE_CHARACTERS)
    return Say(speaker=speaker, to=hearers, text=text, secret=secret)


def posting(person: str, channel: str, text: str, channels: Iterable[str]) -> Say:
    """Return someone's message to a channel, which must be among their own `channels`."""
    spelled = {fold(one): one for one in channels}
    if fold(channel := channel.strip()) not in spelled:
        raise unknown(channel, spelled.values(), "channel")
    if not text.strip():
        raise InputError("A post needs some words.")
    limits.enforce("characters in a message", len(text), limits.MESSAGE_CHARACTERS)
    return Say(speaker=person, channel=spelled[fold(channel)], text=text)


def entering(person: str, place: str, places: Iterable[str] | None) -> Enter:
    """Return someone's move to a place, which must be among `places` if those are given."""
    place = checked(place, "place")
    if places is not None:
        spelled = {fold(one): one for one in places}
        if fold(place) not in spelled:
            raise unknown(place, spelled.values(), "place")
        place = spelled[fold(place)]
    return Enter(people=(person,), place=place)


def changing(view: View, subject: str, attribute: str, value: str) -> Change:
    """Return the viewer's change to something that they take to be within reach."""
    actor = view.chain[0]
    subject, attribute = checked(subject, "subject"), checked(attribute, "change's attribute")
    value, moved = checked(value, "change's value"), same(attribute, LOCATION)
    if moved and fold(subject) in map(fold, view.people()):
        raise InputError("People move themselves. Use `enter` or `leave`.")
    # An unknown name may be a real person or thing, which must not be fetched from elsewhere.
    if moved and view.get(subject, LOCATION) is None:
        raise InputError(f"You do not know where {the(subject)} is.")
    here = view.place(actor)
    for thing in (subject, value) if moved else (subject,):
        if (place := view.place(thing)) is not None and not same(place, here):
            raise InputError(f"As far as you know, {the(thing)} is not here.")
    return Change(subject=subject, attribute=attribute, value=value, by=actor)


def _unshared() -> Turn:
    turn = current_turn()
    if turn.shared:
        raise InputError("A shared assistant cannot do that: others than its hearers might see.")
    return turn
