"""The trained tagger: what happens in a sentence, and to whom.

It is a small head on the shared encoder. Each sentence runs alone, so no other can affect it.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tomplugin.caching import text_cache
from tomplugin.english.lexicon import (
    GIVEN_NAMES,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    VERBS,
    inflection,
    singular,
)
from tomplugin.errors import ModelError

WEIGHTS = Path(__file__).with_name("tagger.onnx")
SLOTS = ("who", "what", "where", "whom")
KINDS = {
    **dict.fromkeys(("come", "go", "here", "look"), ("who", "where")),
    **dict.fromkeys(("away", "lapse", "wake", "see", "spy", "miss"), ("who",)),
    **dict.fromkeys(("read", "doubt", "illiterate"), ("who",)),
    **dict.fromkeys(("say", "tell", "write", "spot"), ("who", "whom")),
    **dict.fromkeys(("take", "alter"), ("who", "what")),
    **dict.fromkeys(("lies", "claim"), ("what", "where")),
    "put": ("who", "what", "where"),
    "swap": ("who", "what", "whom", "where"),
    "label": ("where", "what"),
    "clear": ("where",),
}
"""What a word can tell of, with its slots. training/stories/README.md defines each."""

_VERBS = "arrive depart go stay summon put take give open contain label lie locate swap alter say"
_MORE_VERBS = "whisper remote loud write perceive spy inspect know believe feel doubt sleep wake"
_NOUNS = "place container surface body opening abstract message label errand talk lookout earplug"
_MODIFIERS = "secretly privately publicly absent absorbed unaware clear hushed"
LISTS = (
    *(VERBS[name] for name in f"{_VERBS} {_MORE_VERBS} decorate fill".split()),
    *(NOUNS[name] for name in _NOUNS.split()),
    *(MODIFIERS[name] for name in _MODIFIERS.split()),
    PERSON_NOUNS,
    GIVEN_NAMES,
)
"""Word lists, which know many words that the encoder's small vocabulary breaks into pieces."""

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_WORD = re.compile(r"\w+(?:(?:-|['’](?!(?:s|d|m|ll|re|ve)\b))\w+)*|['’](?:s|d|m|ll|re|ve)\b|\S")
_MOST_WORDS = 120
"""The words of a sentence that are tagged. The encoder's cost grows with their square."""
_FAINT = 0.1
"""The chance below which a word is taken to tell of nothing."""
_NEAR = 3
"""Words this close that tell of the same kind of thing share one tag: "fell asleep"."""
_SHARE = 0.3
"""A slot holds each word that has this share of the likeliest word's chance."""


class Tag(NamedTuple):
    """Something that a sentence tells. `at` and the slots hold the offsets of words in it."""

    kind: str
    chance: float
    at: int
    who: tuple[int, ...] = ()
    what: tuple[int, ...] = ()
    where: tuple[int, ...] = ()
    whom: tuple[int, ...] = ()


def words_in(sentence: str) -> list[re.Match[str]]:
    """Return the words and marks of a sentence, as the tagger takes them."""
    return list(_WORD.finditer(sentence))[:_MOST_WORDS]


def states_of(sentence: str) -> Any:
    """Return the head's input: a row that stands for no word, and then one for each word.

    A row is the encoder's state, and then a flag for each of `LISTS` that holds the word.
    """
    import numpy as np

    from tomplugin.reading.learned.encoder import word_states

    words = words_in(sentence)
    spaced = ("▁" * (not w.start() or sentence[w.start() - 1].isspace()) + w[0] for w in words)
    states = word_states([word.translate(_STRAIGHT) for word in spaced])
    flags = np.array([_listed(""), *(_listed(word[0].lower()) for word in words)], np.float32)
    return np.hstack([states, flags])


@text_cache(maxsize=8_192)
def _listed(word: str) -> tuple[bool, ...]:
    verb = inflection(word)
    forms = {word, singular(word), verb.lemma if verb else word}
    return tuple(not forms.isdisjoint(words) for words in LISTS)


@text_cache(maxsize=1_024)
def tags(sentence: str) -> tuple[Tag, ...]:
    """Return what a sentence may tell, in the order of its words."""
    starts = [-1, *(word.start() for word in words_in(sentence))]
    chances, pointers = _head().run(None, {"states": states_of(sentence)[None]})
    found = []
    for kind, row in zip(KINDS, chances[0].T, strict=True):
        row[0] = 0
        while row[word := int(row.argmax())] > _FAINT:
            near = row[max(0, word - _NEAR) : word + _NEAR + 1]
            chance = float(1 - (1 - near).prod())
            near[:] = 0
            slots = {
                slot: _pointed(pointers[0, SLOTS.index(slot), word], starts) for slot in KINDS[kind]
            }
            found.append(Tag(kind, chance, starts[word], **slots))
    return tuple(sorted(found, key=lambda tag: tag.at))


def _pointed(chances: Any, starts: list[int]) -> tuple[int, ...]:
    """Return where the words of a slot start, the likeliest first."""
    order = (-chances).argsort(kind="stable")
    least = _SHARE * chances[order[0]]
    return tuple(starts[word] for word in order if order[0] and word and chances[word] >= least)


@cache
def _head() -> Any:
    from tomplugin.embeddings import open_session

    try:
        return open_session(WEIGHTS)
    except Exception as error:  # onnxruntime has no base class for its errors
        raise ModelError(f"Cannot load {WEIGHTS}. Install tomplugin again.") from error
