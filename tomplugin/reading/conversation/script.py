"""From the parts of a transcript to actions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from tomplugin.beliefs.actions import Say, Witnesses
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.english.splitting import sentences
from tomplugin.english.tokenising import words
from tomplugin.reading import delivery
from tomplugin.reading.conversation.absences import Stated, absences
from tomplugin.reading.conversation.claims import TurnReader
from tomplugin.reading.conversation.cues import Names, cues
from tomplugin.reading.conversation.directions import Movement, huddle, movements, own_movements
from tomplugin.reading.conversation.roster import Roster
from tomplugin.reading.conversation.scenes import narrate, perform, tell
from tomplugin.reading.conversation.staging import (
    Direction,
    SceneChange,
    is_directed,
    is_staged,
    staged,
)
from tomplugin.reading.formats.members import joining_late
from tomplugin.reading.formats.parts import Attendance, Narration, Notice, Part, Turn
from tomplugin.reading.reader import Reading

_Step = Turn | Narration | Notice | Movement
"""A movement here is one that a speaker acts out in their own turn."""
_Staged = Turn | Direction | SceneChange

_IN_PERSON = re.compile(r"whisper|aside|quiet|mutter|murmur", re.I)
_ENGLISH = {"the", "i", "you", "is", "to", "and", "it", "that", "of", "we", "for", "not", "my"}
_FOREIGN = {
    *("el", "la", "los", "que", "es", "por", "una", "hola", "está", "tengo", "não", "uma", "che"),
    *("le", "les", "est", "je", "et", "pas", "une", "vous", "dans", "il", "sono", "non", "het"),
    *("der", "das", "ist", "ich", "und", "nicht", "ein", "eine", "wir", "muss", "een", "niet"),
}


def read_conversation(
    parts: Sequence[Part], context: View, *, infer_presence: bool = True, claims: bool = True
) -> Reading:
    """Read turns, and the narration around them. `context` is reality so far.

    Without `infer_presence`, what people say moves nobody. Without `claims`, turns have their
    audiences and no facts, which is far quicker.
    """
    parts = list(delivery.in_context(parts, context))
    roster = Roster(context)
    reading = Reading(roster.actions)
    start = 0
    while start < len(parts) and isinstance(part := parts[start], Narration) and not part.direction:
        tell(part.text, roster, reading)
        start += 1
    turns = TurnReader(context) if claims else None
    if is_staged(parts) and not any(isinstance(part, Notice) for part in parts):
        guesses = infer_presence and not is_directed(parts)
        _perform_script(parts[start:], roster, turns, infer_presence=guesses)
    else:
        _Performance(parts[start:], roster, turns, reading).run(infer_presence=infer_presence)
    if _is_foreign([part.text for part in parts if isinstance(part, Turn)]):
        reading.warnings.append(
            "The conversation does not seem to be in English: its stated audiences hold, but "
            "goodbyes, returns and claims may have been missed."
        )
    return reading


def _is_foreign(texts: list[str]) -> bool:
    sample = " ".join(text[:200] for text in texts[:40]).lower()
    if sum(letter > "\u036f" and letter.isalpha() for letter in sample) > len(sample) / 2:
        return True
    used = [word for word in words(sample) if word.isalpha()]
    if len(used) < 30:
        return len(_FOREIGN.intersection(used)) > 1 + len(_ENGLISH.intersection(used))
    return sum(word in _ENGLISH for word in used) < len(used) / 25


def _steps(parts: Sequence[Part], cast: Mapping[str, str]) -> Iterator[_Step]:
    """A private talk that a direction opens lasts until the next one, or someone else speaks."""
    private: tuple[str, ...] = ()
    for part in parts:
        if isinstance(part, Turn) and part.to is None:
            private = private if part.speaker in private else ()
            part = part._replace(to=private) if private else part
        if isinstance(part, Narration):
            if not (private := huddle(part.text, cast)):
                yield part
        elif isinstance(part, Notice) or (isinstance(part, Turn) and part.exported):
            yield part
        elif isinstance(part, Turn) and _is_direction(part, cast):
            yield Narration(part.text.strip("()[]*"), direction=True)
        elif isinstance(part, Turn):
            acted = own_movements(part.speaker, part.text, part.manner)
            if acted.arrives and part.to is None:
                yield Movement((part.speaker,), "in")
            if part.text:
                yield part
            if acted.leaves:
                yield Movement((part.speaker,), "out")


def _is_direction(turn: Turn, cast: Mapping[str, str]) -> bool:
    """Whether the transcript's own narrator is moving the speakers about."""
    if fold(turn.speaker) != "narrator" or turn.to is not None:
        return False
    moves = movements(turn.text.strip("()[]*"), cast)
    return any(fold(name) in cast for move in moves for name in move.people)


