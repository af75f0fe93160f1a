"""The start of a transcript's line: a time stamp, a speaker's name and a note beside it."""

import re
from typing import Literal, NamedTuple
from unicodedata import category

from tomplugin.english.dates import WEEKDAYS
from tomplugin.english.lexicon import alternation

_TIME = (
    r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:[.,]\d{1,6})?(?: ?[AaPp]\.? ?[Mm]\b\.?)?"
    r"(?:Z|[+-]\d\d:?\d\d| UTC)?"
)
_DATE = (
    r"(?:\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?|\d{1,2} [A-Z][a-z]{2,8},? \d{4}"
    r"|[A-Z][a-z]{2,8} \d{1,2},? \d{4}|Today|Yesterday"
    r"|(?:\d{1,2} )?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)(?: \d{1,2})?(?=,))"
)
_WHEN = rf"(?:(?P<date>{_DATE})(?:,? (?:at )?|T))?{_TIME}(?:, (?P<late_date>{_DATE}))?"
_STAMP = re.compile(rf"[\[(]?{_WHEN}(?:[\])]:?\s{{0,8}}|\s{{1,8}})(?:[-–—|]\s{{1,8}})?")
_INNER_STAMP = re.compile(rf"\s?[\[(]{_WHEN}[\])]")
_NOTES = r"(?:\s?(?:\([^()]{1,120}\)|\[[^\[\]]{1,120}\]|（[^（）]{1,120}）)){0,3}"
_NOTE = re.compile(r"[(\[（]([^()\[\]（）]+)[)\]）]")
_NAME = r"[^\s:：()\[\]<>*\"“”（#][^:：()\[\]<>*\"“”（!?;=]{0,79}?"
_SHAPES = {
    "angle": re.compile(rf"<[@+ ]?(?P<name>{_NAME})(?P<notes>{_NOTES})>(?P<more>{_NOTES}):?\s*"),
    "bold": re.compile(
        rf"(?:\*\*?|__)(?P<name>{_NAME})(?P<notes>{_NOTES})"
        rf"(?:[:：](?:\*\*?|__)|(?:\*\*?|__)(?P<more>{_NOTES})\s?[:：])\s*"
    ),
    "square": re.compile(rf"\[(?P<name>{_NAME})(?P<notes>{_NOTES})\](?P<more>{_NOTES}):\s*"),
    "plain": re.compile(
        rf"(?P<more>{_NOTES})\s?(?P<name>{_NAME})(?P<notes>{_NOTES})\s?"
        r"(?:：|:(?=\s|$|[^\W\d]|[\"“(]))\s*"
    ),
}
_HEADER = re.compile(
    rf"(?P<name>[^\s:,]{{1,30}}(?: [^\s:,]{{1,30}}){{0,3}}?)"
    rf",?(?: [-–—])? {{1,4}}[\[(]?{_WHEN}[\])]?"
)
_LOOSE = re.compile(r"(?:<([^<>]{1,200})>|(?![(\[*-])(.{1,200}?)[:：])(?:\s+|$)")
_LAST_NOTE = re.compile(r"(.+?) ?\(([^()]+)\)")
_MARKUP = re.compile(
    r"<(?:[/!?]|[^<>]*[=/]|(?:p|br|hr|li|[uo]l|div|span|h[1-6]|em|strong|blockquote)>"
    r"|(\w+)>.*</\1>|[^<>]*>$)|\[[^\[\]]+\]: <?(?:https?://|[./#])\S*(?: \"|$)"
)
"""A tag or a link's definition, which is shaped like "<Ana>" or "[Ana]:"."""
_ARROW = re.compile(r"\s?(?:->|=>|→)\s?")
_TAIL = re.compile(
    r",? (?=(?:to|whisper(?:s|ing)|privately|quietly|aside|in private|in a whisper|DMs?)"
    r"\b(?: |,|$))|, (?=[a-z])"
)
_PARTICLES = {"the", "de", "da", "del", "van", "von", "der", "bin", "al", "la", "le", "of", "and"}
_REPORTING = re.compile(
    r"\b(?:\w\w+ed|said|says|asks|reads?|wrote|writes|thought|thinks|told|tells|is|was|are|were"
    r"|saw|follows|this|thing|things)$|[说道问]$"
)
_NOT_SPEAKERS = re.compile(
    r"(?:note|n\.?b\.?|p\.?p?\.?s\.?|fyi|btw|edit|update|warning|reminder|important|re|subject|date"
    r"|time|location|place|venue|topic|agenda|setting|scene|context|summary|title|question|answer"
    r"|example|also|first|second|third|finally|later|meanwhile|action items?|todo|https?|address"
    rf"|password|code|total|price|step \d+|option \w|{alternation(WEEKDAYS)}"
    r"|participants|attendees|present|characters|cast|absent|apologies|label|sign|from|to|cc)",
    re.I,
)


