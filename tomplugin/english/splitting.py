"""Splits text into sentences."""

import re
from collections.abc import Iterator

from tomplugin.english.lexicon import GRAMMAR, TAGS, VERBS, inflection
from tomplugin.english.tokenising import QUOTATION

LONGEST_SENTENCE = 1_200
"""Characters. A longer run is cut at a space, which keeps the cost of reading linear."""

_BREAK = re.compile(
    rf"(?P<quote>{QUOTATION}) | [.!?…]{{1,9}}[\"”’')\]]{{0,3}}(?=\s) | [。！？]", re.X
)
_NEXT_WORDS = re.compile(r"\s*(\S{1,40})(?:\s+(\w{1,40}))?(?:\s+(\w{1,40}))?")
_DANGLING = ("determiner", "possessive", "conjunction", "subordinator", "be", "have")


def sentences(text: str) -> list[str]:
    """Split text into sentences. A quotation stays whole, with the words that say who spoke.

    >>> sentences('Dr. Lee left. "Wait! Come back," said Ana.')
    ['Dr. Lee left.', '"Wait! Come back," said Ana.']
    """
    return [
        piece
        for passage in _passages(text)
        for sentence in split_passage(passage)
        for piece in _bounded(sentence)
    ]


def _passages(text: str) -> Iterator[str]:
    """Join wrapped lines, and keep apart lines that each hold a sentence with no full stop."""
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        lines = [" ".join(line.split()) for line in paragraph.splitlines() if line.strip()]
        wrapped = any(line[0].islower() for line in lines[1:]) and not lines[0][0].islower()
        run: list[str] = []
        for line in lines:
            run.append(line)
            if not wrapped and not _runs_on(line):
                yield " ".join(run)
                run = []
        if run:
            yield " ".join(run)


def _runs_on(line: str) -> bool:
    last = line.rpartition(" ")[2].lower()
    return (
        line.endswith(",")
        or TAGS.get(last) in _DANGLING
        or last in ("to", "of", "with", "that", "told", "from", "for", "at")
        or last.removesuffix(".") in GRAMMAR["abbreviation"]
    )


def split_passage(passage: str, *, initials: bool = True) -> Iterator[str]:
    """Yield the sentences of one run of text, however long, for a caller that has its own layout.

    Without `initials`, a lone capital is a name that may end a sentence: "Ana sees Agent B."
    """
    start = 0
    for match in _BREAK.finditer(passage):
        if _ends_sentence(passage, match, initials):
            if sentence := passage[start : match.end()].strip():
                yield sentence
            start = match.end()
    if rest := passage[start:].strip():
        yield rest


def _ends_sentence(passage: str, match: re.Match[str], initials: bool) -> bool:
    following = _NEXT_WORDS.match(passage, match.end())
    if following is None:
        return True
    if match.lastgroup:
        mark = match.group()[-2]
        verbs = (inflection(word) for word in following.groups()[1:] if word)
        attributed = mark != "." and any(verb and verb.lemma in VERBS["say"] for verb in verbs)
        return mark in ".!?…" and not following[1][0].islower() and not attributed
    if match.group() != ".":
        return not (match.group() in ("...", "…") and following[1][0].islower())
    before = passage[max(0, match.start() - 12) : match.start()].split(" ")
    if before[-1].lower() in ("a.m", "p.m"):
        return not following[1][0].islower()
    initial = len(before[-1]) == 1 and before[-1].isupper() and all(map(str.istitle, before[-2:]))
    return before[-1].lower() not in GRAMMAR["abbreviation"] and not (initials and initial)


def _bounded(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        cuts = (sentence.rfind(mark, start + 1, limit) + 1 for mark in (";", ",", " "))
        end = next((cut for cut in cuts if cut), limit)
        if piece := sentence[start:end].strip():
            yield piece
        start = end
    yield sentence[start:].strip()
