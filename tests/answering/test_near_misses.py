"""Questions that come close to what a chat says, and must not be answered by it."""

import pytest

from tomplugin import Tracker
from tomplugin.errors import QuestionError

pytestmark = pytest.mark.usefixtures("by_meaning")

MOVE = "Ida: The rehearsal moved to Saturday."


@pytest.fixture
def band():
    tracker = Tracker(participants=["Ida", "Joe", "Kit"])
    tracker.say("Ida", "The rehearsal is on Thursday.", facts=[("rehearsal", "time", "Thursday")])
    tracker.say("Joe", "The soundcheck is at 6pm.", facts=[("soundcheck", "time", "6pm")])
    tracker.say("Joe", "The van hire is $240.", facts=[("van hire", "price", "$240")])
    tracker.say("Kit", "Was the poster printed?", facts=[])
    tracker.leave("Kit")
    tracker.say(
        "Ida", "The rehearsal moved to Saturday.", facts=[("rehearsal", "time", "Saturday")]
    )
    tracker.say("Joe", "The radio interview was cancelled.", facts=[])
    return tracker


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What did Kit miss about the rehearsal?", MOVE),
        ("What doesn't Kit know about the rehearsal?", MOVE),
        ("What did Kit miss about the soundcheck?", "nothing"),
        ("What did Kit miss about the tour?", "unknown"),
        ("Did Joe miss anything?", "nothing"),
        ("Who missed the rehearsal change?", "Kit"),
        ("Who is out of date on the rehearsal date?", "Kit"),
        ("Who is out of date on the soundcheck time?", "nobody"),
        ("Is Kit out of date?", "yes"),
        ("Is Joe out of date?", "no"),
        ("Who knows the date of the rehearsal?", "Ida, Joe"),
        ("Does Joe know the rehearsal's new date?", "yes"),
        ("Who knows the soundcheck was cancelled?", "nobody"),
        ("Who knows the radio interview was cancelled?", "Ida, Joe"),
        ("Who knows the poster was printed?", "nobody"),
    ],
)
def test_an_answer_keeps_to_what_was_asked(band, question, expected):
    assert band.ask(question).text == expected


def test_a_question_that_was_confirmed_is_known():
    tracker = Tracker(participants=["Ida", "Joe"])
    tracker.say("Ida", "Was the poster printed?", facts=[])
    tracker.say("Joe", "yep", facts=[])
    assert tracker.ask("Does Ida know the poster was printed?").text == "yes"


def test_what_was_missed_is_never_answered_from_what_was_heard(band):
    try:
        found = band.ask("What did Kit miss in the rehearsal?").text
    except QuestionError:
        found = ""
    assert "Thursday" not in found


@pytest.mark.parametrize(
    "question",
    [
        "Who moved the rehearsal?",
        "When was the van hire paid?",
        "When does the rehearsal finish?",
        "When was the rehearsal announced?",
        "How much was last year's van hire?",
    ],
)
def test_a_value_of_another_kind_or_time_is_not_the_latest_word(band, question):
    found = band.ask(question)
    assert (found.text, found.latest_word) == ("unknown", None)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who accused Kit of being a spy?", "Ida"),
        ("Who accused Kit?", "Ida, Joe"),
        ("Who suspects Kit?", "Ida"),
        ("Who trusts Kit?", "Joe"),
        ("Who accused Kit of lying?", "Joe"),
        ("Who accused Kit of theft?", "unknown"),
        ("Who accused Ida?", "unknown"),
    ],
)
def test_accusers_are_those_who_made_the_claim(question, expected):
    table = Tracker(participants=["Ida", "Joe", "Kit"])
    table.say("Ida", "Kit is a spy", facts=[("Kit", "role", "spy")])
    table.say("Joe", "Kit is lying", facts=[("Kit", "role", "evil")])
    table.say("Joe", "fine, I believe Kit", facts=[("Kit", "role", "good")])
    assert table.ask(question).text == expected
