"""From the encoder's scores for a window to what its last passage seems to say."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tomplugin.reading.learned.encoder import Scores
from tomplugin.reading.learned.windows import KINDS, MODES, POINTERS, Candidate, Window

_WORTH_DECODING = 0.08
_LONGEST = 12
"""The most words and marks in a subject or a value."""
_GOES_ON = re.compile(r"\w*\d[.,:/]\d\w*|\w+[-/]\w+")
"""A phrase never ends inside "4,310" or "maple-77"."""
_VALUE, _VALUE_END, _SUBJECT, _SUBJECT_END, _BELIEVER = range(len(POINTERS))


def candidates(window: Window, scores: Scores) -> list[Candidate]:
    """Return what the last passage of a window may say, in the order of its words."""
    kinds = _chances(scores.tags[:, : len(KINDS)])
    found: list[tuple[range, Candidate]] = []
    for word in range(window.openings[-1], len(window.words)):
        if 1 - kinds[word, 0] < _WORTH_DECODING:
            continue
        for span, new in _candidates_at(word, window, scores, kinds[word]):
            # Two neighbours can share the chance of being one value's first word.
            for number, (other, old) in enumerate(found):
                if (old.subject, old.kind, old.mode) == (new.subject, new.kind, new.mode) and (
                    span.start in other or other.start in span
                ):
                    best = max(old, new, key=lambda one: one.confidence)
                    total = min(1.0, old.confidence + new.confidence)
                    found[number] = other, best._replace(confidence=total)
                    break
            else:
                found.append((span, new))
    return [candidate for _, candidate in found]


def _candidates_at(
    word: int, window: Window, scores: Scores, kinds: NDArray[np.float32]
) -> Iterator[tuple[range, Candidate]]:
    pointers, rest = scores.pointers, scores.tags[word, len(KINDS) :]
    kind, modes = 1 + int(kinds[1:].argmax()), _chances(rest[: len(MODES)])
    mode = MODES[int(modes.argmax())]
    # Trust and suspicion are each other's opposite, where other kinds are only other names.
    chance = float(kinds[kind] if KINDS[kind] in ("good", "evil") else 1 - kinds[0])
    chance *= float(modes.max())
    first = word
    if window.words[word] is None:
        starts = _chances(pointers[_VALUE, word])
        first = int(starts.argmax())
        chance *= float(starts[first])
    last = _end(window, pointers[_VALUE_END], first)
    value = window.phrase(first, last)
    believer = window.person(int(pointers[_BELIEVER, word].argmax()))
    if not value or (mode == "reported" and believer is None):
        return
    for subject, share in _subjects(window, pointers, word, several=rest[-1] > rest[-2]):
        if subject and subject.casefold() != value.casefold():
            whose = believer if mode == "reported" else None
            candidate = Candidate(subject, KINDS[kind], value, mode, whose, chance * share)
            yield range(first, last + 1), candidate


def _subjects(
    window: Window, pointers: NDArray[np.float32], word: int, *, several: bool
) -> list[tuple[str, float]]:
    """Return a value's likeliest subject, or each of several, with its chance over all mentions."""
    starts = _chances(pointers[_SUBJECT, word])
    shares: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for first in sorted(map(int, np.flatnonzero(starts > 0.01)), key=lambda n: -starts[n]):
        phrase = window.phrase(first, _end(window, pointers[_SUBJECT_END], first))
        key = phrase.casefold()
        # "launch" and "launch party" are rival spellings of one subject, not rival subjects.
        key = next((k for k in spelled if k and key and _overlap(k, key, window, first)), key)
        spelled.setdefault(key, phrase)
        shares[key] += float(starts[first])  # type: ignore[assignment]
    ranked = shares.most_common()
    if several and ranked:
        return [(spelled[key], share / ranked[0][1]) for key, share in ranked]
    return [(spelled[key], share) for key, share in ranked[:1]]


def _overlap(first: str, second: str, window: Window, word: int) -> bool:
    short, long = sorted((set(first.split()), set(second.split())), key=len)
    return short == long or (short < long and window.person(word) is None)


def _end(window: Window, ends: NDArray[np.float32], first: int) -> int:
    """Return the last word of a phrase, which never runs past its passage."""
    stop = first + 1
    while stop < min(len(window.words), first + _LONGEST) and window.words[stop] is not None:
        stop += 1
    last = first + int(ends[first, first:stop].argmax())
    while last + 2 < stop and _GOES_ON.fullmatch(window.phrase(last, last + 2)):
        last += 2
    return last


def _chances(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), dtype=np.float32)
