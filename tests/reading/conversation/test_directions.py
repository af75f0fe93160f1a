"""Which stage directions move people."""

import pytest

from tomplugin.reading.conversation.directions import movements, own_movements

CAST = {"ana": "Ana", "ben": "Ben", "nurse": "the nurse", "dr. lee": "Dr. Lee"}
WAYS = {
    "out": [
        "Ben leaves",
        "Exit Ben",
        "Ben has left the call.",
        "ben quietly slips out",
        "Ben grabs his coat and storms off",
        "Ben gets up, waves, and heads to the bathroom",
        "Ben is called away",
        "Ben was removed from the group",
        "Ana removed Ben",
        "Ben's connection drops",
        "Ben goes to answer the door",
        "At this point Ben excuses himself",
        "Ben goes off to find a waiter",
        "The phone rings and Ben goes upstairs",
    ],
    "in": [
        "Ben joins",
        "Enter Ben",
        "Ben is back",
        "Ben's back",
        "Ten minutes later, Ben returns with coffee",
        "Ben rejoins the call",
        "Ben, out of breath, bursts in",
        "The door opens and Ben walks into the room",
        "Ana added Ben",
        "Ben pokes his head in",
        "Ben comes back from the kitchen",
        "Ben returns to his seat",
    ],
    "hiding": ["Ben is listening from the stairs", "Unknown to them, Ben hides behind the sofa"],
    "inattentive": ["Ben dozes off", "Ben puts his headphones on"],
    None: [
        "Ben laughs",
        "Ben leaves the key on the table",
        "Ben returns the book",
        "Ben goes to the window",
        "Ben joins in the laughter",
        "Ben enters the code",
        "Ben turns up the volume",
        "Ben does not leave",
        "Ben is about to leave",
        "Ben mutes his microphone",
        "Pizza arrives",
    ],
}


@pytest.mark.parametrize(("text", "way"), [(text, way) for way in WAYS for text in WAYS[way]])
def test_a_direction_moves_its_subject_or_nobody(text, way):
    found = [(move.people, move.way) for move in movements(text, CAST)]
    assert found == ([(("Ben",), way)] if way else [])


def test_several_people_move_at_once():
    moves = movements("Ana, Dr. Lee and the nurse leave as Cleo arrives", CAST)
    assert [move[:2] for move in moves] == [
        (("Ana", "Dr. Lee", "the nurse"), "out"),
        (("Cleo",), "in"),
    ]


def test_a_note_in_a_turn_moves_only_its_speaker():
    assert own_movements("Ana", "Enough! *slams the door and leaves*") == (False, True)
    assert own_movements("Ana", "Look. (Ben leaves) (Cleo enters)") == (False, False)
    assert own_movements("Ana", "The plan (back in May) was to move (out)") == (False, False)
