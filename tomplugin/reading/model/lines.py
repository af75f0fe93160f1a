"""A document as numbered lines, in pieces that fit one call.

The model points at lines and never rewrites them, so a view holds the author's words alone.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tomplugin.english.splitting import sentences
from tomplugin.reading import delivery
from tomplugin.reading.formats.parts import Attendance, Narration, Notice, Part, Turn

LONGEST_SHOWN = 20_000
"""Characters of one turn that the model is shown. Its audience still gets all of it."""

_LINES_A_PIECE = 80


class Line(NamedTuple):
    """A sentence of narration, or a whole turn of speech."""

    number: int
    text: str
    turn: Turn | None = None
    attending: tuple[str, ...] = ()
    """People whom a heading just before this line lists as there."""
    before: tuple[Notice, ...] = ()
    """A chat's notices just before this line. They are exact, so the model is not asked of them."""
    after: tuple[Notice, ...] = ()

    def shown(self) -> str:
        """Return the line for a prompt. Its text is quoted, so it cannot pose as another line."""
        mark = ""
        if turn := self.turn:
            notes = [turn.manner] if turn.manner else []
            if turn.channel is not None:
                notes.append(f"in the channel {turn.channel}")
            elif turn.to is not None:
                notes.append(f"only to {', '.join(turn.to) or 'themselves'}")
            if turn.without:
                notes.append(f"not to {', '.join(turn.without)}")
            label = f"{turn.speaker} ({'; '.join(notes)})" if notes else turn.speaker
            mark = " ".join(label.split()) + ": "
        return f"[{self.number}] {mark}{quoted(self.text[:LONGEST_SHOWN])}"


def numbered(parts: Sequence[Part]) -> list[Line]:
    """Return the lines of a parsed document, counted from 1."""
    lines: list[Line] = []
    attending: tuple[str, ...] = ()
    notices: list[Notice] = []
    for part in parts:
        if isinstance(part, Attendance):
            attending += part.people
        elif isinstance(part, Notice):
            notices.append(part)
        else:
            turn = None if isinstance(part, Narration) else part
            for text in [delivery.unquoted(turn).text] if turn else sentences(part.text):
                lines.append(Line(len(lines) + 1, text, turn, attending, tuple(notices)))
                attending, notices = (), []
    if lines:
        lines[-1] = lines[-1]._replace(after=tuple(notices))
    return lines


def pieces(lines: Sequence[Line], characters: int) -> Iterator[list[Line]]:
    """Yield runs of whole lines, each of about `characters` at most."""
    piece: list[Line] = []
    size = 0
    for line in lines:
        if piece and (size + len(line.text) > characters or len(piece) == _LINES_A_PIECE):
            yield piece
            piece, size = [], 0
        piece.append(line)
        size += len(line.text)
    if piece:
        yield piece


def listed(lines: Sequence[Line]) -> str:
    """Return lines as a prompt shows them."""
    return "\n".join(line.shown() for line in lines)


def quoted(value: object) -> str:
    """Return a value as JSON, on one line."""
    return json.dumps(value, ensure_ascii=False)
