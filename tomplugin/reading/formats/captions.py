"""WebVTT and SubRip captions, as Teams, Zoom and films have them."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tomplugin.errors import InputError
from tomplugin.reading.formats.audiences import sent_by, states_audience
from tomplugin.reading.formats.labels import label
from tomplugin.reading.formats.parts import Document, Narration, Part, Turn
from tomplugin.reading.formats.people import without_notes
from tomplugin.reading.formats.transcripts import direction

_TIMING = re.compile(r"^ *[\d:]{3,12}[.,]\d{1,3} *--> *[\d:]{3,12}[.,]\d{1,3}", re.M)
_SHORT_TIMING = re.compile(r"^\d:\d:\d\d?\.\d+ -->", re.M)
_NUMBERED = re.compile(r"^\d+ *\n(?=.*-->)", re.M)
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s+([^<>]+)>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>+)\s*")
_NAMED = re.compile(r"([^:]{1,80}):(?: |$)")
_BRACKETED = re.compile(r"\[(?!Music|Applause|Laugh)([A-Z][a-z]+(?: [A-Z][a-z]+)?)\] (?=\S)")
_FINISHED = tuple('.!?"”)]。！？')
_UNKNOWN = "Unknown speaker"
_LINES_ABOVE = 8


class _Speech(NamedTuple):
    """A stretch of a cue. Its speaker is `None` if it goes on from the last, or "" if unnamed."""

    speaker: str | None
    text: str
    guessed: bool = False
    """The speaker is only what stands before a colon."""


def read(text: str) -> Document | None:
    """Return what is said, a turn for each sentence or cue, or `None` if the text has no cues."""
    text = text.lstrip()
    top = "\n".join(text[:4_000].split("\n")[:_LINES_ABOVE])
    if not text.startswith("WEBVTT") and not _TIMING.search(top):
        return None
    speeches = _confirmed([speech for cue in _cues(text) for speech in _speeches(cue)])
    shown = {one.speaker for one in speeches if one.speaker}
    names = without_notes(shown) | {name: name for name in shown if states_audience(name)}
    parts: list[Part] = []
    last = sent_by(_UNKNOWN, "")
    for speaker, words, _ in speeches:
        if speaker in (None, "") and words[0] in "([" and (stated := direction(words)):
            parts.append(Narration(stated, direction=True))
            continue
        turn = last if speaker is None else sent_by(names.get(speaker, _UNKNOWN), "")
        before = parts[-1] if parts else None
        if isinstance(before, Turn) and last == turn and not before.text.endswith(_FINISHED):
            parts[-1] = before._replace(text=f"{before.text} {words}")
        else:
            parts.append(turn._replace(text=words))
        last = turn
    unnamed = any(isinstance(part, Turn) and part.speaker == _UNKNOWN for part in parts)
    warning = f"Some captions name no speaker, and were given to {_UNKNOWN!r}."
    return Document(parts, [warning] if unnamed else [])


def _cues(text: str) -> list[str]:
    """SubRip differs from WebVTT only in its heading, its numbers and its decimal commas."""
    import webvtt

    if not text.startswith("WEBVTT"):
        text = "WEBVTT\n\n" + _NUMBERED.sub("\n", text)
    text = _TIMING.sub(lambda timing: timing[0].replace(",", "."), text)
    try:
        cues = [cue.raw_text for cue in webvtt.from_string(text).captions]
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"The captions are damaged: {error}.") from None
    if (timed := len(re.findall(r"^[ \d:.,]+-->", text, re.M))) > len(cues):
        raise InputError(
            f"The captions are damaged: {timed - len(cues)} of the times are misspelt."
        )
    if _SHORT_TIMING.search(text) and not _VOICE.search(text):  # from Teams, by way of Word
        return [re.sub(r"\A([^\n:]+)\n", r"<v \1>", cue) for cue in cues]
    return cues


def _speeches(cue: str) -> Iterator[_Speech]:
    """Yield what each speaker says in a cue. Nothing inside a voice tag names another speaker."""
    untagged, *voiced = _VOICE.split(cue)
    stretches: list[str] = []
    for line in filter(None, map(_plain, untagged.split("\n"))):
        named = _NAMED.match(line)
        opens = _NEW_SPEAKER.match(line) or (named and named[1].split("(")[0].isupper())
        opens = opens or _BRACKETED.match(line)
        if (
            opens
            or not stretches
            or direction(stretches[-1])
            or (line[0] == "[" and direction(line))
        ):
            stretches.append(line)
        else:
            stretches[-1] += f" {line}"
    for stretch in stretches:
        dash = _NEW_SPEAKER.match(stretch)
        words = stretch[dash.end() :] if dash else stretch
        if named := _BRACKETED.match(words):
            yield _Speech(named[1], words[named.end() :])
        elif (named := _NAMED.match(words)) and words[named.end() :]:
            yield _Speech(named[1].strip(), words[named.end() :], not stretch.startswith(">>"))
        elif words:
            yield _Speech("" if dash else None, words)
    for voice, words in zip(voiced[::2], map(_plain, voiced[1::2]), strict=True):
        if words:
            yield _Speech(_plain(voice), words)


def _confirmed(speeches: list[_Speech]) -> list[_Speech]:
    """Give back to the speech what stood before a colon and is no name, as in "Listen: go"."""
    uses = Counter(one.speaker for one in speeches if one.guessed)
    usual = 2 * sum(not (name or "").isupper() for name in uses.elements()) > len(speeches)

    def is_name(words: str) -> bool:
        found = label(f"{words}: ")
        proper = found is not None and found.likeness == "name"
        plain = words.isupper() or uses[words] > 1 or " " in words
        return usual or states_audience(words) or (proper and plain)

    return [
        _Speech(None, f"{one.speaker}: {one.text}")
        if one.guessed and not is_name(one.speaker or "")
        else one
        for one in speeches
    ]


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())
