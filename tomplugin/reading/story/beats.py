"""Beats: actions whose audience a later sentence may still correct."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from tomplugin.beliefs.actions import Action, Change, Container, Enter, Happen, Say, Witnesses
from tomplugin.beliefs.facts import Fact
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.wording import standalone

_ROLES = ("also", "without", "missed", "secret")


@dataclass(slots=True, eq=False)
class Beat:
    """An action in the making."""

    kind: type[Action]
    fields: dict[str, Any]
    sentence: int
    actors: list[str]
    place: str | None
    present: frozenset[str]
    """Those at its place, attentive or not."""
    drowsy: frozenset[str] = frozenset()
    """Those of them who are paying no attention."""
    left_behind: frozenset[str] | None = None
    """For a journey whose end is seen, those who were at its start."""
    clause: Clause | None = None
    """The clause whose words it carries."""
    echoes: "Beat | None" = None
    """The beat of the same clause whose words it shares."""
    quote: str = ""
    """The words of a message that it delivers, which an earlier sentence gave."""
    described: bool = False
    """It has no words of its own, and gets a plain description."""
    background: bool = False
    """It is how things already stood, so missing what its sentence tells does not undo it."""
    aside: bool = False
    """It is a thought or the narrator's remark, which nobody else can come to perceive."""
    before: "Beat | None" = None
    """For a flashback, the first beat that happened after it."""
    only: list[str] | None = None
    roles: dict[str, str] = field(default_factory=dict)
    """People, each with the field of `Witnesses` that they belong in."""
    doubted: frozenset[str] = frozenset()
    """Those left out only because they may have gone."""
    denied: set[str] = field(default_factory=set)
    """Those said outright not to have perceived it, which no later hint undoes."""
    seen: set[str] = field(default_factory=set)
    """Those said outright to have perceived it."""
    aware: list[tuple[str, str]] = field(default_factory=list)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """What it makes true, or claims."""
        own = self.fields
        if self.kind is Change:
            return (Fact(own["subject"], own["attribute"], own["value"], own.get("kind")),)
        return tuple(own.get("facts", ()))

    @property
    def is_deed(self) -> bool:
        """Whether it changes or tells something."""
        return self.kind in (Change, Say, Container) and not self.aside

    @property
    def source(self) -> Clause | None:
        """The clause whose words it carries or shares."""
        return self.clause or (self.echoes.clause if self.echoes else None)

    @property
    def is_told(self) -> bool:
        """Whether its sentence says so, where other beats are only assumed."""
        return bool(self.clause or self.echoes or self.described)

    def reaches(self, person: str) -> bool:
        """Whether a person perceives it, as far as the reader can tell."""
        if person in self.roles:
            return self.roles[person] in ("also", "secret")
        named = self.fields.get("to") if self.only is None else self.only
        around = self.present | self.left_behind if self.left_behind else self.present
        return person in self.actors or person in (around if named is None else named)

    def _audience(self) -> tuple[object, ...]:
        only = self.only if self.only is None else sorted({*self.only, *self.actors})
        present = self.present - self.drowsy if only is None else None
        if self.left_behind is not None and self.present.issubset(self.actors):
            present = self.left_behind - self.drowsy
        return present, only, self.roles, self.aware, self.fields.get("to"), self.before

    def _is_minor(self) -> bool:
        if self.kind is Change:
            return self.fields.get("kind") == "place" and not self.actors
        return self._is_plain()

    def _is_plain(self) -> bool:
        return self.kind is Happen and not self.facts

    def _leans_on(self, other: "Beat") -> bool:
        """Whether it is a mere phrase, which all who get the other's words may get too."""
        verb = self.clause and self.clause.verb
        if not verb or (verb.finite and verb.word) or not self._is_plain() or other.kind is Enter:
            return False
        named = (*other.present, *(other.only or ()), *(other.fields.get("to") or ()), *other.roles)
        hearers = {name for name in named if other.reaches(name)}.difference(other.actors)
        return not self.aside and all(map(self.reaches, hearers)) and not other._is_plain()

    def _action(self, text: str | None) -> Action:
        if text and self.quote and self.quote not in text:
            text = f"{text} “{self.quote}”"
        witnesses = None
        if self.only is not None or self.roles:
            lists = {
                role: tuple(name for name, held in self.roles.items() if held == role)
                for role in _ROLES
            }
            named = dict.fromkeys([*(self.only or ()), *self.actors[1:]])
            only = None if self.only is None else tuple(named)
            witnesses = Witnesses(only=only, aware=tuple(self.aware), **lists)
        return self.kind(text=text, witnesses=witnesses, **self.fields)


