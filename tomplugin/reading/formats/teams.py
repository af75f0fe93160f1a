"""A Teams meeting's transcript, saved from Word as text: a name and a time above each speech."""

import re

from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import moved
from tomplugin.reading.formats.parts import Document, Narration, Notice, Part, Turn
from tomplugin.reading.formats.people import without_notes
from tomplugin.reading.formats.transcripts import direction

_HEADER = re.compile(r"(\S[^:]{0,120}?)(?: {2,}|\t)\d{1,3}:\d\d(?::\d\d)?")
_EVENT = re.compile(
    r"(\S[^:.?!]{0,120}?) (?:(joined|left) the meeting|(?:started|stopped) transcription)"
)
_LINES_ABOVE = 8


def read(text: str) -> Document | None:
    """Return the speeches and who came and went, or `None` if the text is no such transcript."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    headers = {n: found[1] for n, line in enumerate(lines) if (found := _HEADER.fullmatch(line))}
    events = {n: found for n, line in enumerate(lines) if (found := _EVENT.fullmatch(line))}
    start = min((*headers, *events), default=0)
    above = any(re.match(r"[^:\d]+: ", line) for line in lines[:start][1:] or lines[:start])
    is_teams = events or any("," in name for name in headers.values())
    if len(headers) < 2 or start > _LINES_ABOVE or above or not is_teams:
        return None
    names = without_notes([*headers.values(), *(found[1] for found in events.values())])
    parts: list[Part] = []
    speaker = ""
    for number, line in enumerate(lines[start:], start):
        if number in headers:
            speaker = names[headers[number]]
        elif (event := events.get(number)) and _names_someone(event[1], headers):
            person, way = names[event[1]], event[2]
            acted = Notice((), "in", by=person)
            parts.append(
                moved([person], "in" if way == "joined" else "out", None) if way else acted
            )
        elif line[0] in "([" and (words := direction(line)):
            parts.append(Narration(words, direction=True))
        elif number - 1 not in headers and parts and isinstance(last := parts[-1], Turn):
            parts[-1] = last._replace(text=f"{last.text}\n{line}")
        else:
            parts.append(Turn(speaker or "Unknown speaker", line, exported=True))
    return Document(with_members(parts))


def _names_someone(words: str, headers: dict[int, str]) -> bool:
    """Whether words are a name, and not the start of speech such as "I think Ben"."""
    proper = words[:2] != "I " and not any(word.islower() for word in words.split("(")[0].split())
    return proper or words in headers.values()
