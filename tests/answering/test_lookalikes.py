import pytest

from tomplugin import Tracker


def word_on(line, question):
    tracker = Tracker(participants=["Ana", "Ben"])
    for text in (line, "lovely weather, everyone"):
        tracker.say("Ana", text)
    found = tracker.ask(question)
    return found.latest_word or found.text


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("budget meeting is monday 2pm", "When is the budget vote?"),
        ("budget meeting is monday 2pm", "What day is budget planning?"),
        ("budget meeting is monday 2pm", "When does Ben think the budget vote is?"),
        ("budget meeting is monday 2pm", "When is the budget meeting debrief?"),
        ("budget meeting is monday 2pm, before the vote", "When is the budget vote?"),
        ("The launch is on Friday.", "When is the launch review?"),
        ("The launch is on Friday.", "When will the launch test be?"),
        ("birthday party is on friday", "When is launch party?"),
        ("Gold plan is $30/mo", "How much is Gold support?"),
        ("The travel budget is $900.", "How much is the travel spend?"),
        ("team lunch is at the pub", "Where is the team walk?"),
        ("team lunch is at the pub", "Where is the team lunch review?"),
        ("Ben owns the search page", "Who owns the search fix?"),
        ("Ben owns the launch", "Who owns the launch review?"),
    ],
)
def test_a_line_about_something_alike_is_no_answer(line, question):
    assert word_on(line, question) == "unknown"


@pytest.mark.parametrize(
    ("line", "question", "word"),
    [
        ("budget meeting is monday 2pm", "When does the budget meeting start?", "monday 2pm"),
        ("budget meeting is monday 2pm", "When is the budget meeting happening?", "monday 2pm"),
        ("The launch is on Friday.", "When is the launch held?", "Friday"),
        ("The launch is on Friday.", "When is the launch due?", "Friday"),
        ("The ferry departs at 6pm.", "When does the ferry leave?", "6pm"),
    ],
)
def test_a_verb_after_the_subject_need_not_be_in_the_line(line, question, word):
    assert word_on(line, question) == word
