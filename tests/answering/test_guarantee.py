"""What Cleo is answered depends only on what Cleo perceived."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.models import FakeModel

from tomplugin import TomError, Tracker
from tomplugin.answering import answer, answer_by_model

OPEN = [
    lambda t: t.say("Ana", "The meeting is at 3pm."),
    lambda t: t.say("Ben", "The code is 1234.", to=["Cleo"]),
    lambda t: t.change("key", "location", "box", by="Cleo"),
    lambda t: t.say("Cleo", "I am selling my boat.", to=["Ana"]),
]
HIDDEN = [
    lambda t: t.say("Ana", "The code is 4412.", to=["Ben"]),
    lambda t: t.say("Ana", "The meeting has moved to 5pm.", to=["Ben"]),
    lambda t: t.say("Ana", "The key is in the vault. Cleo is selling her boat.", to=["Ben"]),
    lambda t: t.say("Zelda", "The keys and the ruby are in the attic.", to=["Ben"]),
]
QUESTIONS = [
    "What is the code?",
    "What does Ben think the code is?",
    "Does Ana know the code?",
    "Who knows about the boat?",
    "Who knows that the code is 4412?",
    "Where will Ben look for the key?",
    "Where are the keys?",
    "Where is the rubby?",
    "Where was the key before the meeting moved?",
    "Does Ben think the meeting is at 3pm or 5pm?",
    "Does Ben know this information? Cleo wants to sell her yacht.",
    "Where does Zelda think the key is?",
    "Where is Zelda?",
    "What did Ben miss?",
    "What did I miss?",
    "What does Ben know?",
    "Who has a false belief?",
    "How does Ben feel?",
]


def replies(steps):
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    for step in steps:
        step(tracker)
    view, model, seen = tracker.view("Cleo"), FakeModel("unknown"), []
    for question in QUESTIONS:
        for ask in (answer, lambda *given: answer_by_model(*given, None, model)):
            try:
                seen.append(ask(question, view))
            except TomError as error:
                seen.append(repr(error))
    return seen, model.texts


@pytest.mark.usefixtures("by_meaning")
@settings(max_examples=25)
@given(st.lists(st.sampled_from(OPEN + HIDDEN), min_size=2, max_size=8))
def test_hidden_events_change_no_answer_reason_error_or_prompt(steps):
    assert replies(steps) == replies([step for step in steps if step in OPEN])


def test_a_reason_is_given_only_to_a_view_that_knows_it(chat):
    question = "What does Ben think the code is?"
    assert "not among" in answer(question, chat.view("Cleo")).reason
    own = answer(question, chat.view("Ben"))
    assert (own.evidence, own.reason) == ([], "Nothing that Ben perceived settles this.")
