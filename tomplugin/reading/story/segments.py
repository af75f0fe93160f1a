"""Cutting a sentence's chunks at its commas and linking words."""

from collections.abc import Iterator
from dataclasses import dataclass

from tomplugin.english.lexicon import GRAMMAR
from tomplugin.reading.story.frames import is_personal, is_word
from tomplugin.reading.story.phrases import Chunk, Noun, Verb

_BOUNDARIES = ("comma", "stop", "conjunction", "subordinator", "that", "question")
_LONGEST_LIST = 50


@dataclass(slots=True)
class Segment:
    links: list[str]
    start: int
    items: list[Chunk]


def join_lists(found: list[Chunk]) -> list[Chunk]:
    """Join "A, B and C" into one noun phrase, unless its last member opens a new clause."""
    joined: list[Chunk] = []
    at, after_verb = 0, False
    while at < len(found):
        chunk = found[at]
        governed = bool(joined) and is_word(joined[-1], "preposition")
        joined.append(chunk)
        at += 1
        if not isinstance(chunk, Noun):
            after_verb = isinstance(chunk, Verb) or (
                after_verb and not is_word(chunk, *_BOUNDARIES)
            )
            continue
        members, end = _list_after(found, at)
        rest = next((c for c in found[end : end + 3] if not is_word(c, "adverb")), None)
        opens_clause = isinstance(rest, Verb) and rest.finite and (after_verb or governed)
        if members and not opens_clause and is_personal(chunk) == is_personal(members[0]):
            chunk.others, chunk.end, at = members, members[-1].end, end
    return joined


def _list_after(found: list[Chunk], at: int) -> tuple[list[Noun], int]:
    members: list[Noun] = []
    while True:
        gap = []
        while at < len(found) and found[at].word in (",", "and", "as well as", "nor"):
            gap.append(found[at].word)
            at += 1
        member = found[at] if at < len(found) else None
        if not gap or not isinstance(member, Noun):
            return [], at
        members.append(member)
        at += 1
        if gap[-1] != ",":
            more = at + 2 < len(found) and found[at].word == "and" and member.proper
            if not (more and isinstance(found[at + 1], Noun) and len(members) < _LONGEST_LIST):
                return members, at


def segments(found: list[Chunk]) -> Iterator[Segment]:
    segment = Segment([], 0, [])
    for at, chunk in enumerate(found):
        following = found[at + 1 : at + 3]
        verbs = [c for c in following if isinstance(c, Verb) and c.form == "gerund"]
        governs_verb = is_word(chunk, "preposition") and bool(verbs)
        governs_verb = governs_verb and (following[0] is verbs[0] or chunk.word == "without")
        governs_verb &= not (chunk.word == "on" and at and isinstance(found[at - 1], Verb))
        if is_word(chunk, *_BOUNDARIES) or (governs_verb and chunk.word not in GRAMMAR["particle"]):
            if segment.items:
                yield segment
                segment = Segment([], chunk.start, [])
            segment.links.append(chunk.word)
            if is_word(chunk, "comma", "stop", "conjunction") and len(found) > at + 1 and at:
                segment.start = found[at + 1].start
        else:
            segment.items.append(chunk)
    if segment.items:
        yield segment
