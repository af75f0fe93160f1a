"""Who is a member of each chat at each moment, from its notices, its posts and its roster."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from tomplugin import limits
from tomplugin.beliefs.names import fold
from tomplugin.reading.formats.parts import Notice, Part, Turn

Rosters = Mapping[str | None, Sequence[str]]
"""The members of each channel when it was exported. `None` is a chat that has no name."""


def with_members(parts: Sequence[Part], rosters: Rosters | None = None) -> list[Part]:
    """Return parts in which every change of membership is a notice that says "in" or "out".

    Whoever posts, acts or is removed without having joined was a member from the start. Where
    there is a roster, that holds only for those on it or seen to leave: anyone else is a member
    from the first sign of them to the last. A turn in a channel gets its members as `to`.
    """
    listed = {_key(channel): people for channel, people in (rosters or {}).items()}
    signs: dict[str | None, list[tuple[int, Turn | Notice]]] = {key: [] for key in listed}
    for index, part in enumerate(parts):
        if isinstance(part, Notice) or (isinstance(part, Turn) and part.to is None):
            signs.setdefault(_key(part.channel), []).append((index, part))
    opening: list[Part] = []
    replaced: dict[int, list[Part]] = {}
    for key, own in signs.items():
        chat = _Chat(own, listed.get(key))
        if key is None or own:
            opening += chat.opening()
        replaced |= {index: list(chat.follow(index, part)) for index, part in own}
    return opening + [new for index, old in enumerate(parts) for new in replaced.get(index, [old])]


def joining_late(parts: Sequence[Part]) -> list[str]:
    """Return those who are not in the conversation until a notice lets them in."""
    notices = (one for one in reversed(parts) if isinstance(one, Notice) and one.channel is None)
    first = {person: notice.way for notice in notices for person in notice.people}
    return sorted(person for person, way in first.items() if way == "in")


def with_outsiders(parts: Sequence[Part]) -> Iterator[tuple[Part, frozenset[str]]]:
    """Yield each part, with those whom notices keep out of the conversation at that moment."""
    outside = frozenset(joining_late(parts))
    for part in parts:
        if isinstance(part, Notice) and part.channel is None:
            moved = frozenset(part.people)
            outside = outside - moved if part.way == "in" else outside | moved
        yield part, outside


def _key(channel: str | None) -> str | None:
    return None if channel is None else fold(channel)


def _mentions(part: Turn | Notice) -> Iterator[tuple[str, str]]:
    """Yield each person of whom a part tells, with what it shows: a post, an act, or its way."""
    if isinstance(part, Turn):
        yield part.speaker, "post"
        return
    if part.by and part.by not in part.people:
        yield part.by, "act"
    yield from ((person, part.way) for person in part.people)


class _Chat:
    def __init__(self, signs: list[tuple[int, Turn | Notice]], roster: Sequence[str] | None):
        self._channel = signs[0][1].channel if signs else None
        self._first: dict[str, str] = {}
        last: dict[str, tuple[int, str]] = {}
        for index, part in signs:
            for person, sign in _mentions(part):
                self._first.setdefault(person, sign)
                last[person] = index, sign
        limits.enforce("participants", len(last), limits.PARTICIPANTS)
        self._unlisted = {
            person: index
            for person, (index, sign) in last.items()
            if roster is not None and sign != "out" and person not in roster
        }
        self._members = tuple(
            person
            for person in dict.fromkeys((*self._first, *(roster or ())))
            if self._first.get(person) not in ("in", "unsure") and person not in self._unlisted
        )

    def opening(self) -> list[Part]:
        """Return what puts the first members in. In a chat with no name, speakers are in anyway."""
        named = self._channel is not None
        people = tuple(one for one in self._members if named or self._first.get(one) != "post")
        return [Notice(people, "in", channel=self._channel)] if people else []

    def follow(self, index: int, part: Turn | Notice) -> Iterator[Part]:
        """Yield a part, with the joins and departures that it implies."""
        mentions = list(_mentions(part))
        for sign, group in groupby(mentions, key=lambda mention: mention[1]):
            people = tuple(dict.fromkeys(person for person, _ in group))
            text = part.text if isinstance(part, Notice) and sign in ("in", "out") else ""
            if sign != "act":
                yield from self._move(people, text, joins=sign in ("in", "post"))
        if isinstance(part, Turn):
            to = None if self._channel is None else self._members
            yield part._replace(to=to, channel=self._channel)
        if gone := tuple(one for one, _ in mentions if self._unlisted.get(one) == index):
            yield from self._move(gone, "", joins=False)

    def _move(self, people: tuple[str, ...], text: str, *, joins: bool) -> Iterator[Notice]:
        moved = tuple(person for person in people if (person in self._members) != joins)
        if not moved:
            return
        stayed = tuple(person for person in self._members if person not in moved)
        self._members = stayed + moved if joins else stayed
        yield Notice(moved, "in" if joins else "out", text, self._channel)
