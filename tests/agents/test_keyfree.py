"""What the shared assistant takes a message to ask, when it has no model."""

from functools import partial

import pytest

from tomplugin import Tracker
from tomplugin.agents.assistant import shared_assistant

STALE = "Kit still thinks the rehearsal is on Thursday, but the rehearsal is on Saturday."


@pytest.fixture
def post():
    tracker = Tracker(participants=["Ida", "Joe", "Kit", "Aide"])
    tracker.join("band", "Ida", "Joe", "Kit", "Aide")
    say = partial(tracker.say, channel="band")
    say("Ida", "The rehearsal is on Thursday.", facts=[("rehearsal", "time", "Thursday")])
    say("Joe", "I want a new amp", facts=[("Joe", "wants", "new amp")])
    tracker.leave("Kit")
    say("Ida", "It moved to Saturday.", facts=[("rehearsal", "time", "Saturday")])
    aide = shared_assistant(tracker=tracker)

    def post(speaker, text, **how):
        where = how or {"channel": "band"}
        return aide.invoke({"post": {"speaker": speaker, "text": text, **where}})["reply"]

    return post


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Did we miss the last train?", None),
        ("Is the setlist outdated?", None),
        ("Has anyone seen the recap video?", None),
        ("Aide, is anyone out of date?", STALE),
        ("Aide, who has stale info?", STALE),
        ("Aide, is Ida out of date?", "no"),
        ("Aide, when is the rehearsal", "Saturday, according to Ida."),
        ("Aide, when is the rehearsal? thanks!", "Saturday, according to Ida."),
        ("Aide, what do I want?", "new amp, according to Joe."),
    ],
)
def test_a_keyword_alone_is_no_request_and_a_question_needs_no_mark(post, text, expected):
    assert post("Joe", text) == expected


def test_a_catch_up_is_for_the_person_who_is_named(post):
    assert "Saturday" in post("Joe", "Aide, what did Kit miss?")
    assert "Saturday" in post("Kit", "did I miss anything?", direct=True)


def test_the_asker_is_not_taken_for_the_assistant(post):
    assert post("Kit", "Do I know when the rehearsal is?", direct=True) == "no"