class Label(NamedTuple):
    """A line that may open a turn."""

    name: str
    note: str
    text: str
    shape: str
    likeness: Literal["name", "phrase", "heading"]
    """How much it looks like a person: "Dr. Lee", "estate agent" or "Agenda"."""


class Stamp(NamedTuple):
    """The time stamp that opens a line."""

    when: str
    style: str
    """Empty with no date, and otherwise the same for dates that are written the same way."""


def split_stamp(line: str) -> tuple[Stamp | None, str]:
    """Return the time stamp that opens a line, if any, and the rest of the line."""
    match = _STAMP.match(line)
    if match is None:
        return None, line
    date = match["date"] or match["late_date"] or ""
    marks = re.sub(r"[^-/.]", "", date)[:1]
    style = f"{line[0] in '[('} {marks} {date[:4].isdigit()}" if date else ""
    return Stamp(match[0].strip("[]():-–—| \t"), style), line[match.end() :]


def loose_label(line: str) -> Label | None:
    """Return whatever a chat's line opens with as its sender, however unlike a name it is."""
    match = _LOOSE.match(line)
    if match is None or not (name := " ".join((match[1] or match[2]).split())):
        return None
    noted = _LAST_NOTE.fullmatch(name)
    name, note = noted.groups() if noted else (name, "")
    return Label(name, note, line[match.end() :], "plain", "phrase")


def name_alone(text: str) -> Label | None:
    """Return the name that stands after a stamp and above its message: "[10:01] Ana Ode"."""
    is_name = re.fullmatch(r"[^\W\d][\w'’-]*(?:,? [\w'’-]+){0,2}", text)
    return Label(text, "", "", "header", "name") if is_name and _likeness(text) == "name" else None


def label(line: str) -> Label | None:
    """Return the speaker's label that opens a line, in any of the usual shapes."""
    head = line[:400]
    if ":" not in head and "：" not in head and not head.startswith("<"):
        return None
    if (header := _HEADER.fullmatch(head)) and _likeness(header["name"]) == "name":
        return Label(header["name"].strip("[]"), "", "", "header", "name")
    if (stamp := _INNER_STAMP.search(head, 0, 120)) and ":" not in head[: stamp.start()]:
        line = line[: stamp.start()] + line[stamp.end() :]
    if (arrow := _ARROW.search(line, 0, 90)) and ":" not in line[: arrow.start()]:
        line = f"{line[: arrow.start()]} to {line[arrow.end() :]}"
    if _MARKUP.match(line):
        return None
    for shape, pattern in _SHAPES.items():
        if match := pattern.match(line):
            name, *tail = _TAIL.split(match["name"].strip(), maxsplit=1)
            notes = [*tail, *_NOTE.findall(match["notes"] + (match["more"] or ""))]
            name = " ".join(name.removeprefix("From ").strip("@~ ").split())
            clause = tail and (len(name.split()) > 3 or _REPORTING.search(tail[0]))
            if clause or not any(letter.isalnum() or category(letter) == "So" for letter in name):
                return None
            return Label(name, ", ".join(notes), line[match.end() :], shape, _likeness(name))
    return None


def reports_speech(name: str) -> bool:
    """Whether the words before a colon are a clause, as in "Ana said", and so nobody's name."""
    words = name.split()
    if len(words) > 4 or re.search(r"[,，。]|\w{5}\. ", name):
        return True
    return (len(words) > 1 or not name.isascii()) and (
        not words[-1][0].isupper() and _REPORTING.search(name) is not None
    )


def _likeness(name: str) -> Literal["name", "phrase", "heading"]:
    if _NOT_SPEAKERS.fullmatch(name):
        return "heading"
    words = name.split()
    proper = all(not word[0].islower() or word in _PARTICLES for word in words)
    titled = len(words) == 2 and words[0] == "The"
    return "name" if (proper or titled) and not name[0].isdigit() else "phrase"
