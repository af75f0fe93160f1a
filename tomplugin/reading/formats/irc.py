"""The lines of an IRC log that have no "<nick>": joins, departures and "/me"."""

import re
from collections.abc import Collection

from tomplugin.reading.formats.notices import moved
from tomplugin.reading.formats.parts import Notice, Turn

_MOVE = re.compile(
    r"(?:\*{1,3}|-!-|-->|<--)\s+(\S+) (?:[(\[]\S+[)\]] )?"
    r"(?:(has joined) [#&]|has (?:left [#&]|quit\b)|(?:was|has been) kicked\b)"
)
_LISTED = re.compile(r"\*{1,3} (?:(Joins)|Parts|Quits): (\S+)")
_ACTED = re.compile(r"\* (\S+) (?!is now known as )(.+)")


def event(line: str, nicks: Collection[str]) -> Notice | Turn | None:
    """Return what a line records. An action and a reason for going are a user's own text."""
    if move := _MOVE.match(line):
        return moved([move[1]], "in" if move[2] else "out", None)
    if move := _LISTED.match(line):
        return moved([move[2]], "in" if move[1] else "out", None)
    acted = _ACTED.fullmatch(line)
    return Turn(acted[1], f"/me {acted[2]}") if acted and acted[1] in nicks else None