def _said(
    turn: Turn, claims: TurnReader | None, sure: frozenset[str], possible: frozenset[str]
) -> Say:
    if claims:
        said = claims.say(delivery.unquoted(turn), sure, possible.union(turn.bcc))
    else:
        witnesses = Witnesses(without=turn.without) if turn.without else None
        said = Say(speaker=turn.speaker, text=turn.text, bcc=turn.bcc, witnesses=witnesses)
    return delivery.as_sent(said, turn)


def _perform_script(
    parts: Sequence[Part], roster: Roster, claims: TurnReader | None, *, infer_presence: bool
) -> None:
    """Read a play, a screenplay or a transcript that is cut into scenes."""
    speakers = [part.speaker for part in parts if isinstance(part, Turn)]
    cast = {fold(name): name for name in speakers} | roster.names
    lines = [
        step._replace(speaker=cast[fold(step.speaker)]) if isinstance(step, Turn) else step
        for step in _steps(parts, cast)
        if isinstance(step, Turn | Narration)
    ]
    roster.keeps_company = False
    roster.open_with(speakers[:100], {})
    steps = staged(lines, cast, roster.present())
    opening = steps[0].moves if isinstance(steps[0], Direction) else []
    there = {person for move in opening for person in move.people}
    roster.move(Movement(tuple(one for one in roster.present() if one not in there), "out"))
    if infer_presence:
        scenes = groupby(steps, key=lambda step: isinstance(step, SceneChange))
        steps = [step for _, scene in scenes for step in _with_absences(list(scene), cast)]
    for step in steps:
        if isinstance(step, SceneChange):
            roster.change_scene(step.place)
        elif isinstance(step, Direction):
            perform(step, roster, cast)
        elif step.to is None:
            roster.bring_in(step.speaker)
            roster.add(_said(step, claims, *roster.audience(step.speaker)))
        else:
            hearers = frozenset({step.speaker, *step.to})
            roster.add(_said(step, claims, hearers, hearers))


def _with_absences(scene: list[_Staged], cast: Mapping[str, str]) -> Iterator[_Staged]:
    """Add to a scene the comings and goings that only its wording shows."""
    aloud: list[int] = []
    turns: list[Turn] = []
    stated: dict[str, list[Stated]] = {}
    for number, step in enumerate(scene):
        if isinstance(step, Turn) and step.to is None:
            aloud.append(number)
            turns.append(step)
        if not (isinstance(step, Direction) and step.text):
            continue
        for move in step.moves or movements(step.text, cast):
            mark = Stated(len(aloud), move.way in ("in", "attentive"), len(move.people) > 1)
            for person in move.people if move.way != "hiding" else ():
                stated.setdefault(person, []).append(mark)
    before: dict[int, list[Movement]] = {}
    for person, start, end in absences(turns, stated) if turns else ():
        if start != end:
            going = aloud[start - 1] + 1 if start else aloud[0]
            before.setdefault(going, []).append(Movement((person,), "out"))
        if end is not None and end < len(aloud):
            before.setdefault(aloud[end], []).append(Movement((person,), "in"))
    for number, step in enumerate(scene):
        yield from [Direction("", before[number]), step] if number in before else [step]


