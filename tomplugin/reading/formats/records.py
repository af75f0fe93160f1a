"""Messages given as named fields: objects in JSON, or the rows of a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError
from tomplugin.reading.formats import fields as named
from tomplugin.reading.formats.addressees import Directory
from tomplugin.reading.formats.audiences import is_qualified, stated_audience, states_audience
from tomplugin.reading.formats.fields import first, is_filled, squashed
from tomplugin.reading.formats.labels import label
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import NoticeReader, moved
from tomplugin.reading.formats.parts import Attendance, Document, Narration, Part, Turn, left_out
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import read_times, timed
from tomplugin.reading.formats.transcripts import direction

_NARRATORS = ("system", "developer", "narration", "stage", "direction", "stage direction")
_WHOSE = r"(?:members?|users?|participants?|channel|group|room|chat){0,2}"
_JOINS = re.compile(
    rf"{_WHOSE}(?:join(?:ed|s)?|add(?:ed)?|invited?|enter(?:ed)?|subscribe){_WHOSE}"
)
_LEAVES = re.compile(
    rf"{_WHOSE}(?:leaves?|left|removed?|kick(?:ed)?|ban(?:ned)?|quit|part|exit(?:ed)?"
    rf"|unsubscribe|depart(?:ed)?|disconnect(?:ed)?|log(?:ged)?out){_WHOSE}"
)
_NO_VALUE = re.compile(
    r"(?i:#?n/a|n\.a\.?|none|null|undefined|not applicable)|<?NA>?|NaN|nan|[-–—]+"
)
"""What spreadsheets and programs write in an empty cell. "Nan" and "Na" are names."""
_RECIPIENTS = frozenset((*named.ADDRESSEES, *named.TO_IDS))
_ARMS = re.compile(r"(?:control|treatment|placebo|experimental|intervention)(?:group)?\w?")


class Record(NamedTuple):
    """One message. `where` is what an error calls it."""

    fields: Mapping[str, object]
    speaker: str
    text: str
    where: str
    narrates: bool = False
    """The format takes it for narration if it has no speaker."""
    roster: object = None
    """The members that are listed for its whole conversation."""


def narration(text: str) -> Narration:
    """Return a narrator's record, as a direction if it is written as one."""
    words = direction(text)
    return Narration(words or text, direction=words is not None)


def way_of(fields: Mapping[str, object]) -> Literal["in", "out"] | None:
    """Return whether a record says that someone joined or left, as in `"type": "join"`."""
    for kind in (squashed(str(fields[name])) for name in named.KIND if fields.get(name)):
        if _JOINS.fullmatch(kind) or _LEAVES.fullmatch(kind):
            return "in" if _JOINS.fullmatch(kind) else "out"
    return None


def read_records(records: Sequence[Record], warnings: Sequence[str] = ()) -> Document:
    """Return records oldest first, each with the audience that its fields state."""
    speakers = {fold(record.speaker) for record in records} - {""}
    records = [one._replace(fields=_without_blanks(one.fields, speakers)) for one in records]
    records, grouping = _grouped(records)
    reader = _Reader(records)
    found = [(part, record) for record in records for part in reader.parts(record)]
    times, doubts = read_times([_stamp(record.fields) for _, record in found])
    parts = timed([part for part, _ in found], times, sort=True)
    doubts += left_out(reader.anonymous, "with no sender")
    if reader.broadcasts:  # "all" takes in those who otherwise only send and get direct messages
        turns = [part for part in parts if isinstance(part, Turn) and part.channel is None]
        people = dict.fromkeys(name for turn in turns for name in (turn.speaker, *(turn.to or ())))
        parts.insert(0, Attendance(tuple(people)))
    return Document(with_members(parts, reader.rosters), [*warnings, *grouping, *doubts])


