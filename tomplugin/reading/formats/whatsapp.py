"""WhatsApp's "Export chat", from an iPhone or an Android phone, in any locale."""

import re
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.reading.formats.audiences import states_audience
from tomplugin.reading.formats.labels import label
from tomplugin.reading.formats.layout import LEFT_TO_RIGHT, visible
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import NoticeReader, is_notice
from tomplugin.reading.formats.parts import Document, Notice, Part, Turn
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import DATE, in_order, read_times

_DATE = r"\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}日?"
_WORD = r"[^\s\d:\[\]()<>*,-]{1,12}"
_CLOCK = rf"\d{{1,2}}(?:[:.]| h )\d\d(?:[:.]\d\d)?(?: ?{_WORD}(?: {_WORD}){{0,2}}?)??"
_WHEN = rf"(?:{_DATE}[.,،]{{0,2}} (?:{_WORD},? ?){{0,2}}{_CLOCK}|{_CLOCK},? {_DATE})"
_STAMPS = [
    re.compile(rf"\[({_WHEN})\]:? "),
    re.compile(rf"({_WHEN}) [-–] "),
    re.compile(rf"({_WHEN}): "),
]
_SENDER = re.compile(r"(.{1,200}?):(?: |$)")
_MEDIA = re.compile(
    r".*\bomitted$|<[^<>]+>|.*\bdeleted\b|(?:location|poll):|(?:voice|video) call", re.I
)
_EDITED = re.compile(r" ?<This message was edited>$")
_LINES_ABOVE = 4


class _Entry(NamedTuple):
    """A stamped line, with the lines that go on with it."""

    number: int
    stamp: str
    sender: str
    lines: list[str]
    marked: bool
    """An iPhone puts a left-to-right mark before the words that it writes itself."""


def read(text: str) -> Document | None:
    """Return the chat, or `None` if the text is not one. It must still have its invisible marks."""
    entries = _entries(text)
    if entries is None:
        return None
    writers = {entry.sender for entry in entries if entry.sender and not _is_notice(entry)}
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
        elif name and (told or not _is_notice(entry) or not notices.doubt(words).people):
            parts += [_turn(name, words)._replace(time=time)] if words else []
            seen.add(name)
        else:
            parts.append(notices.doubt(words))
            unread.append(entry.number)
    if unread:
        warnings.append(
            f"{len(unread):,} of the chat's notices were not understood, the first on line "
            f"{unread[0]}. Those whom one names get nothing until they next post."
        )
    return Document(with_members(parts), warnings)


def _entries(text: str) -> list[_Entry] | None:
    """Cut at the stamps that are written like the first. Any other line goes on with a message."""
    top = [visible(line) for line in text[:20_000].split("\n") if line.strip()][:_LINES_ABOVE]
    found = ((line, stamp) for line in top for stamp in _STAMPS if stamp.match(line))
    opening, stamp = next(found, ("", None))
    if stamp is None or any(": " in line for line in top[: top.index(opening)]):
        return None
    if re.match(r"\[\d{4}-", opening) and LEFT_TO_RIGHT not in text:
        return None  # a log of another program, which may have directions
    entries: list[_Entry] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = visible(raw)
        match = stamp.match(line)
        if match and (not entries or _shape(match[1]) == _shape(entries[0].stamp)):
            rest = line[match.end() :]
            sender = _SENDER.match(rest)
            if sender and re.search('["“]', sender[1]) and is_notice(sender[1]):
                sender = None  # a colon in the group's new name
            words = rest[sender.end() :] if sender else rest
            marked = sender is not None and _is_marked(raw, line, words)
            entries.append(
                _Entry(number, match[1], sender[1].strip() if sender else "", [words], marked)
            )
        elif entries:
            entries[-1].lines.append(line.rstrip())
    first = next((entry.sender for entry in entries if entry.sender), None)
    others = any(entry.lines[0].startswith("<") for entry in entries[:9] if not entry.sender)
    return None if first is None or others or first.startswith(("**", "__", "<")) else entries


def _shape(stamp: str) -> tuple[str, bool] | None:
    date = DATE.search(stamp)
    return (date[2], len(date[1]) > 2) if date else None


def _is_marked(raw: str, line: str, words: str) -> bool:
    """Whether the mark follows the sender. One that opens the line as well means an attachment."""
    colons = line[: len(line) - len(words)].count(":")
    after = raw.split(":", colons)[-1].lstrip()
    return after.startswith(LEFT_TO_RIGHT) and not raw.startswith(LEFT_TO_RIGHT)


def _is_notice(entry: _Entry) -> bool:
    words = entry.lines[0]
    unmarked = words == f"{entry.sender} left" or words.startswith("Messages and calls are end-to")
    media = _MEDIA.match(words) and not is_notice(words)
    return not entry.sender or unmarked or (entry.marked and not media)


def _is_forged(sender: str, told: list[Notice]) -> bool:
    """Whether a member's line would let others in. A real one is headed by someone in it."""
    return any(notice.way == "in" and sender not in (*notice.people, notice.by) for notice in told)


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


def _turn(sender: str, words: str) -> Turn:
    """A transcript written in this layout may state an audience beside a name."""
    noted = label(f"{sender}: ") if states_audience(sender) else None
    if noted and noted.note:
        return Turn(noted.name, words, manner=noted.note, exported=True)
    return Turn(sender, words, exported=True)