class _Performance:
    """Reads a transcript in order, adding the comings and goings that only its wording shows."""

    def __init__(
        self, parts: Sequence[Part], roster: Roster, claims: TurnReader | None, notes: Reading
    ) -> None:
        self.roster, self.claims, self.notes = roster, claims, notes
        listed = [name for part in parts if isinstance(part, Attendance) for name in part.people]
        speakers = [part.speaker for part in parts if isinstance(part, Turn)]
        self.cast = {fold(name): name for name in (*listed, *speakers)} | roster.names
        self.steps = list(_steps(parts, self.cast))
        self.aloud: list[Turn] = []
        self.stated: dict[str, list[Stated]] = {}
        self.there_at_first = dict.fromkeys(joining_late(parts), False)
        for step in self.steps:
            self._survey(step)
        for person in listed:
            self.there_at_first.setdefault(person, True)

    def _survey(self, step: _Step) -> None:
        if isinstance(step, Turn):
            overheard = step.to if step.to and _IN_PERSON.search(step.manner) else ()
            for person in () if step.is_remote else (step.speaker, *overheard):
                self.there_at_first.setdefault(person, True)
            if step.to is None:
                self.aloud.append(step)
        elif isinstance(step, Notice):
            for person in step.people if step.channel is None else ():
                self._survey(Movement((person,), "in" if step.way == "in" else "out"))
        elif isinstance(step, Narration):
            for sentence in sentences(step.text):
                for move in movements(sentence, self.cast):
                    self._survey(move)
        else:
            arrives = step.way in ("in", "attentive")
            for person in step.people:
                self.cast.setdefault(fold(person), person)
                self.there_at_first.setdefault(person, step.way not in ("in", "hiding"))
                if step.way != "hiding":
                    stated = Stated(len(self.aloud), arrives, in_company=len(step.people) > 1)
                    self.stated.setdefault(person, []).append(stated)

    def run(self, *, infer_presence: bool) -> None:
        going: dict[int, list[str]] = {}
        coming: dict[int, list[str]] = {}
        worded = list(map(delivery.unquoted, self.aloud)) if infer_presence else []
        for person, start, end in absences(worded, self.stated):
            if start == 0:
                self.there_at_first[person] = False
            if start != end:
                going.setdefault(start, []).append(person)
            if end is not None:
                coming.setdefault(end, []).append(person)
        self.roster.open_with([turn.speaker for turn in self.aloud[:100]], self.there_at_first)
        index = 0
        for step in self.steps:
            for person in going.pop(index, ()):
                self.roster.move(Movement((person,), "out"))
            if isinstance(step, Narration):
                narrate(step, self.roster, self.cast, self.notes)
            elif isinstance(step, Notice):
                self.roster.add(delivery.change(step, self.roster.scene))
            elif isinstance(step, Movement) and step.way == "in":
                self.roster.bring_in(step.people[0])
            elif isinstance(step, Movement):
                self.roster.move(step)
            elif step.to is not None:
                hearers = frozenset({step.speaker, *step.to})
                away = filter(self.roster.is_away, step.to if step.channel else ())
                self.roster.add(_said(step, self.claims, hearers.difference(away), hearers))
            else:
                for person in coming.get(index, ()):
                    self.roster.bring_in(person)
                self._speak_aloud(index)
                index += 1
        for person in going.pop(index, ()):
            self.roster.move(Movement((person,), "out"))

    def _speak_aloud(self, index: int) -> None:
        turn = self.aloud[index]
        if not self._speaks_elsewhere(index):
            self.roster.bring_in(turn.speaker)
        self.roster.follow(turn.speaker)
        self.roster.add(_said(turn, self.claims, *self.roster.audience(turn.speaker)))

    def _speaks_elsewhere(self, index: int) -> bool:
        """Whether a turn is spoken in another place, by someone who has not come back from it."""
        turn = self.aloud[index]
        place = self.roster.place(turn.speaker)
        if place in (None, self.roster.scene) or cues(turn.text, Names(())).coming >= 2:
            return False
        near = {other.speaker for other in self.aloud[max(0, index - 1) : index + 2]}
        company = any(self.roster.place(name) == place for name in near - {turn.speaker})
        return company or not self.roster.is_aside(turn.speaker)
