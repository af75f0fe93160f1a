"""The narrator's part of a transcript: who moves, and what else happens between turns."""

from collections.abc import Iterator
from typing import NamedTuple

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
from tomplugin.beliefs.views import View
from tomplugin.reading import story
from tomplugin.reading.conversation.directions import Movement, movements
from tomplugin.reading.reader import Reading


class Move(NamedTuple):
    """A movement, with the words that those there get for it."""

    movement: Movement
    text: str = ""
    own: bool = False
    """It rests on the mover's own words, not the narrator's."""


def stage_directions(
    text: str, cast: dict[str, str], context: View, notes: Reading
) -> Iterator[Move | Action]:
    """Read narration as directions for one scene, which people are either in or out of.

    `cast` gains the people who move, and `notes` the sentences that were not understood.
    """
    for sentence in story.sentences(text):
        told = story.read_story(sentence, context)
        moves = movements(sentence, cast) or [
            Movement(action.people, "out") for action in told.actions if isinstance(action, Leave)
        ]
        cast |= {
            fold(name): name for move in moves for name in move.people if fold(name) not in cast
        }
        if moves:
            yield from _with_moves(sentence, moves, told.actions)
        elif any(isinstance(action, Enter) for action in told.actions):
            yield from _deeds(sentence, told.actions) or [Happen(text=sentence)]
        else:
            notes.unread += told.unread
            yield from told.actions


def _with_moves(
    sentence: str, moves: list[Movement], told: list[Action]
) -> Iterator[Move | Action]:
    """Order a sentence's movements around its deeds, so that only a doer stays to see them."""
    if deeds := _deeds(sentence, told):
        doers = {fold(getattr(deed, "by", None) or getattr(deed, "speaker", "")) for deed in deeds}
        after = [m for m in moves if m.way == "out" and doers.intersection(map(fold, m.people))]
        yield from (Move(move) for move in moves if move not in after)
        yield from deeds
        yield from map(Move, after)
        return
    covert = (move for move in moves if move.unnoticed or move.way == "hiding")
    worded = next(covert, moves[0] if len(moves) == 1 else None)
    for move in moves:
        yield Move(move, sentence if move is worded else "")
    if worded is None:
        yield Happen(text=sentence)


def _deeds(sentence: str, told: list[Action]) -> list[Action]:
    deeds: list[Action] = [
        action for action in told if isinstance(action, CatchUp | Change | Container | Look | Say)
    ]
    if deeds and not any(deed.text for deed in deeds):
        deeds[0] = deeds[0].model_copy(update={"text": sentence})
    return deeds
