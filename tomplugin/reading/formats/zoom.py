"""A Zoom meeting's saved chat, with its direct messages."""

import re
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.reading.formats.parts import Attendance, Document, Part, Turn
from tomplugin.reading.formats.people import without_notes
from tomplugin.reading.formats.times import read_times, timed

_STAMP = re.compile(r"((?:[\d/.-]{6,10},? )?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)\s+From\s+")
_PASTED = re.compile(
    r"^(?:From )?([^:\n]{1,80} to [^:\n]{1,80}?):? *( \([\w ]+\))? +(\d\d?:\d\d(?: ?[AP]M)?) *$",
    re.M,
)
"""A heading as it is copied from the chat's window, with the time last."""
_MARK = r"\((?:direct message|private(?:ly)?)\)"
_DIRECT = re.compile(rf"\s*{_MARK}$", re.I)
_MARKED = re.compile(rf"(.*?{_MARK} *):", re.I)
_TO = re.compile(r"\s+[Tt]o\s+(?![^(\[]*[)\]])")
_EVERYONE = re.compile(
    r"every(?:one|body)(?: in (?:the )?meeting)?|all(?: panelists and attendees)?"
    r"|meeting group chat",
    re.I,
)
_UNLISTED = re.compile(r"me|.*\b(?:panelists|hosts|attendees|waiting room|breakout)\b.*", re.I)
_QUOTING = re.compile(r'(Replying to|Reacted to|Removed an? .+ from) "(.*?)(?:\.\.\.|…)?"', re.S)
_LINES_ABOVE = 4
_REACH = 200
"""How many messages back the one that a reply quotes is looked for."""


class _Entry(NamedTuple):
    stamp: str
    sender: str
    recipient: str | None
    """`None` for everyone."""
    lines: list[str]


def read(text: str) -> Document | None:
    """Return the chat, or `None` if the text is not one."""
    text = _PASTED.sub(r"\3 From \1\2:", text) if _is_pasted(text) else text
    top = [line for line in text[:20_000].split("\n") if line.strip()][:_LINES_ABOVE]
    first = next((line for line in top if _STAMP.match(line) or ": " in line), "")
    if not _STAMP.match(first):
        return None
    entries = _entries(text.split("\n"))
    unlisted = {one.recipient for one in entries if _UNLISTED.fullmatch(one.recipient or "")}
    shown = (name for entry in entries for name in (entry.sender, entry.recipient))
    names = without_notes(name for name in shown if name and name not in unlisted)
    turns: list[Turn] = []
    for entry in entries:
        to = None if entry.recipient is None else tuple(filter(None, [names.get(entry.recipient)]))
        if words := "\n".join(entry.lines).strip():
            sender = names.get(entry.sender, entry.sender)
            turn = Turn(sender, words, to, id=str(len(turns) + 1), exported=True, posted=True)
            turns.append(_threaded(turn, turns))
    times, warnings = read_times([entry.stamp for entry in entries if "".join(entry.lines).strip()])
    warnings += [
        f"The chat does not say who {group!r} is, so only their senders get messages to it."
        for group in sorted(filter(None, unlisted))
    ]
    public = {turn.speaker for turn in turns if turn.to is None}
    quiet = tuple(name for name in dict.fromkeys(names.values()) if name not in public)
    opening: list[Part] = [Attendance(quiet)] if quiet else []
    return Document(opening + timed(turns, times, sort=False), warnings)


def _is_pasted(text: str) -> bool:
    top = text.lstrip()[:20_000]
    return bool(_PASTED.match(top) and re.search(r" to Everyone\b|\(Direct Message\)", top))


def _entries(lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if stamp := _STAMP.match(line):
            rest = line[stamp.end() :].rstrip()
            if ":" not in rest:
                raise InputError(f"Line {number} of the Zoom chat has no colon after its names.")
            heading = _heading(rest, above_text=following.startswith(("\t", " ")))
            words = rest[len(heading) + 1 :]
            entries.append(_Entry(stamp[1], *_parties(heading.strip(), number), [words.strip()]))
        elif entries:
            entries[-1].lines.append(line.strip())
    return entries


def _heading(line: str, *, above_text: bool) -> str:
    """Return the names: up to the first colon, unless that one is within a name."""
    short, _, rest = line.partition(":")
    if _DIRECT.search(short.rstrip()):
        return short
    whole = line[:-1] if above_text and line.endswith(":") else None
    *sender, recipient = _TO.split(short.rstrip())
    if not sender and not short.endswith(" "):
        marked = _MARKED.match(line)
        return marked[1] if marked and _TO.search(marked[1]) else whole or short
    is_public = not sender or _EVERYONE.fullmatch(recipient)
    if whole and _DIRECT.search(whole) and (is_public or not _TO.search(rest)):
        return whole
    return short


def _parties(heading: str, number: int) -> tuple[str, str | None]:
    """Split "Ana to Ben(Direct Message)". Its last "to" counts, as a sender picks their name."""
    heading, direct = _DIRECT.subn("", heading)
    joints = list(_TO.finditer(heading))
    if not heading or (direct and not joints):
        raise InputError(f"Line {number} of the Zoom chat does not say whom it is from and to.")
    if not joints:
        return heading, None
    sender, recipient = heading[: joints[-1].start()], heading[joints[-1].end() :]
    return sender, None if _EVERYONE.fullmatch(recipient) and not direct else recipient


def _threaded(turn: Turn, earlier: list[Turn]) -> Turn:
    """A reply or a reaction quotes the start of its message, which is no claim of its own."""
    quoting = _QUOTING.match(turn.text)
    if quoting is None:
        return turn
    parents = (one for one in reversed(earlier[-_REACH:]) if one.text.startswith(quoting[2]))
    parent = next((one.id for one in parents if (one.to is None) == (turn.to is None)), None)
    own = turn.text[quoting.end() :].lstrip(":\n ") if quoting[1] == "Replying to" else ""
    return turn._replace(reply_to=parent, own_words=own)
