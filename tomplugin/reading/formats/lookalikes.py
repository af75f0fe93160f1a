"""Keeps a speaker from being taken for someone whose name only looks like theirs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from tomplugin.beliefs.names import fold, unnumbered
from tomplugin.reading.formats.parts import Attendance, Notice, Part, Turn


def numbered(parts: Sequence[Part], known: Iterable[str] = ()) -> dict[str, str]:
    """Return a handle, under their name's lower case, for speakers who would match another.

    In a written script, "the Doctor" and "Doctor" are one person.

    >>> numbered([Turn("Nguyen", "Hi."), Turn("An Nguyen", "Hello."), Turn("NGUYEN", "Bye.")])
    {'an nguyen': 'An Nguyen ⟨2⟩'}
    """
    taken, names = {fold(one): one for one in known}, dict[str, str]()

    def is_free(name: str, is_exact: bool) -> bool:
        spellings = (name.lower(), taken.setdefault(fold(name), name).lower())
        return len({one if is_exact else one.removeprefix("the ") for one in spellings}) == 1

    for turn in parts:
        if isinstance(turn, Turn) and (key := turn.speaker.lower()) not in names:
            name = unnumbered(turn.speaker)
            choices = (f"{name} ⟨{n}⟩" if n > 1 else name for n in count(1))
            names[key] = next(one for one in choices if is_free(one, turn.exported))
    return {key: name for key, name in names.items() if name.lower() != key}


def renamed(parts: Sequence[Part], names: Mapping[str, str]) -> Sequence[Part]:
    """Return parts with the `names` that `numbered` gave, wherever a field states a person."""

    def one(name: str) -> str:
        return names.get(name.lower(), name)

    def several(people: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(one, people))

    def changed(part: Part) -> Part:
        if isinstance(part, Turn):
            return part._replace(
                speaker=one(part.speaker),
                to=part.to and several(part.to),
                bcc=several(part.bcc),
                without=several(part.without),
            )
        if isinstance(part, Notice):
            return part._replace(people=several(part.people), by=part.by and one(part.by))
        return Attendance(several(part.people)) if isinstance(part, Attendance) else part

    return list(map(changed, parts)) if names else parts
