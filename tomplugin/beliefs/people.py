"""Who is who: stable keys, and which known person a name means.

The log knows each person by a handle that never changes: their key, or else their name as first
written. What a view calls them is settled in `naming`.
"""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, Self, TypeVar

from tomplugin.beliefs.actions import Action, Enter, Membership, Say, Witnesses
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import NUMBERED, checked, fold, unnumbered
from tomplugin.errors import InputError

_Part = TypeVar("_Part", bound=Action | Witnesses)
_ONE = ("speaker", "by")
_SEVERAL = ("people", "to", "bcc", "readers", "only", "also", "without", "missed")


class Person(str):
    """A stable key, such as a user id, with the name to show for it. Use it wherever a name goes.

    The key alone says who someone is: two Alexes are two people, and a new name for a known key
    is a renaming. It equals its key, so the bare key serves where the name is not at hand.

    >>> alex = Person("U042", "Alex")
    >>> alex.name, alex == "U042"
    ('Alex', True)
    """

    name: str

    def __new__(cls, key: str | int, name: str) -> Self:
        if not isinstance(key, str | int) or not isinstance(name, str):
            raise InputError("A person's key is text or a whole number, and their name is text.")
        person = super().__new__(cls, checked(str(key), "key"))
        person.name = checked(name)
        return person

    @property
    def key(self) -> str:
        """The key, as plain text."""
        return str(self)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.key, self.name

    def __repr__(self) -> str:
        return f"Person({self.key!r}, {self.name!r})"


def display_names(people: Iterable[object]) -> dict[str, str]:
    """Return the name of each `Person` among these, under its key."""
    names = {one.key: one.name for one in people if isinstance(one, Person)}
    if len(set(map(fold, names))) < len(names):
        raise InputError("Keys that look alike, such as 'aB' and 'Ab', cannot come in one call.")
    return names


def with_name(key: str, names: Mapping[str, str]) -> str:
    """Return a `Person` if `names` has a display name for the key, or else the key."""
    return Person(key, names[key]) if key in names else key


def looked_up(log: Log, name: str) -> str:
    """Return a name in a form that finds its person, even if another's name looks like it."""
    if isinstance(name, Person):
        return identified(log, name.key, is_key=True)
    if not log.numbered or not isinstance(name, str) or NUMBERED.search(name):
        return name
    return _as_stated(name, _by_spelling(log, name, any_case=True) or name)


def identified(log: Log, name: str, *, is_key: bool = False) -> str:
    """Return the handle for a name that says who someone is, as a speaker's does.

    Only letter case is forgiven, and in a key not even that. Someone new whose name looks like a
    known one is numbered, and not refused: a refusal would give away that the other exists.
    """
    if NUMBERED.search(name):
        raise InputError(f"A name cannot end in a number in angle brackets, as {name!r} does.")
    if known := _by_spelling(log, name, any_case=not is_key):
        return _as_stated(name, known)
    if fold(name) not in log.people:
        return name
    numbered = (f"{name.strip()} ⟨{number}⟩" for number in count(2))
    return next(handle for handle in numbered if fold(handle) not in log.people)


def newcomers(log: Log, people: Iterable[str]) -> list[str]:
    """Return those of some declared people whom the log lacks, each under a handle of their own."""
    found = []
    for person in people:
        handle = identified(log, str(person), is_key=isinstance(person, Person))
        if fold(handle) not in log.people:
            found.append(person if isinstance(person, Person) else handle)
    return found


def resolved(log: Log, action: _Part, keys: Iterable[str] = ()) -> _Part:
    """Return an action in which each name finds the right person. `keys` match only exactly."""

    def handle(name: str, field: str) -> str:
        if NUMBERED.search(name):
            return name
        if name in keys or (field == "speaker" and isinstance(action, Say) and not action.reported):
            return identified(log, name, is_key=name in keys)
        arrives = isinstance(action, Enter) or (isinstance(action, Membership) and action.member)
        if arrives and field == "people" and log.people.get(fold(name)) in log.unseen:
            # Someone known only from whispers is not brought in by a name that is merely alike.
            return identified(log, name)
        return looked_up(log, name)

    return with_people(action, handle)


def with_people(part: _Part, change: Callable[[str, str], str]) -> _Part:
    """Return an action with each person's name changed. `change` takes a name and its field."""
    update: dict[str, Any] = {}
    for field, value in vars(part).items():
        if not value:
            continue
        if field in _ONE:
            new: Any = change(value, field)
        elif field in _SEVERAL or (field == "secret" and isinstance(value, tuple)):
            new = tuple(change(name, field) for name in value)
        elif field == "aware":
            new = tuple((change(first, field), change(second, field)) for first, second in value)
        elif field == "witnesses":
            new = with_people(value, change)
        else:
            continue
        if new != value:
            update[field] = new
    return part.model_copy(update=update) if update else part  # type: ignore[return-value]


def _by_spelling(log: Log, name: str, *, any_case: bool) -> str | None:
    name = name.strip()
    alike = [*filter(None, [log.people.get(fold(name))]), *log.numbered.get(fold(name), ())]
    exact = (one for one in alike if unnumbered(one) == name)
    near = (one for one in alike if any_case and _lower(unnumbered(one)) == _lower(name))
    return next(exact, None) or next(near, None)


def _lower(name: str) -> str:
    # Not `casefold`, which takes "Weiß" for "Weiss".
    return unicodedata.normalize("NFC", name.lower())


def _as_stated(name: str, handle: str) -> str:
    """Return a handle in the spelling that was used for it, which the event then keeps."""
    return name.strip() + handle.removeprefix(unnumbered(handle))
