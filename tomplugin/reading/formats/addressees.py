"""The people in a record's fields: names, lists of names, mail addresses and ids."""

import re
from collections.abc import Mapping, Sequence

from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError
from tomplugin.reading.formats import fields as named
from tomplugin.reading.formats.fields import first
from tomplugin.reading.formats.lookalikes import numbered
from tomplugin.reading.formats.parts import Turn
from tomplugin.reading.formats.people import address_book, distinct, mailboxes

_NAME_KEYS = ("name", "displayname", "realname", "nickname", "username", "email", "role", "id")
_SEPARATOR = re.compile(r"([,;&|/、\n]|(?<=[^\W\d]) ?\+ ?(?=[^\W\d])|\band\b)")
_ADDRESS = re.compile(r"\S@\S+\.\w")
_DISPLAYED = re.compile(r"[^;@]{0,200}<[^<>]*>|\([^()]*\)")
_MOST_PIECES = 5
"""How many pieces one name may fall into when a list is cut at its commas and "and"s."""


def name_in(value: object) -> str | None:
    """Return the name that a field holds, alone or in an object, or `None` if it holds none."""
    if isinstance(value, dict):
        value = first({named.field_name(key): one for key, one in value.items()}, _NAME_KEYS)
    is_name = isinstance(value, str | int) and not isinstance(value, bool)
    return " ".join(str(value).split()).removesuffix(":") if is_name else None


class Directory:
    """The people of one file, each with one spelling."""

    def __init__(self, records: Sequence[tuple[str, Mapping[str, object]]]) -> None:
        """`records` holds each record's speaker and fields."""
        speakers = dict.fromkeys(speaker for speaker, _ in records)
        stated = (fields.get(name) for _, fields in records for name in named.ADDRESSEES)
        cells = (one for value in stated if value for one in _each(value) if isinstance(one, str))
        listings = dict.fromkeys(filter(_ADDRESS.search, (*speakers, *cells)))
        self._book = address_book(box for listing in listings for box in mailboxes(listing))
        self._spellings: dict[str, str] = {}
        bare = (one for one, fields in records if first(fields, named.SPEAKER_IDS) is None)
        self._others = numbered(
            [Turn(one, "", exported=True) for one in dict.fromkeys(bare) if one]
        )
        for speaker in speakers:
            self.name(speaker)
        accounts = {
            str(handle): self.name(speaker)
            for speaker, fields in records
            if (handle := first(fields, named.SPEAKER_IDS)) is not None
        }
        self._by_id = distinct({handle: (name, handle) for handle, name in accounts.items()})
        self._namesakes = {key: name for key, name in self._by_id.items() if name != accounts[key]}

    def name(self, shown: str, fields: Mapping[str, object] | None = None) -> str:
        """Return one person's name. A speaker's `fields` tell apart two accounts of one name."""
        if fields and (own := self._namesakes.get(str(first(fields, named.SPEAKER_IDS)))):
            return own
        if _ADDRESS.search(shown) and (boxes := mailboxes(shown)):
            shown = self._book.get(boxes[0][1], shown)
        shown = self._others.get(shown.lower(), shown)
        return self._spellings.setdefault(fold(shown), shown) if fold(shown) else ""

    def listed(self, value: object, where: str) -> tuple[str, ...]:
        """Return the people in a field, or refuse one that is not a name or a list of names."""
        if value is None:
            return ()
        people = []
        for one in self._split(value) if isinstance(value, str) else _each(value):
            name = name_in(one) or ""
            name = name if self._is_known(name) else self._by_id.get(name, name)
            if not name or (isinstance(one, int) and name == str(one) and not self._is_known(name)):
                raise InputError(f"{where} has an audience that is not a name or a list of names.")
            people.append(self.name(name))
        return tuple(people)

    def _split(self, cell: str) -> list[str]:
        """Split a list, keeping whole a speaker such as "Ode, Ben"."""
        names: list[str] = []
        if _ADDRESS.search(cell):
            listing = cell.strip("[]").replace("'", " ")
            bare = re.split("[,;]", _DISPLAYED.sub("", listing))
            others = [name for name in map(_trimmed, bare) if "@" not in name and fold(name)]
            return [*(address for _, address in mailboxes(listing)), *others]
        pieces = _SEPARATOR.split(cell.strip().removeprefix("[").removesuffix("]"))
        while pieces:
            lengths = range(min(len(pieces), _MOST_PIECES), 0, -2)
            joined = ((n, _trimmed("".join(pieces[:n]))) for n in lengths)
            length, name = next(one for one in joined if one[0] == 1 or self._is_known(one[1]))
            names += [name] if fold(name) else []
            del pieces[: length + 1]
        return names

    def _is_known(self, name: str) -> bool:
        return fold(name) in self._spellings


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _trimmed(name: str) -> str:
    return " ".join(name.split()).strip(".:-–—'\"@")
