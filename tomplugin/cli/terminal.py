"""Writes users' text to a terminal as text."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Return `text` without the characters that steer a terminal or reorder a line."""
    return _CONTROLS.sub("", text)