def actions(beats: list[Beat], sentences: list[str]) -> Iterator[Action]:
    """Yield the beats' actions, in the order in which they happened."""
    worded = dict(_worded(beats, sentences))
    flashbacks: dict[Beat, list[Beat]] = {}
    for beat in beats:
        if beat.before:
            flashbacks.setdefault(beat.before, []).append(beat)
    waiting = [beat for beat in reversed(beats) if not beat.before]
    while waiting:
        if earlier := flashbacks.pop(waiting[-1], None):
            waiting += reversed(earlier)
        elif (beat := waiting.pop()) in worded:
            yield beat._action(worded[beat])


def _worded(beats: list[Beat], sentences: list[str]) -> Iterator[tuple[Beat, str | None]]:
    """Give each beat its words. A sentence is cut only where its parts differ in what they do."""
    for index, group in groupby(beats, key=lambda beat: beat.sentence):
        members = list(group)
        texts = _texts([beat for beat in members if beat.clause], sentences[index])
        whole = _got_all([beat for beat in members if beat.clause])
        for beat in members:
            if beat in texts:
                if texts[beat] is None and beat._is_plain():
                    # Words that make no sentence alone go, as the whole, to those who got it all.
                    beat.only, beat.roles, beat.actors, beat.fields = [], dict(whole), [], {}
                    beat.aware = []
                    yield beat, sentences[index]
                else:
                    yield beat, texts[beat]
            elif beat.echoes in texts and beat.echoes._audience() == beat._audience():
                yield beat, texts[beat.echoes]
            elif beat.kind is not Happen or beat.facts:
                yield beat, None if beat.described else ""


def _got_all(beats: list[Beat]) -> dict[str, str]:
    """Return those who perceive every one of some beats, each with their role in `Witnesses`."""
    named = {name for one in beats for name in (*one.present, *(one.only or ()), *one.roles)}
    return {
        name: "secret" if any(one.roles.get(name) == "secret" for one in beats) else "also"
        for name in sorted(named)
        if all(one.reaches(name) and (name in one.roles or name not in one.drowsy) for one in beats)
    }


def _texts(beats: list[Beat], sentence: str) -> dict[Beat, str | None]:
    if len(beats) > 1 and all(beat._audience() == beats[0]._audience() for beat in beats):
        return dict.fromkeys(
            [beat for beat in beats if not beat._is_plain()] or beats[:1], sentence
        )
    beats.sort(key=lambda beat: beat.clause.start if beat.clause else 0)
    runs: list[tuple[Beat, list[Clause]]] = []
    for beat in beats:
        assert beat.clause is not None
        carrier, run = runs[-1] if runs else (None, [])
        if carrier and (
            beat._leans_on(carrier)
            or (len(run) == 1 and carrier._leans_on(beat))
            or (
                carrier._audience() == beat._audience()
                and (beat._is_minor() or (carrier._is_minor() and beat.kind is not Enter))
            )
        ):
            leads = beat._is_minor() and not (len(run) == 1 and carrier._leans_on(beat))
            runs[-1] = (carrier if leads else beat), [*run, beat.clause]
            continue
        runs.append((beat, [beat.clause]))
    return {
        beat: sentence if len(runs) == 1 else standalone(run, sentence)
        for carrier, run in runs
        for beat in beats
        if beat is carrier or (beat.kind is not Happen and any(beat.clause is c for c in run))
    }
