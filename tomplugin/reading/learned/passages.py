"""A message as the encoder takes it: short passages of words, with people's names marked."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tomplugin.caching import text_cache

PASSAGE_WORDS = 56
"""A longer message is read in several passages, so that its cost grows only with its length."""

_WORD = re.compile(r"\w{1,40}|\S")
_NAME_WORDS = 5
_ALSO_WORDS = frozenset(
    """a i me you we it all the an will may mark bill pat sue rob art hope grace joy april june
    dawn host bot user team admin assistant sun so no do he max ray jack chase drew lee""".split()  # noqa: SIM905
)
"""Names that are also everyday words. They name someone only when spelled as that person does."""


class Word(NamedTuple):
    """A word, a mark of punctuation or a whole name, by its place in the text."""

    start: int
    end: int
    person: str | None = None


class Passage(NamedTuple):
    """Some consecutive words of one message. `text` is the whole message."""

    speaker: str
    text: str
    words: tuple[Word, ...]


def passages(speaker: str, text: str, people: frozenset[str]) -> Iterator[Passage]:
    """Yield a message in passages, cut where a sentence or a clause ends if there is one."""
    words = _words(text, people)
    start = 0
    while start < len(words):
        end = start + PASSAGE_WORDS
        if end < len(words):
            ends = range(end, start + PASSAGE_WORDS // 4, -1)
            cuts = (
                n for marks in (".?!", ",;") for n in ends if _is_cut(text, words[n - 1], marks)
            )
            end = next(cuts, end)
        yield Passage(speaker, text, words[start:end])
        start = end


def _is_cut(text: str, word: Word, marks: str) -> bool:
    return text[word.start] in marks and text[word.end].isspace()


@text_cache(maxsize=256)
def _words(text: str, people: frozenset[str]) -> tuple[Word, ...]:
    words, spellings = [], _spellings(people)
    spans = [match.span() for match in _WORD.finditer(text)]
    at = 0
    while at < len(spans):
        start, end = spans[at]
        length, person = 1, None
        if text[start].isalnum():
            for count, (_, last) in enumerate(spans[at : at + _NAME_WORDS], 1):
                if text[last - 1].isalnum() and (found := _named(text[start:last], spellings)):
                    length, person, end = count, found, last
        words.append(Word(start, end, person))
        at += length
    return tuple(words)


def _named(words: str, spellings: dict[str, str]) -> str | None:
    key = _key(words)
    person = spellings.get(key)
    if person and key in _ALSO_WORDS and words not in person.split():
        return None
    return person


def _key(name: str) -> str:
    return re.sub(r"[ _-]+", "", name.casefold())


@text_cache(maxsize=256)
def _spellings(people: frozenset[str]) -> dict[str, str]:
    """Return whom each spelling means: a whole name, or a short form that only one person has."""
    meant: dict[str, set[str]] = {}
    for person in people:
        for form in _short_forms(person):
            meant.setdefault(form, set()).add(person)
    whole: dict[str, set[str]] = {}
    for person in people:
        whole.setdefault(_key(person), set()).add(person)
    return {form: min(who) for form, who in (meant | whole).items() if len(who) == 1}


def _short_forms(person: str) -> Iterable[str]:
    if numbered := re.fullmatch(r"([^\W\d])[^\W\d]*[ _-]?(\d+)", person):
        return _key(numbered[1] + numbered[2]), _key(person) + "s"
    first, *rest = person.split() or [""]
    return [_key(first)] if rest and first.istitle() and len(first) > 3 else []
