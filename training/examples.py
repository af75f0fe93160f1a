"""From a labelled chat to windows, with what each word should begin and point to."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from tomplugin.reading.learned.passages import Passage, passages
from tomplugin.reading.learned.windows import KINDS, MODES, NOBODY, STAND_INS, Window
from training.corpus import Chat

_WINDOW_WORDS = 135
_SUBJECTS = 7
_UNNOTICED = 0.15
"""The share of earlier subjects left out, as the reader will have missed some."""
_LABEL = re.compile(r"(.+?) ; (\w+) ; (NOT )?(.+?)(?: < (.+?))?(?: @ (.+))?")

Span = tuple[int, int]


class Label(NamedTuple):
    """A labelled fact. `shown` is its value's words, or the words that imply it."""

    subject: str
    kind: int
    mode: int
    shown: str
    believer: str | None


class Target(NamedTuple):
    """What the word at which a fact is found should say."""

    kind: int
    mode: int
    value: Span
    subjects: list[list[Span]]
    """For each subject that has this value, every mention of it."""
    believer: list[int]


class Example(NamedTuple):
    """A window, and the targets of the words at which facts are found."""

    window: Window
    targets: dict[int, Target]


def examples(chat: Chat, encode: Callable[[str], Sequence[int]], rng: Random) -> Iterator[Example]:
    """Yield a chat cut into windows at random, with other stand-ins and typing each time."""
    people = frozenset(who for who, _, _ in chat.messages)
    names = {name.casefold() for name in people}
    if rng.random() < 0.15:  # People are also spoken of before the reader knows of them.
        people = frozenset(name for name in sorted(people) if rng.random() < 0.5)
    lower = rng.random() < 0.15
    labelled = [
        part
        for who, text, labels in chat.messages
        for part in _labelled(who, _retyped(text, lower, rng), labels, people)
    ]
    start, room = 0, rng.randint(_WINDOW_WORDS // 3, _WINDOW_WORDS)
    while start < len(labelled):
        earlier = [label.subject for _, labels in labelled[:start] for label in labels]
        recent = dict.fromkeys(one for one in reversed(earlier) if one.casefold() not in names)
        noticed = [one for one in recent if rng.random() > _UNNOTICED][:_SUBJECTS]
        subjects = [next(passages("", one, people)) for one in reversed(noticed)]
        end, size = start, sum(len(subject.words) + 1 for subject in subjects)
        while end < len(labelled) and (size < room - 12 or end == start):
            size += len(labelled[end][0].words) + 3
            end += 1
        # The last passage of the window before comes again, so that each has some context.
        chosen = labelled[start - (start > 0 and len(labelled[start - 1][0].words) < 20) : end]
        stand_ins = rng.sample(STAND_INS, len(STAND_INS))
        window = Window(subjects, [passage for passage, _ in chosen], encode, stand_ins)
        yield Example(window, _targets(window, [labels for _, labels in chosen]))
        start, room = end, _WINDOW_WORDS


def _retyped(text: str, lower: bool, rng: Random) -> str:
    if rng.random() < 0.2:
        text = text.removesuffix(".") or text
    elif rng.random() < 0.15 and text[-1:].isalnum():
        text = text[0].upper() + text[1:] + "."
    return text.lower() if lower else text


def _labelled(
    who: str, text: str, written: list[str], people: frozenset[str]
) -> list[tuple[Passage, list[Label]]]:
    """Return a message's passages, each with the labels whose values stand in it."""
    parts: list[tuple[Passage, list[Label]]] = [(one, []) for one in passages(who, text, people)]
    for label in filter(None, map(_label, written if parts else ())):
        scores = [
            2 * _has(passage, label.shown) + _has(passage, label.subject) for passage, _ in parts
        ]
        parts[scores.index(max(scores))][1].append(label)
    return parts


def _has(passage: Passage, phrase: str) -> bool:
    text = passage.text[passage.words[0].start : passage.words[-1].end]
    return bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.I))


def _label(written: str) -> Label | None:
    match = _LABEL.fullmatch(written)
    if match is None or match[2] not in KINDS:
        return None
    subject, attribute, denied, value, shown, believer = match.groups()
    kind = value.lower() if attribute == "role" and value.lower() in ("good", "evil") else attribute
    mode = (
        "denied" if denied else "doubted" if value == "?" else "reported" if believer else "stated"
    )
    shown = re.sub(r"^(the|an?) (?=\w)", "", shown or value, flags=re.I)
    return Label(subject, KINDS.index(kind), MODES.index(mode), shown, believer)


def _targets(window: Window, labels: list[list[Label]]) -> dict[int, Target]:
    """A fact is found at its value's first word, or at the colon if the value came earlier."""
    keys = [_key(window.phrase(n, n)) or "\0" for n in range(len(window.words))]
    targets: dict[int, Target] = {}
    ends = [*window.openings[1:], len(keys)]
    for opening, end, own in zip(window.openings, ends, labels, strict=True):
        for label in own:
            subjects = _mentions(window, keys[:end], label.subject) or [(NOBODY, NOBODY)]
            values = _mentions(window, keys[:end], label.shown)
            if not values:
                continue
            inside = [span for span in values if span[0] >= opening]
            value = _nearest(inside, subjects, opening, keys) if inside else values[-1]
            believers = _mentions(window, keys[:end], label.believer or "")
            believer = [first for first, _ in believers] or [NOBODY]
            anchor = value[0] if inside else opening + 1
            target = targets.setdefault(anchor, Target(label.kind, label.mode, value, [], believer))
            if target[:3] == (label.kind, label.mode, value) and subjects not in target.subjects:
                target.subjects.append(subjects)
    return targets


def _nearest(values: list[Span], subjects: list[Span], opening: int, keys: list[str]) -> Span:
    """Return the mention of a value that most closely follows, or else precedes, its subject."""
    near = [first for first, _ in subjects if first > opening]
    if (opening, opening) in subjects:
        near += [n for n in range(opening, len(keys)) if keys[n] in ("i", "im", "me", "myself")]

    def distance(value: Span) -> int:
        return min((max(value[0] - n, 2 * (n - value[0])) for n in near), default=0)

    return min(values, key=distance)


def _mentions(window: Window, keys: list[str], phrase: str) -> list[Span]:
    wanted, found = _key(phrase), []
    for first, key in enumerate(keys if wanted else ()):
        joined, last = key, first
        while len(joined) < len(wanted) and wanted.startswith(joined) and last + 1 < len(keys):
            last += 1
            joined += keys[last]
        word = window.words[first] if window.person(first) else None
        if joined == wanted:
            found.append((first, last))
        elif word and _key(word[0].text[word[1].start : word[1].end]) == wanted:
            found.append((first, first))
    return found


def _key(phrase: str) -> str:
    return "".join(phrase.casefold().replace("’", "'").split())
