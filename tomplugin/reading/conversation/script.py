"""From the parts of a transcript to actions."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from tomplugin.beliefs.actions import Action, Enter, Leave
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.reading import story
from tomplugin.reading.conversation.absences import Stated, absences
from tomplugin.reading.conversation.claims import Claims
from tomplugin.reading.conversation.cues import Names, cues
from tomplugin.reading.conversation.directions import Movement, movements, own_movements
from tomplugin.reading.conversation.scenes import Move, stage_directions
from tomplugin.reading.conversation.stage import Stage
from tomplugin.reading.formats import Attendance, Narration, Part, Turn
from tomplugin.reading.reader import Reading

_Step = Turn | Move | Action

_IN_PERSON = re.compile(r"whisper|aside|quiet|mutter|murmur", re.I)


def read_conversation(parts: Sequence[Part], context: View) -> Reading:
    """Read turns, and the narration around them. `context` is reality so far."""
    reading = Reading()
    stage = Stage(context)
    for part in takewhile(_is_prose, parts):
        assert isinstance(part, Narration)
        for action in _told(part.text, context, reading):
            stage.add(action)
    in_story = any(isinstance(action, Enter) and action.place for action in stage.actions)
    rest = list(dropwhile(_is_prose, parts))
    steps = list(_steps(rest, context, reading, in_story=in_story))
    listed = [name for part in rest if isinstance(part, Attendance) for name in part.people]
    _Performance(steps, stage, context).run(listed)
    reading.actions = stage.actions
    if _is_foreign([step.text for step in steps if isinstance(step, Turn)]):
        reading.warnings.append(
            "The conversation does not seem to be in English, so only stated audiences and "
            "English stage directions were read."
        )
    return reading


def _is_prose(part: Part) -> bool:
    return isinstance(part, Narration) and not part.direction


def _told(text: str, context: View, reading: Reading) -> list[Action]:
    told = story.read_story(text, context)
    reading.unread += told.unread
    reading.warnings += [warning for warning in told.warnings if warning not in reading.warnings]
    return told.actions


def _steps(
    parts: list[Part], context: View, reading: Reading, *, in_story: bool
) -> Iterator[_Step]:
    """Turn narration into moves and actions. A story with places of its own keeps to them."""
    speakers = (part.speaker for part in parts if isinstance(part, Turn))
    cast = {fold(name): name for name in (*context.people(), *speakers)}
    for part in parts:
        if isinstance(part, Narration):
            if in_story and not part.direction:
                yield from _told(part.text, context, reading)
            else:
                yield from stage_directions(part.text, cast, context, reading)
        elif isinstance(part, Turn):
            if _is_direction(part, cast):
                yield from stage_directions(part.text.strip("()[]*"), cast, context, reading)
            else:
                yield from _acted(part)


def _is_direction(turn: Turn, cast: dict[str, str]) -> bool:
    """Whether the transcript's own narrator is moving the speakers about."""
    if fold(turn.speaker) not in ("narrator", "system") or turn.to is not None:
        return False
    moves = movements(turn.text.strip("()[]*"), cast)
    return any(fold(name) in cast for move in moves for name in move.people)


def _acted(turn: Turn) -> Iterator[_Step]:
    acted = own_movements(turn.speaker, turn.text, turn.manner)
    if acted.arrives and turn.to is None:
        yield Move(Movement((turn.speaker,), "in"), own=True)
    if turn.text:
        yield turn
    if acted.leaves:
        yield Move(Movement((turn.speaker,), "out"))


def _is_foreign(texts: list[str]) -> bool:
    sample = " ".join(text[:200] for text in texts[:40]).lower()
    words = re.findall(r"[^\W\d]+", sample)
    english = {"the", "i", "you", "is", "to", "and", "it", "that", "of", "we", "for", "s", "my"}
    if sum(letter > "\u036f" and letter.isalpha() for letter in sample) > len(sample) / 2:
        return True
    return len(words) >= 30 and sum(word in english for word in words) < len(words) / 25


class _Performance:
    """Plays the steps on a stage, adding the comings and goings that only the wording shows."""

    def __init__(self, steps: list[_Step], stage: Stage, context: View) -> None:
        self.steps, self.stage, self.claims = steps, stage, Claims(context)
        self.aloud: list[Turn] = []
        self.stated: dict[str, list[Stated]] = {}
        self.first_sign: dict[str, bool] = {}
        """For each person, whether the first that is told of them shows them already there."""
        for step in steps:
            self._survey(step)

    def _survey(self, step: _Step) -> None:
        if isinstance(step, Turn):
            self.first_sign.setdefault(step.speaker, True)
            if step.to is None:
                self.aloud.append(step)
            elif _IN_PERSON.search(step.manner):
                self.first_sign |= {name: True for name in step.to if name not in self.first_sign}
            return
        if isinstance(step, Move):
            people, way, _ = step.movement
        elif isinstance(step, Enter | Leave):
            people, way = step.people, "in" if isinstance(step, Enter) else "out"
        else:
            return
        for person in people:
            self.first_sign.setdefault(person, way not in ("in", "hiding"))
            if way != "hiding":
                move = Stated(len(self.aloud), arrives=way in ("in", "attentive"))
                self.stated.setdefault(person, []).append(move)

    def run(self, listed: list[str]) -> None:
        going: dict[int, list[str]] = {}
        coming: dict[int, list[str]] = {}
        for person, start, end in absences(self.aloud, self.stated):
            if start == 0:
                self.first_sign[person] = False
            if start != end:
                going.setdefault(start, []).append(person)
            if end is not None:
                coming.setdefault(end, []).append(person)
        there = dict.fromkeys(listed, True) | self.first_sign
        self.stage.open_with([turn.speaker for turn in self.aloud[:100]], there)
        index = 0
        for step in self.steps:
            for person in going.pop(index, ()):
                self.stage.move(Movement((person,), "out"))
            if isinstance(step, Move) and step.own:
                self.stage.bring_in(step.movement.people[0])
            elif isinstance(step, Move):
                self.stage.move(step.movement, step.text)
            elif not isinstance(step, Turn):
                self.stage.add(step)
            elif step.to is not None:
                self._say(step)
            else:
                for person in coming.get(index, ()):
                    self.stage.bring_in(person)
                if not self._talks_aside(index):
                    self.stage.bring_in(step.speaker)
                self._say(step)
                index += 1
        for person in going.pop(index, ()):
            self.stage.move(Movement((person,), "out"))

    def _talks_aside(self, index: int) -> bool:
        """Whether a turn is part of a talk among people who went out together."""
        turn = self.aloud[index]
        if not self.stage.is_aside(turn.speaker) or cues(turn.text, Names(())).coming >= 2:
            return False
        near = (other.speaker for other in self.aloud[max(0, index - 1) : index + 2])
        return any(name != turn.speaker and self.stage.is_aside(name) for name in near)

    def _say(self, turn: Turn) -> None:
        if turn.to is None:
            sure, possible = self.stage.audience(turn.speaker)
        else:
            sure = possible = frozenset({turn.speaker, *turn.to})
        self.stage.add(self.claims.say(turn, sure, possible.union(turn.bcc)))
