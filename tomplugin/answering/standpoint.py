"""A standpoint: the view that a question is put to, inside the view that asks it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from tomplugin.answering.findings import YES, Finding
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.trusting import heeds
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import PERSON_NOUNS
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import terms
from tomplugin.errors import UnknownNameError

SUGGESTIONS = 8
"""The most names that an error or a reason offers."""

_SELF = ("i", "me", "you")
_SPACING = re.compile(r"[\s.-]")
_TITLE = re.compile(
    r"(?:mrs?|ms|miss|dr|doctor|prof|professor|sir|aunt|uncle|grand[mp]a|cousin|captain|nurse"
    r"|old|young|little)\.?"
)
_NOT_OF_A_NAME = re.compile(r"'s\b|\b(?:and|or|of|in|to|that|is|was|will|not)\b")


@dataclass(frozen=True)
class Passage:
    """One sentence, and the position of its event among those of a view."""

    text: str
    position: int = 0
    speaker: str | None = None

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text) + terms(self.speaker or ""))


class NeedsModel(Exception):
    """Words alone do not settle the question, and a chat model is there to take it."""


@dataclass(frozen=True)
class Standpoint:
    """The view that a question is put to. It is reached through `asker`, so nothing else shows."""

    asker: View
    chain: tuple[str, ...] = ()
    """The people after those of the asker's own chain."""
    cut: Callable[[View], View] = lambda view: view
    """Takes a view back to the moment that is asked about."""
    speaker: str | None = None
    """Only this person's words count."""
    has_model: bool = False
    exacting: bool = False
    """A statement is being checked, so a loose likeness to a sentence is not enough."""

    @cached_property
    def view(self) -> View:
        return self.cut(self.asker.of(*self.chain) if self.chain else self.asker)

    @cached_property
    def root(self) -> "Standpoint":
        """The asker's own standpoint, at the same moment."""
        return replace(self, chain=(), speaker=None) if self.chain or self.speaker else self

    @cached_property
    def events(self) -> list[Percept]:
        return self.view.events()

    @cached_property
    def passages(self) -> list[Passage]:
        return [
            Passage(sentence, position, event.speaker)
            for position, event in enumerate(self.events)
            if self.speaker in (None, event.speaker)
            for sentence in sentences(event.text)
        ]

    @cached_property
    def passages_missed(self) -> list[Passage]:
        """The asker's passages that did not reach this standpoint."""
        own = {(one.text, one.speaker) for one in self.passages}
        return [one for one in self.root.passages if (one.text, one.speaker) not in own]

    @cached_property
    def has_quotes(self) -> bool:
        """Whether any line is a speaker's own words, and not a narrator's."""
        return any(event.is_speech and not event.reported for event in self.events)

    @cached_property
    def people(self) -> list[str]:
        return self.asker.people()

    @property
    def holder(self) -> str | None:
        """The person whose beliefs these are taken to be."""
        return self.view.chain[-1] if self.view.chain else None

    def of(self, name: str) -> "Standpoint":
        """Return what this standpoint takes a person to believe."""
        inner = replace(self, chain=(*self.chain, self.person(name)), speaker=None)
        vars(inner)["root"] = self.root  # so that the root's passages are listed only once
        return inner

    def cite(self, passages: Iterable[Passage]) -> tuple[Percept, ...]:
        """Return the events that these passages come from, in order."""
        return tuple(self.events[at] for at in sorted({passage.position for passage in passages}))

    def quote(self, text: str, passages: Iterable[Passage]) -> Finding:
        """Return a finding that rests on the wording of these passages."""
        events = self.cite(passages)
        spoken = not self.speaker and all(one.is_speech and not one.reported for one in events)
        word = text if spoken and text != YES else None
        return Finding(text, events, source="sentences", hearsay=spoken, word=word)

    def heeded(self, found: Finding) -> Finding:
        """Return a finding, or nothing if it rests only on the words of people not trusted."""
        lens, said = self.view.lens, found.evidence
        is_worded = found.text and found.source == "sentences" and lens.chain and not self.speaker
        if not (is_worded and said) or any(heeds(lens, one.speaker) for one in said):
            return found
        reason = f"There is only {said[-1].speaker}'s word on this, which is not taken on trust."
        return Finding(None, said, reason, "sentences")

    def person(self, name: str) -> str:
        """Return who is meant, by a whole name or a part that only one person has."""
        meant = self._meant(name)
        if len(meant) > 1:
            raise UnknownNameError(
                f"{name!r} could be {' or '.join(map(repr, meant[:SUGGESTIONS]))}."
            )
        is_description = name.lower().startswith("the ")
        if not meant and self.has_model and (is_description or self._is_mentioned(name)):
            raise NeedsModel  # not mistyped: the reader did not take them for a person
        return meant[0] if meant else self.asker.person(name)

    def is_person(self, name: str) -> bool:
        """Tell whether a name fits anyone whom the asker has met."""
        return bool(self._meant(name))

    def _is_mentioned(self, name: str) -> bool:
        return any(set(terms(name)) <= passage.terms for passage in self.root.passages)

    def _meant(self, name: str) -> list[str]:
        key, people = fold(name), self.root._by_key
        if key in people:
            return [people[key]]
        if key in ("him", "her") and self.chain:
            return [one for one in people.values() if one not in (self.chain[-1], "someone")]
        if key in _SELF:
            return list(self.asker.chain[:1])
        return [one for other, one in people.items() if key and _is_variant(name, key, other)]

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {fold(person): person for person in self.people}


def _is_variant(name: str, key: str, other: str) -> bool:
    """Match "Meilin" to "Mei Lin", "Voss" to "Mr. Voss", and "Dr. Ito" to "Ito"."""
    if _SPACING.sub("", key) == _SPACING.sub("", other):
        return True
    if owned := re.fullmatch(r"(?:his|her|their|(?:\S+ ){0,2}\S+'s) (.+)", key):
        return owned[1] == other and other in PERSON_NOUNS
    if _NOT_OF_A_NAME.search(key) or key in ("the", "a", "an"):
        return False
    mine, theirs = key.split(), other.split()
    if mine == theirs[-len(mine) :]:
        return True
    if not name[0].isupper() or "'s " in other:
        return False
    return mine == theirs[: len(mine)] or (mine[1:] == theirs and bool(_TITLE.fullmatch(mine[0])))
