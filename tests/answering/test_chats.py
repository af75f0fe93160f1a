"""Everyday questions about a chat, with its facts read and with none read."""

import pytest

from tomplugin import Tracker
from tomplugin.agents.tools import reports
from tomplugin.answering import answer
from tomplugin.answering.facts.gaps import missed_events
from tomplugin.errors import QuestionError

pytestmark = pytest.mark.usefixtures("by_meaning")

LINES = [
    ("Maya", "The launch is on Tuesday.", None, [("launch", "time", "Tuesday")]),
    ("Maya", "Pro is $49/mo", None, [("Pro", "price", "$49/mo")]),
    ("Tom", "team meeting is at 3pm", None, [("team meeting", "time", "3pm")]),
    ("Tom", "we need to talk about the budget", None, []),
    ("Lena", "someone should fix the printer", None, []),
    ("Lena", "what did the auditors find?", None, []),
    ("Cleo", "I'll take the pricing page", None, [("pricing page", "owner", "Cleo")]),
    ("Tom", "I want a longer trial", None, [("Tom", "wants", "longer trial")]),
    ("Tom", "staging is down", None, [("staging", "state", "down")]),
    ("Maya", "ok, pushing launch to Thursday", "away", [("launch", "time", "Thursday")]),
    ("Maya", "talked to finance, we're bumping Pro to $59", "away", [("Pro", "price", "$59")]),
    ("Tom", "The auditors flagged two unsigned invoices.", "away", []),
]


def team(read):
    tracker = Tracker(participants=["Cleo", "Lena", "Maya", "Tom"])
    for speaker, text, away, facts in LINES:
        to = ["Cleo", "Maya", "Tom"] if away else None
        tracker.say(speaker, text, to=to, facts=facts if read else [])
    return tracker


@pytest.fixture(scope="module", params=["read", "unread"])
def either(request):
    return team(request.param == "read")


@pytest.fixture(scope="module")
def read():
    return team(True)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When does Lena think the launch is?", "Tuesday"),
        ("When does Tom think the launch is?", "Thursday"),
        ("Does Lena know when the launch is?", "no"),
        ("Does Tom know when the launch is?", "yes"),
        ("Does Lena know the launch moved?", "no"),
        ("Does Lena know that the launch has been postponed?", "no"),
        ("Does Tom know the launch moved?", "yes"),
        ("Does Maya know the launch moved?", "yes"),
        ("Does Lena know that the launch is on Thursday?", "no"),
        ("Does Lena know that the launch is on Tuesday?", "no"),
        ("Does Lena know about the launch?", "yes"),
        ("Does Lena know about the merger?", "no"),
        ("Does Lena know what the auditors found?", "no"),
        ("Does Cleo know what the auditors found?", "yes"),
        ("Does Lena know how much the budget is?", "no"),
        ("Who still thinks the launch is on Tuesday?", "Lena"),
        ("Who still thinks Pro is $49?", "Lena"),
        ("Who knows that Pro costs $59?", "Cleo, Maya, Tom"),
        ("Who knows how much Pro costs?", "Cleo, Maya, Tom"),
        ("Who hasn't heard that the launch is on Thursday?", "Lena"),
        ("Who needs to be told that the launch moved?", "Lena"),
    ],
)
def test_the_old_value_or_the_topic_is_not_knowing(either, question, expected):
    assert either.ask(question).text == expected


@pytest.mark.parametrize(
    "question",
    [
        "Who does Maya suspect?",
        "Who does Maya think?",
        "What does Lena think the budget is?",
        "When does Lena think the board meeting is?",
        "When does Lena think the launch party is?",
        "Who does Tom think will fix the printer?",
        "Who does Tom think owns the launch?",
        "What does Maya think Lena wants?",
        "What did Tom say about the merger?",
        "How much does Tom think Basic costs?",
    ],
)
def test_a_question_with_no_answer_is_unknown(either, question):
    found = either.ask(question)
    assert (found.text, found.latest_word, found.source) == ("unknown", None, "sentences")


@pytest.mark.parametrize(
    ("question", "word", "speaker"),
    [
        ("When is the launch?", "Thursday", "Maya"),
        ("How much is Pro?", "$59", "Maya"),
        ("What does Pro cost?", "$59", "Maya"),
        ("What's the new price?", "$59", "Maya"),
        ("What's the latest on the launch?", "Thursday", "Maya"),
        ("Who owns the pricing page?", "Cleo", "Cleo"),
        ("Who's doing the pricing page?", "Cleo", "Cleo"),
        ("Who has the pricing page?", "Cleo", "Cleo"),
        ("Who is responsible for the pricing page?", "Cleo", "Cleo"),
        ("What is Cleo working on?", "pricing page", "Cleo"),
        ("What is the status of staging?", "down", "Tom"),
    ],
)
def test_reality_is_unknown_but_has_a_latest_word(read, question, word, speaker):
    found = read.ask(question)
    assert (found.text, found.latest_word, found.said_by) == ("unknown", word, speaker)
    assert reports.reply(answer(question, read.view("Tom"))) == f"{word}, according to {speaker}."


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is out of date?", "Lena"),
        ("Who has stale beliefs about the launch?", "Lena"),
        ("Who is out of date on staging?", "nobody"),
        ("Who knows the new price?", "Cleo, Maya, Tom"),
        ("Does Lena know who owns the pricing page?", "yes"),
        ("Does Lena think Tom owns the pricing page?", "no"),
        ("What does Maya think Tom wants?", "longer trial"),
    ],
)
def test_recorded_facts_decide(read, question, expected):
    found = read.ask(question)
    assert (found.text, found.source) == (expected, "beliefs")


