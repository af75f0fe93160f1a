"""WhatsApp's "Export chat", from an iPhone or an Android phone, in any locale."""

import re
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.reading.formats.audiences import sent_by
from tomplugin.reading.formats.layout import LEFT_TO_RIGHT, RIGHT_TO_LEFT, visible
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import NoticeReader, is_notice, not_understood
from tomplugin.reading.formats.parts import Document, Notice, Part, Turn
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import in_order, read_times

_DATE = r"\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}日?"
_WORD = r"[^\s\d:\[\]()<>*,-]{1,12}"
_CLOCK = rf"\d{{1,2}}(?:[:.]| h )\d\d(?:[:.]\d\d)?(?: ?{_WORD}(?: {_WORD}){{0,2}}?)??"
_WHEN = rf"(?:{_DATE}[.,،]{{0,2}} (?:{_WORD},? ?){{0,2}}{_CLOCK}|{_CLOCK},? {_DATE})"
_STAMPS = [
    re.compile(rf"\[({_WHEN})\]:? "),
    re.compile(rf"({_WHEN}) [-–] "),
    re.compile(rf"({_DATE},? \d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[AaPp]\.? ?[Mm]\.?)?): "),
]
_SENDER = re.compile(r"(.{1,200}?):(?: |$)")
_PASTED = re.compile(rf"\n\[?{_WHEN}\b.*")
_STYLED = re.compile(r"<[^<>]+>|\*\*|__")
_BANNER = "Messages and calls are end-to-end"
_MEDIA = re.compile(
    r".*\bomitted$|<[^<>]+>|.*\bdeleted\b|(?:location|poll):|(?:voice|video) call", re.I
)
_EDITED = re.compile(r" ?<This message was edited>$")
_LINES_ABOVE = 4
_LONGEST_MOVE = 200


class _Entry(NamedTuple):
    """A stamped line, with the lines that go on with it."""

    number: int
    stamp: str
    sender: str
    lines: list[str]
    marked: bool
    """An iPhone puts a mark of direction before the words that it writes itself."""


def read(text: str) -> Document | None:
    """Return the chat, or `None` if the text is not one. It must still have its invisible marks."""
    stamp = _stamp_of(text)
    entries, pasted = _entries(text, stamp) if stamp else ([], [])
    if not any(entry.sender for entry in entries):
        return None
    if not any(entry.marked for entry in entries) and LEFT_TO_RIGHT not in text:
        entries = _remarked(entries)
    writers = {entry.sender for entry in entries if not _is_notice(entry)}
    names = _names([entry.sender for entry in entries if entry.sender in writers])
    notices = NoticeReader(names)
    times, warnings = read_times([entry.stamp for entry in entries], month_first=_style(entries[0]))
    parts: list[Part] = []
    seen: set[str] = set()
    unread: list[int] = []
    for entry, time in in_order(entries, times, sort=False):
        words = _EDITED.sub("", "\n".join(entry.lines).strip())
        name = names.get(entry.sender)
        told = notices.read(words, seen) if _is_notice(entry) else None
        if told is not None and not (name and _is_forged(name, told)):
            parts += told
        elif name and not (_is_notice(entry) and notices.doubt(words).people):
            parts += [_turn(name, words)._replace(time=time)] if words else []
            seen.add(name)
        else:
            parts.append(notices.doubt(words))
            unread.append(entry.number)
    if pasted:
        warnings.append(f"Line {pasted[0]} is stamped in another style, so it was taken as text.")
    return Document(with_members(parts), warnings + not_understood(unread))


def _stamp_of(text: str) -> re.Pattern[str] | None:
    """Return the pattern of the stamp that opens the chat, below any title."""
    top = [visible(line) for line in text[:20_000].split("\n") if line.strip()][:_LINES_ABOVE]
    for line in top:
        if match := next(filter(None, (stamp.match(line) for stamp in _STAMPS)), None):
            other = re.match(r"\[\d{4}-", line) and LEFT_TO_RIGHT not in text
            styled = any(_STYLED.match(match.re.sub("", one, count=1)) for one in top)
            return None if other or styled else match.re  # another program's log
        if ": " in line:
            break
    return None