def _without_blanks(fields: Mapping[str, object], speakers: set[str]) -> Mapping[str, object]:
    """Empty each recipient such as "N/A". To be visible to "none" is to be visible to nobody."""
    blanks: dict[str, object] = {}
    for name in fields.keys() & _RECIPIENTS:
        said = str(fields[name]).strip()
        if is_filled(fields[name]) and fold(said) not in speakers:
            nobody = ("nobody", "noone", *(["none"] if name in ("visibleto", "audience") else []))
            if squashed(said) in nobody:
                blanks[name] = []
            elif _NO_VALUE.fullmatch(said):
                blanks[name] = None
    return {**fields, **blanks} if blanks else fields


def _grouped(records: Sequence[Record]) -> tuple[Sequence[Record], list[str]]:
    """A "group" that no speaker changes may describe the speakers, and not be their channel.

    That is sure only where it names the arms of a study, and would leave each speaker alone.
    """
    others = [name for name in named.CHANNEL if name != "group"]
    if any(first(one.fields, others) is not None for one in records):
        return records, []
    grouped = (one for one in records if one.speaker and is_filled(one.fields.get("group")))
    pairs = {(fold(one.speaker), squashed(str(one.fields["group"]))) for one in grouped}
    groups = {group for _, group in pairs}
    if len(groups) < 2 or len(dict(pairs)) < len(pairs):
        return records, []
    if len(groups) == len(pairs) and all(map(_ARMS.fullmatch, groups)):
        return [one._replace(fields={**one.fields, "group": None}) for one in records], []
    return records, [
        'Each "group" is read as a channel, so nobody hears those of another group. '
        "If it only describes the speakers, rename that field or take it out."
    ]


def _stamp(fields: Mapping[str, object]) -> object:
    apart = [str(fields[name]) for name in ("date", "time") if is_filled(fields.get(name))]
    whole = first(fields, named.TIME)
    return " ".join(dict.fromkeys(apart)) if whole is None else whole


