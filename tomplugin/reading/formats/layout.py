"""Taking away what is only layout: titles, line numbers, bullets and rules."""

import re
from itertools import pairwise

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\u200e", "\u200f"

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\xad]")
_ODD_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")
_NUMBER = re.compile(r"\s{0,12}[(\[]?(\d{1,7})(?:[.):\]]\s+|\s+|[.)](?=[^\W\d]))")
_BULLET = re.compile(r"\s{0,12}[-*•–>]\s+")
_RULE = re.compile(r"\s*(?:[-=*_~] ?){3,200}|\s*```\w{0,20}")
_HEADING = re.compile(r"#{1,6} |(?i:title|story|transcript)\s?:|(?i:chapter|act) [\dIVX]+\b[^.]*$")
_COMMENTS = re.compile(r"(?:(?://|# ).{0,200}\n){1,5}(?=\[?\s{0,99}\{)")
_TIME_BELOW = re.compile(r"^(\w[^\n:!?]{0,60})\n(  \d\d?:\d\d(?: [AP]M)?)$", re.M)
"""A name above its time, as Slack's window copies them."""
_VERB = re.compile(r" (?:\w\w+ed|is|was|are|were|put|left|went|took|came|(?:enter|leave|like)s) ")
_SENTENCE_END = tuple(".!?…\"”’')]。！？")


def visible(text: str) -> str:
    """Return text without its invisible marks, and with plain spaces."""
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))


def unwrapped(text: str) -> str:
    """Return text without a code fence around it, or a comment above its JSON."""
    body = text.strip()
    if body.startswith("```") and body.endswith("\n```"):
        text = body.partition("\n")[2].removesuffix("```")
    comments = _COMMENTS.match(text)
    return text[comments.end() :] if comments else text


def plain_lines(text: str) -> list[str]:
    """Return the lines of a story or transcript without its title, numbers and bullets."""
    text = _TIME_BELOW.sub(r"\1\2", text)
    lines = [line.rstrip() for line in text.strip("\n").split("\n")]
    while lines and not lines[-1]:
        lines.pop()
    start = next((index for index, line in enumerate(lines) if line), 0)
    lines = lines[start:]
    if len(lines) > 1 and _is_title(lines):
        lines = lines[1:]
    lines = ["" if is_rule(line) else line for line in lines]
    return _unmarked(lines)


def is_rule(line: str) -> bool:
    """Whether a line is only a row of marks that sets parts apart."""
    return _RULE.fullmatch(line) is not None


def is_heading(line: str) -> bool:
    """Whether a line is marked as a heading, which tells of no event."""
    return len(line) <= 120 and _HEADING.match(line) is not None and line[-1] not in ".!"


def _is_title(lines: list[str]) -> bool:
    first, second = lines[0].strip(), lines[1]
    if is_heading(first):
        return True
    words = first.strip("*_").split()
    if not 0 < len(words) <= 12 or re.search(r"[:：<>]|^[(\[]|^\*[^*]|^[-•] |^1\b", first):
        return False
    if first.endswith((*_SENTENCE_END, ",")):
        return False
    capitalised = all(not word[0].islower() for word in words if len(word) > 3)
    if _RULE.fullmatch(second) or first.startswith("**"):
        return True
    if not second:
        return capitalised or (lines[-1].endswith(_SENTENCE_END) and not _VERB.search(first))
    return capitalised and words[-1][0].isupper() and not second.lstrip()[0].islower()


def _unmarked(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line and not is_heading(line)]
    numbers = [int(match[1]) for line in filled if (match := _NUMBER.match(line))]
    steps = sum(after in (before + 1, 1) for before, after in pairwise(numbers))
    starts_numbered = bool(filled) and _NUMBER.match(filled[0]) is not None
    if (starts_numbered or 2 * len(numbers) > len(filled)) and 2 * steps >= len(numbers):
        mark = _NUMBER
    elif 2 * sum(_BULLET.match(line) is not None for line in filled) > len(filled) and (
        _BULLET.match(filled[0])
    ):
        mark = _BULLET
    else:
        return lines
    return [line[match.end() :] if (match := mark.match(line)) else line for line in lines]