def _entries(text: str, stamp: re.Pattern[str]) -> tuple[list[_Entry], list[int]]:
    """Cut at the stamps that are written like the first, and list the lines that have others."""
    entries: list[_Entry] = []
    pasted: list[int] = []
    shape = group = None
    for number, raw in enumerate(text.split("\n"), 1):
        line = visible(raw)
        match = stamp.match(line)
        rest = line[match.end() :] if match else line
        if match and not entries:
            shape, group = _shape(match[1]), rest.partition(f": {_BANNER}")[0] + ": "
        if not match or _shape(match[1]) != shape:
            pasted += [number] if match else []
            if entries:
                entries[-1].lines.append(line.rstrip())
            continue
        head = group if group and rest.startswith(group) and group != f"{rest}: " else _head(rest)
        after = raw.split(":", line[: match.end() + len(head)].count(":"))[-1]
        marks = (LEFT_TO_RIGHT, RIGHT_TO_LEFT) if line.startswith("[") else LEFT_TO_RIGHT
        marked = after.lstrip().startswith(marks)
        sender = head.strip().removesuffix(":").strip()
        entries.append(_Entry(number, match[1], sender, [rest[len(head) :].rstrip()], marked))
    return entries, pasted


def _remarked(entries: list[_Entry]) -> list[_Entry]:
    """Mark an iPhone's notices again, where an editor dropped the marks.

    The group heads the banner, or heads nothing but notices. A member heads their own removal.
    """
    if not all(entry.sender for entry in entries):  # an Android phone's notices have no head
        return entries
    senders = {entry.sender for entry in entries}
    notices = NoticeReader({name: name for name in senders})

    def moved(entry: _Entry, way: str) -> set[str]:
        told = notices.read(entry.lines[0]) if len(entry.lines[0]) < _LONGEST_MOVE else None
        return {name for one in told or () if one.way == way for name in one.people} & senders

    out = [moved(entry, "out") for entry in entries]
    moves = [gone | moved(entry, "in") for entry, gone in zip(entries, out, strict=True)]
    pairs = list(zip(entries, moves, strict=True))
    heads = {one.sender for one, people in pairs if people - {one.sender}}
    heads -= {one.sender for one, people in pairs if not (people or is_notice(one.lines[0]))}
    heads -= set().union(*moves)
    if entries[0].lines[0].startswith(_BANNER) and len(senders) > 2:
        heads = {entries[0].sender}
    return [
        entry._replace(marked=entry.sender in heads | gone)
        for entry, gone in zip(entries, out, strict=True)
    ]


def _head(rest: str) -> str:
    """Return a line's sender with the colon. A notice may have one too, in a group's new name."""
    if (sender := _SENDER.match(rest)) is None:
        return ""
    quoting = re.search('["“]', sender[0]) and is_notice(sender[0])
    is_cut = len(re.findall('["“”„«»]', sender[0])) % 2 and len(sender[0].split()) > 3
    return "" if quoting or is_cut else sender[0]


def _shape(stamp: str) -> tuple[object, ...]:
    """Return what all the stamps of one phone share: their marks, years and kind of clock."""
    marks = re.findall(r"(?<=\d)[-/.:,،](?= ?\d)", stamp)
    return *marks, re.search(r"\d{4}", stamp) is None, not any(map(str.isalpha, stamp))


def _is_notice(entry: _Entry) -> bool:
    words = entry.lines[0]
    unmarked = words == f"{entry.sender} left" or words.startswith(_BANNER)
    media = _MEDIA.match(words) and not is_notice(words)
    return not entry.sender or unmarked or (entry.marked and not media)


def _is_forged(sender: str, told: list[Notice]) -> bool:
    """Whether a member's line says that others let someone in. A real one is headed by a party."""
    return any(one.way == "in" and sender not in (*one.people, one.by or sender) for one in told)


def _turn(sender: str, words: str) -> Turn:
    """Dated lines further down a message were pasted in, and are not its sender's own words."""
    own, pasted = _PASTED.subn("", words)
    return sent_by(sender, words)._replace(own_words=own if pasted else None, posted=True)


def _names(senders: list[str]) -> dict[str, str]:
    """Drop the "~" of someone who is not a contact, unless a contact has that name too."""
    spelled = {fold(sender): sender for sender in reversed(senders)}
    names = distinct({key: (sender.lstrip("~ "), sender) for key, sender in spelled.items()})
    return {sender: names[fold(sender)] for sender in senders}


def _style(entry: _Entry) -> bool | None:
    """Whether the month comes first. Only American phones write 3/4/24, 9:05 PM."""
    if not re.match(r"[1-9][0-9]?/[1-9][0-9]?/[0-9]{2}\b", entry.stamp):
        return False if entry.stamp[-1] != "M" else None
    return True if entry.stamp.endswith("M") else None
