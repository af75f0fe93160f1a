"""Presence in a live message, where nothing that follows is known."""

import pytest

from tomplugin.reading.conversation import presence
from tomplugin.tracker import Tracker


@pytest.fixture
def tracker():
    return Tracker(participants=["Ana", "Ben", "Cleo"])


@pytest.mark.parametrize(
    "text",
    [
        "gotta run, bye",
        "brb",
        "Bye!",
        "Good night, everyone.",
        "I need to step out for a minute.",
        "Sorry, I have to take this call.",
        "Hang on, someone's at the door.",
        "Right, I'm off to the bar.",
        "Bye Ben, I'm heading home.",
        "*leaves*",
    ],
)
def test_a_speaker_leaves(tracker, text):
    assert presence("Ana", text, tracker.view()) == (False, True)


@pytest.mark.parametrize("text", ["I'm back", "ok back, sorry", "Hi all!", "What did I miss?"])
def test_a_speaker_arrives(tracker, text):
    assert presence("Ana", text, tracker.view()) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "I have to go to Leeds on Thursday.",
        "We need to go over the budget.",
        "I'm leaving the company in March.",
        'He just said "gotta go, bye" and hung up.',
        "If it gets worse, I'll have to leave.",
        "Do I have to go?",
        "I don't have to leave.",
        "Say goodbye to our bonus.",
        "Bye, Ben!",
        "Ben has to go.",
        "(Ben leaves)",
        "I'm back at the gym.",
        "I have to go. Just kidding.",
        "",
    ],
)
def test_other_remarks_move_nobody(tracker, text):
    assert presence("Ana", text, tracker.view()) == (False, False)


def test_a_goodbye_that_answers_another_is_not_a_departure(tracker):
    tracker.say("Ben", "I have to go, bye all.", infer_presence=True)
    tracker.say("Ana", "See you!", infer_presence=True)
    tracker.say("Cleo", "The code is 4412.", infer_presence=True)
    assert "4412" in tracker.view("Ana").text()
    assert "4412" not in tracker.view("Ben").text()
