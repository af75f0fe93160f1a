"""Labelled sentences: ours, and those of FairytaleQA, whose text is not in this repository."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tomplugin.reading.story.tagger import KINDS, words_in

FOLDER = Path(__file__).parent
_TALES = "FairytaleQAData/data-by-train-split/sentence-stories/train"


class Label(NamedTuple):
    """What one word tells of, with the numbers of the words in each of its slots."""

    kind: str
    word: int
    slots: dict[str, list[int]]


class Sentence(NamedTuple):
    """Words, each with the space before it, and their labels."""

    words: list[str]
    labels: list[Label]

    @property
    def text(self) -> str:
        return "".join(self.words).strip()


def written() -> Iterator[Sentence]:
    """Yield the sentences that were written for this project."""
    for path in sorted(FOLDER.glob("written/*.txt")):
        for text, labels in _rows(path):
            yield labelled(text, labels)


def tales(sources: Path) -> Iterator[Sentence]:
    """Yield the labelled sentences of FairytaleQA, from a folder that holds a copy of it."""
    for key, labels in _rows(FOLDER / "fairytaleqa.txt"):
        tale, row = key.split()
        with (sources / _TALES / f"{tale}-story.csv").open(encoding="utf-8", newline="") as file:
            text = list(csv.DictReader(file))[int(row)]["text"]
        yield labelled(" ".join(text.split()), labels)


def labelled(text: str, labels: str) -> Sentence:
    """Return a sentence with labels such as "put hid Ana key box; go left Ana"."""
    found = words_in(text)
    words = [word[0] for word in found]
    parsed = []
    for label in filter(str.strip, labels.split(";")):
        kind, trigger, *fillers = label.split()
        if len(fillers) > len(KINDS[kind]):
            raise ValueError(f"Too many slots in {label!r}, for: {text}")
        at = _number(trigger, words, 0)
        slots: dict[str, list[int]] = {slot: [] for slot in KINDS[kind]}
        for slot, filler in zip(slots, fillers, strict=False):
            slots[slot] = [_number(one, words, at) for one in filler.split("+") if one != "-"]
        parsed.append(Label(kind, at, slots))
    spaced = [" " * (not w.start() or text[w.start() - 1] == " ") + w[0] for w in found]
    return Sentence(spaced, parsed)


def _number(name: str, words: list[str], near: int) -> int:
    """Return which word is meant: the nearest that is so spelled, or with "it#2" the second."""
    spelling, _, count = name.partition("#")
    numbers = [n for n, word in enumerate(words) if word.lower() == spelling.lower()]
    if len(numbers) < int(count or 1):
        raise ValueError(f"No {name!r} in: {' '.join(words)}")
    if count:
        return numbers[int(count) - 1]
    return min(numbers, key=lambda number: (words[number] != spelling, abs(number - near)))


def _rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield re.split(r" \| ?", line, maxsplit=1)
