"""The tagger's reading of a sentence, tied to the grammar's clauses and noun phrases."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from tomplugin.english.lexicon import NOUNS, TAGS
from tomplugin.english.tokenising import QUOTATION
from tomplugin.reading.story import tagger
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.tagger import Tag

LIKELY = 0.5
"""The chance from which a tag is acted on. A fainter one only lets the grammar's reading stand."""

SURE = 0.85
"""The chance from which a tag overrules the grammar."""

_NAME = r"[A-Z]\w+"
_THING = r"[Tt]he (?:\w+ )?\w+"
_PLAIN = re.compile(
    rf"(?:{_NAME}(?:,? {_NAME}| and {_NAME}|, and {_NAME}){{0,9}}"
    rf" (?:entered|exited|left|(?:is|are|was|were) in|likes|loves|hates|dislikes)"
    rf"|(?:{_NAME} told {_NAME} that )?{_THING} (?:is|was) in"
    rf"|{_NAME} (?:moved|put) {_THING} (?:to|in|into)) {_THING}\.?"
)
_LISTED = re.compile(r"(?:[\w.-]+(?: [A-Z]\w+)?(?:,? and|,) (?:(?:the|his|her|their) )?)+(?:\w+ )?")
_WORD = re.compile(r"[\w-]+")
QUOTE = re.compile(QUOTATION, re.X)
_DEEDS = ("come", "go", "put", "take")
_IN_SPEECH = ("claim", "doubt", "label", "say", "tell")
_OWNERS = {"his": "he", "their": "they", "its": "it"}
_PRONOUNS = ("he", "she", "him", "her", "they", "them", "it", "these", "this", "there")
_DETERMINED = re.compile(r"\b(the|an?|his|her|their) ((?:[\w-]+ ){0,2})$", re.I)


def _narrated(line: str) -> Iterator[Tag]:
    """Yield a sentence's tags. What a quotation says of where things are is only a claim."""
    quotes = [range(*found.span()) for found in QUOTE.finditer(line)]
    for tag in tagger.tags(line):
        if tag.kind in _IN_SPEECH or not any(tag.at in quote for quote in quotes):
            yield tag
        elif tag.kind in ("put", "lies"):
            yield tag._replace(kind="claim")


def _word_classes(found: tuple[Tag, ...]) -> dict[int, str]:
    """Return, by offset, the words that the tagger is sure are verbs or nouns."""
    sure = [tag for tag in found if tag.chance > SURE and tag.kind in (*_DEEDS, "lies")]
    nouns = {at: "noun" for tag in sure for at in (*tag.what[:1], *tag.where[:1])}
    return nouns | {tag.at: "verb" for tag in sure if tag.kind in _DEEDS}


def _host(at: int, outer: list[Clause]) -> Clause:
    return min(outer, key=lambda one: (max(one.start - at, at - one.end + 1, 0), -one.start))


class Hints:
    """What the tagger makes of one sentence. A plain sentence is left to the grammar."""

    def __init__(self, line: str, names: Container[str], english: bool = True) -> None:
        self.line = line
        self.plain = not english or bool(_PLAIN.fullmatch(line))
        found = () if self.plain else tuple(_narrated(line))
        self.clauses = clauses(line, names, _word_classes(found))
        self._hosts = {tag.at: _host(tag.at, self.clauses) for tag in found}
        self._built: dict[int, Noun] = {}
        self.tags = tuple(tag for tag in found if not self._is_reported(tag))
        for tag in self.tags:
            if tag.kind in _DEEDS and tag.chance > SURE:
                self._settle_subject(self.clause_of(tag), tag)

    def likely(self, *kinds: str, within: Clause | None = None) -> list[Tag]:
        """Return the tags of these kinds, or of any, that are likely enough to act on."""
        return [
            tag
            for tag in self.tags
            if tag.chance >= LIKELY
            and (not kinds or tag.kind in kinds)
            and (within is None or self.clause_of(tag) is within)
        ]

    def allow(self, *kinds: str) -> bool:
        """Tell whether the sentence may tell of any of these kinds."""
        return self.plain or any(tag.kind in kinds for tag in self.tags)

    def clause_of(self, tag: Tag) -> Clause:
        """Return the outer clause that holds a tag's word, or else the nearest."""
        return self._hosts[tag.at]

    def word(self, at: int) -> str:
        """Return the word at an offset, in lower case."""
        found = _WORD.match(self.line, at)
        return found[0].lower() if found else ""

    def noun(self, offsets: tuple[int, ...]) -> Noun | None:
        """Return the noun phrase of a slot's likeliest word."""
        return next(self.nouns(offsets), None)

    def nouns(self, offsets: tuple[int, ...]) -> Iterator[Noun]:
        """Yield the noun phrase of a slot's likeliest word, and of those listed with it."""
        for at in offsets:
            between = self.line[min(at, offsets[0]) : max(at, offsets[0])]
            if (word := self.word(at)) and (not between or _LISTED.fullmatch(between)):
                if at not in self._built:
                    self._built[at] = self._parsed(at, word) or self._made(at, word)
                yield self._built[at]

    def _is_reported(self, tag: Tag) -> bool:
        """Tell whether an absence or a lapse is only part of what someone says."""
        said = self.clause_of(tag)
        told = said.does("say") and said.inner and said.verb.end <= tag.at
        return bool(told) and tag.kind in ("away", "lapse", "miss")

    def _settle_subject(self, clause: Clause, tag: Tag) -> None:
        """Give a clause that only borrowed its subject the one that the tagger points at."""
        if not (clause.lead and tag.who and clause.verb.start <= tag.at < clause.verb.end):
            return
        own, doer = clause.subject, self.noun(tag.who)
        if own and doer and doer.proper and doer.end < tag.at and not own.proper and not own.others:
            clause.subject, clause.lead = doer, doer.proper

    def _parsed(self, at: int, word: str) -> Noun | None:
        around = [
            noun
            for clause in self.clauses
            for outer in clause.mentions()
            for noun in (outer, outer.of, outer.owner)
            if noun and noun.start <= at < noun.end and word in noun.name.lower().split()
        ]
        # The grammar may run a time on to a noun: "the trunk last night".
        around = [noun for noun in around if noun.word == word or noun.head not in NOUNS["time"]]
        return min(around, key=lambda noun: noun.word != word, default=None)

    def _made(self, at: int, word: str) -> Noun:
        """Return a phrase for a word that the grammar did not take for a noun."""
        end = at + len(word)
        written, word = self.line[at:end], _OWNERS.get(word, word)
        if word in _PRONOUNS or word in TAGS:
            return Noun(word, word, at, end, pronoun=True)
        noun = Noun(word, written, at, end)
        if lead := _DETERMINED.search(self.line[max(0, at - 40) : at]):
            return replace(noun, determiner=lead[1].lower())
        return replace(noun, proper=written) if written.istitle() else noun