class _Reader:
    def __init__(self, records: Sequence[Record]) -> None:
        self.rosters: dict[str | None, tuple[str, ...]] = {}
        self.anonymous: list[str] = []
        self.broadcasts = False
        self._people = Directory([(record.speaker, record.fields) for record in records])
        speakers = {self._people.name(record.speaker, record.fields) for record in records} - {""}
        self._notices = NoticeReader({name: name for name in sorted(speakers)})
        self._spellings: dict[str, str] = {}
        self._channel_fields: tuple[str, ...] = named.CHANNEL
        if all(first(record.fields, named.CHANNEL) is None for record in records):
            talks = {str(first(record.fields, named.CONVERSATION)) for record in records}
            self._channel_fields = named.CONVERSATION if len(talks - {"None"}) > 1 else ()
        rooms = {key: (key[0], key[1] or key[0]) for key in map(self._room, records) if key[0]}
        self._channels = distinct(rooms)
        self._speakers = set(map(fold, speakers))
        self._open = {
            self._channels.get(room)
            for record in records
            if (room := self._room(record))[0]
            and not way_of(record.fields)
            and not named.unread_audience(record.fields, self._speakers, addressed=False)
        }
        """Channels with an ordinary post, which so do not say whom a private one is for."""

    def parts(self, record: Record) -> Iterator[Part]:
        fields, where, text = record.fields, record.where, record.text.strip()
        speaker = self._people.name(record.speaker, record.fields)
        channel = self._channels.get(self._room(record))
        if record.roster is not None and channel not in self.rosters:
            self.rosters[channel] = self._people.listed(record.roster, where)
        if way := way_of(fields):
            others = self._people.listed(first(fields, (*named.MOVED, *named.TO)), where)
            yield from self._change(record, way, others, channel)
            return
        to, bcc, channel = self._audience(record, channel)
        by_system = speaker.lower() in _NARRATORS and fields.get("role") not in ("user", "human")
        if to is None and (by_system or not speaker):
            trusted = channel is None and (by_system or record.narrates)
            told = None if trusted and record.narrates else self._notices.read(text)
            if told is not None:
                yield from (notice._replace(channel=channel) for notice in told)
                return
            if trusted:
                yield narration(text)
                return
            yield self._notices.doubt(text)._replace(channel=channel)
        if not speaker:
            self.anonymous.append(where[0].lower() + where[1:])
            return
        has_note = record.narrates and fold(speaker) == fold(record.speaker)
        noted = label(f"{speaker}: ") if has_note or states_audience(speaker) else None
        name, manner = (noted.name, noted.note) if noted and noted.note else (speaker, "")
        id, parent = (_identifier(first(fields, names)) for names in (named.ID, named.REPLY_TO))
        yield Turn(
            name,
            text,
            to,
            bcc,
            manner,
            channel=channel,
            id=id,
            reply_to=parent,
            exported=not record.narrates,
        )

    def _change(
        self,
        record: Record,
        way: Literal["in", "out"],
        others: tuple[str, ...],
        channel: str | None,
    ) -> Iterator[Part]:
        """A removal that does not say whom in a field may say so in its text."""
        speaker = self._people.name(record.speaker, record.fields)
        by = None if speaker.lower() in ("", *_NARRATORS) else speaker
        told = None if others else self._notices.read(record.text.strip())
        if told and told[0].people and told[0].way == way:
            yield from (notice._replace(channel=channel) for notice in told)
        elif others or by:
            yield moved(others or [speaker], way, channel, by)
        else:
            raise InputError(f"{record.where} does not say who joined or left.")

    def _room(self, record: Record) -> tuple[str, str]:
        """Return a channel's name, and its id, by which two of one name differ."""
        value = first(record.fields, self._channel_fields)
        if isinstance(value, dict):
            value = value.get("name") or value.get("title") or value.get("id") or value
        if value is not None and not isinstance(value, str | int):
            raise InputError(f"{record.where} has a channel that is not a name.")
        name = "" if value is None else " ".join(str(value).split()).removeprefix("#")
        handle = str(first(record.fields, named.CHANNEL_IDS) or "")
        return self._spellings.setdefault(fold(name), name), handle

    def _audience(
        self, record: Record, channel: str | None
    ) -> tuple[tuple[str, ...] | None, tuple[str, ...], str | None]:
        """Return those it is to, its blind copies and its channel. Recipients outrank a channel."""
        fields, where = record.fields, record.where
        stated = [fields[name] for name in (*named.TO, *named.CC) if is_filled(fields.get(name))]
        stated = stated or [fields[name] for name in named.TO_IDS if is_filled(fields.get(name))]
        names = [name for value in stated for name in self._people.listed(value, where)]
        if unclear := next(filter(is_qualified, names), None):
            raise InputError(f"{where} is to {unclear!r}: name each person that it is for.")
        to = stated_audience(dict.fromkeys(names)) if stated else None
        self.broadcasts |= bool(stated) and to is None and channel is None and not record.narrates
        bcc = self._people.listed(first(fields, named.BCC), where)
        if not stated and bcc and not fields.keys().isdisjoint((*named.CC, "subject")):
            to = ()  # a mail with blind copies alone
        if to and len(to) == 1 and to[0].startswith("#"):
            channel, to = to[0].removeprefix("#"), None
        vague = channel is not None and named.PRIVATE.fullmatch(squashed(channel)) is not None
        if vague and to is None and record.roster is None:
            raise InputError(
                f"{where} is in the channel {channel!r}, and does not say whom it is to."
            )
        addressed = to is not None or (channel is not None and channel not in self._open)
        if name := named.unread_audience(fields, self._speakers, addressed=addressed):
            raise InputError(
                f"{where} has a field {name!r} that may limit who gets it, and is not understood. "
                'State the audience in "to", "cc", "bcc" or "channel", and take that field out.'
            )
        return to, bcc, channel if to is None else None


def _identifier(value: object) -> str | None:
    return str(value).strip() if isinstance(value, str | int) else None
