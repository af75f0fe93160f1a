"""The names that prose varies: "the lounge" and "the dim staff lounge" are one room.

A plain sentence's names are taken as they stand.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from tomplugin.english.lexicon import (
    MODIFIERS,
    NOUNS,
    TAGS,
    inflection,
    is_adjective,
    is_adverb,
    singular,
)
from tomplugin.english.tokenising import written_words

Name = tuple[str, ...]

_MODIFIERS = 3
_KEPT = 100
"""The forms that a name is compared with, so that a long text stays quick to read."""
_ADORNS = re.compile(r"\w{2,}(?:[fgkmnsz]y|(?<!i)ty|(?<!u)dy|(?<!fe)ish|atile)")
"""Endings of unlisted adjectives: "gloomy", "greenish"."""
_ROOMS = NOUNS["place"] - NOUNS["surface"] - {"work", "outside", "class", "home", "entrance"}
_HEADS = _ROOMS | NOUNS["container"]
_OWNED = re.compile(r"\bthe ((?:\w+ )?\w+'s)$")
_RELATIVE = ("back", "front", "rear")
CONTRASTS = MODIFIERS["color"] | {
    *("other", "first", "second", "third", "spare", "master", "guest", "upstairs", "downstairs"),
    *("upper", "lower", "left", "right", "top", "bottom", "middle", "inner", "outer"),
}
"""Words that set one room, container or thing apart from another."""
_PAIRS = (({"big", "large"}, {"small", "little", "tiny"}), ({"old"}, {"new"}))
_OPPOSITES = (*_PAIRS, *(pair[::-1] for pair in _PAIRS))
"""Words that only adorn a name, unless the text also gives the name their opposite."""
_CLASSIFYING = CONTRASTS | MODIFIERS["material"] | {"main", "back", "front", "common", "grand"}


class Glossary:
    """The rooms and containers of a text, with how often it uses each form of their names."""

    def __init__(self, lines: list[str], scenery: int = 0) -> None:
        """`scenery` is how many of the lines set the scene, before anything is done."""
        forms: Counter[Name] = Counter()
        self._adorning: defaultdict[str, set[str]] = defaultdict(set)
        self.lower_case: set[str] = set()
        """Every word that is somewhere written with no capital."""
        self._wholes: dict[Name, str] = {}
        self._owners: dict[Name, str] = {}
        self._opening: list[Name] = []
        for index, line in enumerate(lines):
            tokens = tokens_of(line)
            self.lower_case.update(filter(str.islower, written_words(line)))
            for start, end in spans(tokens):
                form = _form(tokens[start:end])
                forms[form] += 1
                self._adorning[form[-1]].update(tokens[max(0, start - 1) : end])
                if index < scenery and form[-1] in _ROOMS:
                    self._opening.append(form)
                before = " ".join(tokens[max(0, start - 3) : start])
                if form[-1] in _ROOMS and (owned := _OWNED.search(before)) and owned[1] in line:
                    self._owners.setdefault(form, owned[1])
                if form[0] in _RELATIVE and tokens[end : end + 2] == ["of", "the"]:
                    for first, last in list(spans(tokens[end + 2 : end + 7]))[:1]:
                        whole = " ".join(tokens[end + 2 + first : end + 2 + last])
                        self._wholes.setdefault(form, whole)
        self._forms = dict(forms.most_common(_KEPT))

    def usual(self, phrase: str) -> str | None:
        """The name that stands for a room or container, however this phrase adorns or trims it."""
        tokens = tokens_of(phrase)
        found = [start for start, end in spans(tokens) if end == len(tokens)]
        if not found or singular(tokens[-1]) != tokens[-1]:
            return None
        for one, other in _OPPOSITES:
            if one & set(tokens) and other & self._adorning[tokens[-1]]:
                return None
        if "-" in "".join(tokens[-2:-1]) and not tokens[-2].endswith(("ed", "lit")):
            return None
        form = _form(tokens[found[0] :])
        if len(form) == 1 and form[0] in NOUNS["vicinity"]:
            return form[0]
        form = self._fullest(form)
        if len(form) == 1 and form[0] not in _ROOMS and len(self._adorning[form[0]]) <= 2:
            return None  # "the secret compartment" is only ever called that
        name = " ".join(form)
        if form in self._wholes:
            return f"{name} of the {self._wholes[form]}"
        return f"{self._owners[form]} {name}" if form in self._owners and len(form) > 1 else name

    def setting(self) -> str | None:
        """The room of the opening lines that the story returns to most."""
        uses: Counter[str | None] = Counter()
        for form, count in self._forms.items():
            if form[-1] in _ROOMS:
                uses[self.usual(" ".join(form))] += count
        rooms = [self.usual(" ".join(form)) for form in self._opening]
        named = [room for room in rooms if room not in NOUNS["vicinity"] and uses[room]]
        return max(named, key=lambda room: uses[room] + (" " in str(room)), default=None)

    def _fullest(self, form: Name) -> Name:
        own, room = set(form), form[-1] in _ROOMS
        kin = Counter(
            {
                other: count
                for other, count in self._forms.items()
                if (other[-1] == form[-1] or other[-2:-1] == form[-1:])
                and (other[-1] in _ROOMS) == room
                and (own <= set(other) or (room and len(other) > 1 and set(other) < own))
                and CONTRASTS.isdisjoint(own ^ set(other))
            }
        )
        fuller = [other for other in kin if len(other) > 1]
        if not fuller:
            return form
        if room:  # a word that the text repeats is part of the name
            best = max(
                fuller, key=lambda one: (min(kin[one], 2), len(one) * (kin[one] > 1), kin[one])
            )
        else:
            best = max(fuller, key=lambda one: (_is_made(one), kin[one], len(one)))
        rivals = [one for one in fuller if not (set(one) <= set(best) or set(best) <= set(one))]
        tied = any(kin[one] >= kin[best] and _is_made(one) >= _is_made(best) for one in rivals)
        return form if tied else best


def tokens_of(text: str) -> list[str]:
    """A text's words in lower case, and its punctuation."""
    return written_words(text.lower(), marks=True)


def spans(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Where each room or container is named, without the words that only adorn it."""
    for at, word in enumerate(tokens):
        if singular(word) not in _HEADS:
            continue
        if at + 1 < len(tokens) and singular(tokens[at + 1]) in _HEADS:
            continue
        start = at
        while (
            start and at - start < _MODIFIERS and _classifies(tokens[start - 1], start == at, word)
        ):
            start -= 1
        yield start, at + 1


def _classifies(word: str, adjacent: bool, head: str) -> bool:
    if word in _CLASSIFYING:
        return True
    if adjacent and word.endswith("ing") and head in ("room", "area", "lounge", "hall", "cabinet"):
        return word not in MODIFIERS["describing"] or word == "waiting"
    verb = inflection(word)
    inflected = verb is not None and verb.form in ("past", "participle", "gerund", "present")
    return word.isalpha() and not (
        word in TAGS
        or inflected
        or _ADORNS.fullmatch(word)
        or is_adjective(word)
        or is_adverb(word)
    )


def _form(words: list[str]) -> Name:
    return (*words[:-1], singular(words[-1]))


def _is_made(form: Name) -> bool:
    return not MODIFIERS["material"].isdisjoint(form)
