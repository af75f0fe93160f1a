"""A window: what the encoder is given in one run, and what its outputs mean.

A window opens with subjects that were spoken of earlier, and goes on with passages, each after
its speaker's name. A word attends to its own passage and to earlier ones, never to later ones.
Names are replaced by stand-ins, so that a reading does not depend on what people are called.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tomplugin.reading.learned.passages import Passage, Word

KINDS = (
    *("", "time", "location", "owner", "amount", "state", "role", "wants", "value"),
    *("good", "evil"),
)
"""What a word can begin: nothing, the value of an attribute, or words of trust or suspicion."""
MODES = ("stated", "denied", "doubted", "reported")
POINTERS = ("value", "value end", "subject", "subject end", "believer")
"""Each points from a word to another. An end is pointed to from its start."""

STAND_INS = (
    *("Alex", "Sam", "Chris", "Kim", "Jordan", "Taylor", "Morgan", "Jamie", "Robin", "Kelly"),
    *("Anna", "Ben", "Sarah", "Tom", "Emma", "Dan", "Lisa", "Mike", "Kate", "Paul"),
)
NOBODY = 0
"""The word that a pointer names when there is nothing to point to."""

_OPENING, _SEPARATOR = 1, 2


class Candidate(NamedTuple):
    """Something that a passage may say. `kind` is among `KINDS`, and `mode` among `MODES`."""

    subject: str
    kind: str
    value: str
    mode: str
    believer: str | None
    confidence: float
    """The chance that there is such a value, times that of its subject and that of its mode."""


class Window:
    """The tokens of some passages, and for each word the text that it came from."""

    def __init__(
        self,
        subjects: Sequence[Passage],
        passages: Sequence[Passage],
        encode: Callable[[str], Sequence[int]],
        stand_ins: Sequence[str] = STAND_INS,
    ) -> None:
        self.tokens: list[int] = []
        self.blocks: list[int] = []
        """For each token, the number of its passage. The subjects are passage 0."""
        self.firsts: list[int] = []
        """For each word, its first token."""
        self.words: list[tuple[Passage, Word] | None] = []
        """For each word, where it came from, or `None` for the window's own punctuation."""
        self.openings: list[int] = []
        """For each passage, the word that is its speaker's name. A colon follows it."""
        self._encode, self._stand_ins = encode, stand_ins
        self._people: dict[str, str] = {}
        self._add([_OPENING], None)
        for subject in subjects:
            self._add_words(subject)
            self._add(encode(";"), None)
        self._add([_SEPARATOR], None)
        for passage in passages:
            self.openings.append(len(self.words))
            self._add(self._name(passage.speaker), (passage, Word(0, 0, passage.speaker)))
            self._add(encode(":"), None)
            self._add_words(passage)
            self._add([_SEPARATOR], None)

    def phrase(self, first: int, last: int) -> str:
        """Return the text from one word to another of the same passage, or whom it names."""
        start, end = self.words[first], self.words[last]
        if start is None or end is None:
            return ""
        if start[1].person is not None and (first == last or not start[1].end):
            return start[1].person
        return " ".join(start[0].text[start[1].start : end[1].end].split())

    def person(self, number: int) -> str | None:
        """Return whom a word names, if anyone."""
        word = self.words[number]
        return word[1].person if word else None

    def _add_words(self, passage: Passage) -> None:
        text = passage.text
        for word in passage.words:
            if word.person is not None:
                self._add(self._name(word.person), (passage, word))
                continue
            spaced = word is passage.words[0] or text[word.start - 1].isspace()
            piece = "▁" * spaced + text[word.start : word.end].replace("’", "'")
            self._add(self._encode(piece), (passage, word))

    def _name(self, person: str) -> Sequence[int]:
        unused = self._stand_ins[len(self._people) % len(self._stand_ins)]
        return self._encode("▁" + self._people.setdefault(person, unused))

    def _add(self, tokens: Sequence[int], word: tuple[Passage, Word] | None) -> None:
        self.firsts.append(len(self.tokens))
        self.words.append(word)
        self.tokens += tokens
        self.blocks += [len(self.openings)] * len(tokens)
