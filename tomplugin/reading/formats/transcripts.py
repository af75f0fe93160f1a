"""From lines to turns and narration. Text with no speaker's label is one passage of story."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError
from tomplugin.reading.formats import irc
from tomplugin.reading.formats.audiences import names_in
from tomplugin.reading.formats.labels import (
    Label,
    Stamp,
    label,
    loose_label,
    name_alone,
    reports_speech,
    split_stamp,
)
from tomplugin.reading.formats.layout import is_heading
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import NoticeReader, not_understood
from tomplugin.reading.formats.parts import Attendance, Document, Narration, Notice, Part, Turn
from tomplugin.reading.formats.times import read_times, timed

_DIRECTION = re.compile(
    r"\((.+)\)\.?|\[(.+)\]\.?|（(.+)）|[*_]{1,3}([^*_].*?)[*_]{1,3}\.?|-{2,3} (.+) -{2,3}"
    r"|(?:\*{1,3}|-!-|-->|<--) (.+)"
)
_ATTENDANCE = ("participants", "attendees", "present", "characters", "cast")
_FRONT_MATTER = ("title", "date", "time", "subject", "topic", "absent", "apologies")
_CHORUS = ("everyone", "everybody", "all", "both", "group", "others")
_STYLING = re.compile(r"</?(?:[biup]|em|strong)>|<br ?/?>")
_STYLED_NAME = re.compile(
    r"^(?:<p>)?<([biu]|em|strong)>([^<>]{1,80})</\1>(?:(:)|(?<=:</\w>)|(?<=:</strong>))"
)
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Yy]our?|[Mm]y|me|[Oo]ur|us)\b|\?")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”")
_OPENER = re.compile(r"(?:(?:Then|Later|Meanwhile|Soon|Now|Suddenly|Enter|Exit),? |[^,.]{1,60}, )?")
_DAMAGED = re.compile(
    r"\W{0,2}\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\W.{0,15}?\d[:.]\d\d\b[^:]{0,12}(?::\d\d)?[^:]{1,60}: "
)
_FINISHED = tuple(".!?…\"”')*。！？")


class _Line(NamedTuple):
    raw: str
    stamp: Stamp | None
    text: str
    label: Label | None


def read(raw_lines: list[str]) -> Document:
    """Return the parts of a story, a transcript or a mix of the two."""
    lines = [_line(raw) for raw in raw_lines]
    stamp, openers = _openers(lines)
    _refuse_unread_messages(lines[: min(openers, default=len(lines))])
    if not openers:
        story = "\n".join("" if is_heading(raw) else raw for raw in raw_lines).strip()
        return Document([Narration(_STYLING.sub("", story).strip())] if story else [])
    speakers = {word for found in openers.values() for word in fold(found.name).split()}
    nicks = {found.name for found in openers.values() if found.shape == "angle"}
    parts: list[Part] = []
    notices = NoticeReader({found.name: found.name for found in openers.values()})
    stamps, unread = [], []
    for start, rest in _blocks(lines, openers, stamp, speakers):
        line = lines[start]
        when = line.stamp.when if line.stamp and line.stamp.style else None
        found: list[Part] = list(_parts(line, openers.get(start), rest, first=not parts))
        if event := nicks and irc.event(line.text, nicks):
            found = [event]
        elif when and start not in openers and not direction(line.text):
            told = notices.read(line.text)  # a program wrote this log, and it has no narrator
            found = [notices.doubt(line.text)] if told is None else [*told]
            unread += [start + 1] if told is None else []
        parts += found
        stamps += [when] * len(found)
    times, warnings = read_times(stamps)
    parts = timed(parts, times, sort=False)
    if any(isinstance(part, Notice) for part in parts):
        parts = with_members(parts)
    return Document(parts, warnings + not_understood(unread))


def _refuse_unread_messages(lines: list[_Line]) -> None:
    """Refuse a chat's message whose stamp is damaged, which would pass for the narrator's words."""
    for line in lines:
        if line.stamp is None and _DAMAGED.match(line.text):
            raise InputError(
                f"The line {line.text[:60]!r} looks like a chat's message, and its time stamp is "
                'not understood. Write it as "21/06/2025, 19:00 - Ana: Hello."'
            )


def direction(text: str) -> str | None:
    """Return the words of a line that is wholly a stage direction, such as "(Ben leaves)"."""
    match = _DIRECTION.fullmatch(text) if len(text) < 2_000 else None
    if match is None:
        return None
    return next(group for group in match.groups() if group).strip("*_()[] ") or None


def _line(raw: str) -> _Line:
    stamp, text = split_stamp(raw.strip())
    found = label(_STYLED_NAME.sub(r"\2\3", text) if text.startswith("<") else text)
    if stamp and (found is None or found.likeness == "heading"):
        found = loose_label(text) or (name_alone(text) if raw.lstrip()[0] == "[" else None)
    return _Line(raw, stamp, text, found)


def _openers(lines: list[_Line]) -> tuple[Stamp | None, dict[int, Label]]:
    """Return the document's kind of time stamp, and the labels that really open turns.

    A document keeps to the shape of its first turn, so a line in a poorer shape is text inside a
    message, however much it looks like somebody else speaking.
    """
    labels = {
        index: line.label
        for index, line in enumerate(lines)
        if line.label
        and line.label.likeness != "heading"
        and (line.stamp or line.label.shape != "plain" or not reports_speech(line.label.name))
    }
    counts = Counter(fold(found.name) for found in labels.values())
    filled = sum(bool(line.text) for line in lines)
    named = sum(found.likeness == "name" for found in labels.values())
    informal = 2 * len(labels) > filled and 2 * named <= len(labels)
    if all(_tells_of_speech(found, alone=len(labels) == 1) for found in labels.values()):
        return None, {}
    labels = {
        index: found
        for index, found in labels.items()
        if found.likeness == "name"
        or lines[index].stamp
        or found.shape != "plain"
        or informal
        or counts[fold(found.name)] > 1
        or (found.name[0].isupper() and _between_turns(index, lines))
    }
    headers = [index for index, found in labels.items() if found.shape == "header"]
    if len(headers) < 2 or headers[0] > min(labels):
        labels = {index: found for index, found in labels.items() if found.shape != "header"}
    if not labels:
        return None, {}
    marked = (index for index in labels if lines[index].stamp or labels[index].shape != "plain")
    first = next(marked, None)
    if first is None or sum(index < first for index in labels) > 1:
        margin = min(_indent(lines[index].raw) for index in labels)
        return None, {
            i: found for i, found in labels.items() if _indent(lines[i].raw) <= margin + 1
        }
    stamp, shape = lines[first].stamp, labels[first].shape
    return stamp, {
        index: found
        for index, found in labels.items()
        if index < first or (_is_like(lines[index], stamp) if stamp else found.shape == shape)
    }


def _is_like(line: _Line, stamp: Stamp) -> bool:
    """Whether a line is stamped as the first turn is. A date in another style was pasted in."""
    return line.stamp is not None and stamp.style in ("", line.stamp.style)


def _tells_of_speech(found: Label, *, alone: bool) -> bool:
    """Whether a label could as well open a sentence of a story: "Ana whispers to Ben:"."""
    lone_phrase = alone and found.likeness == "phrase" and " " in found.name
    narrated = found.note.startswith("whispers") or (lone_phrase and found.name[0].isalpha())
    return found.shape == "plain" and narrated


def _indent(raw: str) -> int:
    return len(raw.expandtabs()) - len(raw.expandtabs().lstrip())


def _between_turns(index: int, lines: list[_Line]) -> bool:
    around = lines[max(0, index - 1) : index + 2]
    return len(around) > 1 and all(line.label for line in around)


def _blocks(
    lines: list[_Line], openers: dict[int, Label], stamp: Stamp | None, speakers: set[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line of each turn, direction or passage, and the lines that go on with it."""
    start: int | None = None
    rest: list[str] = []
    for index, line in enumerate(lines):
        if start is None:
            opens = bool(line.text)
        elif index in openers or (stamp and _is_like(line, stamp)):
            opens = True
        elif not line.text or (stamp and stamp.style and start in openers):
            opens = False
        elif start not in openers:
            opens = any(map(_stands_alone, (lines[start], line)))
        elif _indent(line.raw) > _indent(lines[start].raw):
            opens = False
        else:
            before = lines[index - 1].text
            opens = direction(line.text) is not None or (
                (not before or before.endswith(_FINISHED))
                and not (openers[start].note and before)
                and bool(openers[start].text or rest)
                and _narrates(line.text, speakers)
            )
        if opens:
            if start is not None:
                yield start, rest
            start, rest = index, []
        elif start is not None:
            rest.append(line.raw.strip())
    if start is not None:
        yield start, rest


