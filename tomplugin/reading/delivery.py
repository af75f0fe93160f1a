"""What a chat's own records settle, whichever reader reads its words: members, channels, times."""

from collections.abc import Iterator, Sequence
from functools import cache

from tomplugin.beliefs import naming
from tomplugin.beliefs.actions import Action, Enter, Leave, Membership, Say
from tomplugin.beliefs.names import fold, unnumbered
from tomplugin.beliefs.views import View
from tomplugin.reading.formats import lookalikes
from tomplugin.reading.formats.members import with_outsiders
from tomplugin.reading.formats.parts import Notice, Part, Turn


def in_context(parts: Sequence[Part], context: View) -> Iterator[Part]:
    """Yield parts with audiences that allow for what was recorded before them.

    A channel keeps the members that it had. Someone whom a notice keeps out of the conversation
    misses its turns, even if they were present beforehand or the rules keep a backlog.
    """
    parts = _told_apart(parts, context)
    channels = {fold(one.channel) for one in parts if isinstance(one, Turn) and one.channel}
    earlier = _members(context) if channels else {}
    known = set(map(fold, context.people()))
    backlog = context.lens.rules.backlog
    exposed = cache(lambda outside: sorted(one for one in outside if backlog or fold(one) in known))
    for part, outside in with_outsiders(parts):
        if isinstance(part, Notice) and part.channel is not None:
            for person in part.people:
                earlier.get(fold(part.channel), {}).pop(fold(person), None)
        elif isinstance(part, Turn) and part.channel and (kept := earlier.get(fold(part.channel))):
            part = part._replace(to=tuple(dict.fromkeys((*(part.to or ()), *kept.values()))))
        elif isinstance(part, Turn) and part.to is None and exposed(outside):
            part = part._replace(without=(*part.without, *exposed(outside)))
        yield part


def _told_apart(parts: Sequence[Part], context: View) -> Sequence[Part]:
    """Return parts in which no new speaker has a name that would find a known person."""
    shown = {naming.handle_of(context, one): one for one in context.people()}
    parts = lookalikes.renamed(parts, lookalikes.numbered(parts, [*shown.values(), *shown]))
    alike = {fold(unnumbered(one)) for one in shown if one != unnumbered(one)}
    names = {one.lower(): name for one, name in shown.items() if fold(unnumbered(one)) in alike}
    return lookalikes.renamed(parts, names)


def change(notice: Notice, place: str | None = None) -> Action:
    """Return the action of a notice. A chat that has no name is the conversation at `place`."""
    people, text, joins = notice.people, notice.text, notice.way == "in"
    if notice.channel is not None:
        return Membership(channel=notice.channel, people=people, member=joins, text=text)
    return (
        Enter(people=people, place=place, text=text) if joins else Leave(people=people, text=text)
    )


def unquoted(turn: Turn) -> Turn:
    """Return a turn with only the words from which its claims are read."""
    return turn if turn.own_words is None else turn._replace(text=turn.own_words)


def as_sent(say: Say, turn: Turn) -> Say:
    """Return the speech that was read from a turn, with all that the chat recorded about it."""
    stated = {"text": turn.text, "time": turn.time, "key": turn.id, "reply_to": turn.reply_to}
    to = turn.to if turn.channel is None else None
    return say.model_copy(update={**stated, "to": to, "channel": turn.channel})


def _members(context: View) -> dict[str, dict[str, str]]:
    """Return the members of each channel, by their folded names."""
    lens = context.lens
    members: dict[str, dict[str, str]] = {}
    for event in lens.log[: lens.end[1] if lens.end else lens.at]:
        for kind, person, channel in event.marks:
            if kind == "member" and channel:
                members.setdefault(fold(channel), {})[fold(person)] = person
            elif kind == "nonmember" and channel:
                members.get(fold(channel), {}).pop(fold(person), None)
    return members
