"""The narrator's part of a transcript: what happens between turns."""

import re
from collections.abc import Mapping

from tomplugin.beliefs.actions import (
    Action,
    CatchUp,
    Change,
    Container,
    Enter,
    Happen,
    Leave,
    Look,
    Say,
)
from tomplugin.beliefs.names import fold
from tomplugin.reading import story
from tomplugin.reading.conversation.directions import Movement, movements
from tomplugin.reading.conversation.roster import Roster
from tomplugin.reading.conversation.staging import Direction
from tomplugin.reading.formats import Narration
from tomplugin.reading.formats.scripts import is_staging
from tomplugin.reading.reader import Reading

_FILLING_IN = re.compile(
    r"(?P<teller>.{1,60}?) (?:\w+ly )?(?:fill|catch|caught|bring|brought|tell|told)\w* "
    r"(?P<hearer>.{1,60}?) (?:in|up(?: to (?:speed|date))?|everything|(?=what))"
    r"(?: on| about)? ?(?:everything|it all|what (?:\w+ ){1,2}missed|what was said)?\.?"
)


def narrate(part: Narration, roster: Roster, cast: Mapping[str, str], notes: Reading) -> None:
    """Play narration. `notes` gains the sentences that were not understood, and any warnings.

    A story with places of its own keeps to them. Otherwise there is one scene, which people are
    either in or out of.
    """
    if roster.is_in_story and not part.direction:
        tell(part.text, roster, notes)
        return
    for sentence in story.sentences(part.text):
        if filling_in := _filling_in(sentence, cast):
            roster.add(filling_in)
            continue
        told = story.read_story(sentence, roster.view())
        moves = movements(sentence, cast) or [
            Movement(action.people, "out") for action in told.actions if isinstance(action, Leave)
        ]
        if moves or any(isinstance(action, Enter) for action in told.actions):
            _play(sentence, moves, _deeds(sentence, told.actions), roster)
        else:
            notes.unread += told.unread
            roster.add(*told.actions)


def perform(direction: Direction, roster: Roster, cast: Mapping[str, str]) -> None:
    """Play a script's direction, whose movements are settled. Leavers go their separate ways."""
    text, moves = direction
    if filling_in := _filling_in(text, cast):
        roster.add(filling_in)
        return
    if text:
        told = [] if is_staging(text) else story.read_story(text, roster.view()).actions
        _play(text, moves, _deeds(text, told), roster)
        return
    for move in moves:  # These are guesses, which never undo the host's `leave`.
        for person in move.people:
            if move.way == "in":
                roster.bring_in(person)
            else:
                roster.move(move._replace(people=(person,)))


def tell(text: str, roster: Roster, notes: Reading) -> None:
    """Play a passage of story as the story reader has it."""
    told = story.read_story(text, roster.view())
    notes.unread += told.unread
    notes.warnings += [warning for warning in told.warnings if warning not in notes.warnings]
    roster.add(*told.actions)


def _filling_in(sentence: str, cast: Mapping[str, str]) -> CatchUp | None:
    match = _FILLING_IN.fullmatch(sentence)
    teller, hearer = (cast.get(fold(name)) for name in (match.groups() if match else ("", "")))
    return CatchUp(people=(hearer,), by=teller, text=sentence) if teller and hearer else None


def _play(sentence: str, moves: list[Movement], deeds: list[Action], roster: Roster) -> None:
    """Order a sentence's movements around its deeds, so that only a doer stays to see them."""
    if deeds:
        doers = {fold(getattr(deed, "by", None) or getattr(deed, "speaker", "")) for deed in deeds}
        after = [m for m in moves if m.way == "out" and doers.intersection(map(fold, m.people))]
        for move in moves:
            if move not in after:
                roster.move(move)
        roster.add(*deeds)
        for move in after:
            roster.move(move)
        return
    covert = (move for move in moves if move.unnoticed or move.way == "hiding")
    worded = next(covert, moves[0] if len(moves) == 1 else None)
    for move in moves:
        roster.move(move, sentence if move is worded else "")
    if worded is None:
        roster.add(Happen(text=sentence, place=roster.scene))


def _deeds(sentence: str, told: list[Action]) -> list[Action]:
    """Return what is done in a sentence, wherever its doer then is."""
    deeds: list[Action] = [
        action.model_copy(update={"place": None}) if getattr(action, "place", None) else action
        for action in told
        if isinstance(action, Change | Container | Look | Say)
    ]
    if deeds and not any(deed.text for deed in deeds):
        deeds[0] = deeds[0].model_copy(update={"text": sentence})
    return deeds