def _stands_alone(line: _Line) -> bool:
    return (
        bool(direction(line.text))
        or is_heading(line.text)
        or (line.label is not None and line.label.likeness == "heading")
    )


def _narrates(text: str, speakers: set[str]) -> bool:
    """Whether an unlabelled line tells of a participant, and so is not more of the last turn."""
    text = _QUOTED.sub("", text[:2_000])
    opener = _OPENER.match(text)
    starts = (text, text[opener.end() :] if opener else text)
    subjects = (fold(" ".join(start.split()[:2])).split()[:1] for start in starts)
    return not _PERSONAL.search(text) and any(speakers.intersection(words) for words in subjects)


def _parts(line: _Line, opener: Label | None, rest: list[str], *, first: bool) -> Iterator[Part]:
    if opener is not None:
        text = "\n".join([opener.text, *rest]).strip()
        if fold(opener.name) in _CHORUS and not line.stamp:
            yield Narration(f"{opener.name}: {text}", direction=True)
        elif text or opener.note:
            yield Turn(opener.name, text, manner=opener.note)
    elif line.label and fold(line.label.name) in _ATTENDANCE:
        yield Attendance(names_in(re.sub(r"\([^()]*\)", "", line.label.text)))
    elif words := direction(line.text):
        yield Narration(words, direction=True)
    elif not (
        is_heading(line.text) or (first and line.label and fold(line.label.name) in _FRONT_MATTER)
    ):
        yield Narration("\n".join([line.text, *rest]).strip(), direction=bool(line.stamp))