def test_wording_is_never_passed_off_as_a_fact():
    unread = team(False)
    for question in ("Does Lena know when the launch is?", "Who knows that Pro costs $59?"):
        assert unread.ask(question).source == "sentences"
    assert unread.ask("When is the launch?").latest_word == "Thursday"


def test_a_change_that_was_not_read_outdates_the_fact():
    chat = Tracker(participants=["Ana", "Ben", "Cleo"])
    chat.say("Ana", "The review is on Monday.", facts=[("review", "time", "Monday")])
    chat.say("Ana", "review slipped to Friday, sorry", to=["Ben"], facts=[])
    chat.say("Ben", "should we move the review to Saturday?", facts=[])
    found = chat.ask("When does Ben think the review is?")
    assert (found.text, found.source) == ("Friday", "sentences")
    assert chat.ask("Who knows when the review is?").text == "Ana, Ben"
    assert chat.ask("Who still thinks the review is on Monday?").text == "Cleo"


def test_the_tools_and_ask_agree(either):
    view = either.view("Maya")
    assert reports.who_knows(view, "Pro costs $59") == (
        "Has seen or heard this: Cleo, Maya and Tom.\nBelieves otherwise: Lena."
    )
    assert answer("Who knows that Pro costs $59?", view).text == "Cleo, Maya, Tom"
    assert reports.who_knows(view, "The launch is on Tuesday.").startswith("Still believes this")
    missed = [event.line for event in missed_events(view, "Lena")]
    assert answer("What did Lena miss?", view).evidence == missed
    stale = sorted({wrong.person for wrong in reports.stale(view)})
    assert answer("Who is out of date?", view).text == (", ".join(stale) or "nobody")


def test_two_things_with_a_price_are_not_guessed_between():
    chat = team(True)
    chat.say("Tom", "Basic is $9", facts=[("Basic", "price", "$9")])
    found = chat.ask("What does Cleo think the price is?")
    assert (found.text, found.reason) == ("unknown", "That could be about 'Basic' or 'Pro'.")


def test_suspicion_and_trust_are_read_off_role_claims():
    game = Tracker(participants=["Ana", "Ben", "Cleo", "Dev"])
    game.say("Ana", "Dev is sus", facts=[("Dev", "role", "evil")])
    game.say("Ana", "I trust Ben", facts=[("Ben", "role", "good")])
    game.say("Ben", "Cleo is a werewolf", facts=[("Cleo", "role", "werewolf")])
    assert game.ask("Who does Ana suspect?").text == "Dev"
    assert game.ask("Who does Ana trust?").text == "Ben"
    assert game.ask("Who does Ben suspect?").text == "Cleo"
    assert game.ask("Who does Dev suspect?").text == "unknown"
    assert game.ask("Who does Ana think is the werewolf?").text == "Cleo"
    assert game.ask("What does Ana think Cleo's role is?").text == "werewolf"


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I'll be in the office.", "no"),
        ("I'm going to be in the office.", "no"),
        ("Heading to the office.", "no"),
        ("I am in the office. I'll call you.", "yes"),
    ],
)
def test_a_plan_is_not_a_lie(said, expected):
    tracker = Tracker()
    tracker.enter(["Mira", "Otto"], "gallery")
    tracker.say("Mira", said, facts=[("Mira", "location", "office")])
    assert tracker.ask("Did Mira lie?").text == expected


def test_people_are_taken_at_their_word_on_their_own_wishes(read):
    found = read.ask("What does Tom want?")
    assert (found.text, found.said_by) == ("longer trial", "Tom")


@pytest.mark.parametrize(("said", "asked"), [("wed at 2pm", "Wednesday"), ("Saturday", "Sat")])
def test_a_day_is_the_same_when_cut_short(said, asked):
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    tracker.say("Ana", f"demo: {said}", facts=[("demo", "time", said)])
    tracker.say("Ana", "demo: Friday", to="Ben", facts=[("demo", "time", "Friday")])
    assert tracker.ask(f"Who still thinks the demo is on {asked}?").text == "Cleo"


@pytest.mark.parametrize("question", ["What is the budget?", "Who is the CEO?"])
def test_a_matter_that_never_came_up_is_unknown(read, question):
    assert read.ask(question).text == "unknown"


def test_a_question_about_the_wider_world_is_refused(read):
    with pytest.raises(QuestionError):
        read.ask("What is the capital of Peru?")


@pytest.mark.parametrize(
    ("information", "lena", "cleo"),
    [
        ("The audit turned up a pair of invoices with no signature.", "no", "yes"),
        ("What did the auditors find? Two invoices had not been signed.", "no", "yes"),
        ("The price of Pro is going up to $59.", "no", "yes"),
        ("Tom would like the trial period to be extended.", "yes", "yes"),
    ],
)
def test_information_is_traced_to_the_lines_that_gave_it(either, information, lena, cleo):
    asked = "Does {} know this information? " + information
    assert [either.ask(asked.format(one)).text for one in ("Lena", "Cleo")] == [lena, cleo]
