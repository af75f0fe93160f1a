from itertools import permutations

import pytest

from tomplugin import Tracker
from tomplugin.answering import holds, support
from tomplugin.beliefs.actions import Happen, Witnesses
from tomplugin.beliefs.facts import Fact

pytestmark = pytest.mark.usefixtures("by_meaning")


@pytest.mark.parametrize(
    ("person", "statement", "expected"),
    [
        ("Ana", "Cleo did not pass her driving exam.", "yes"),
        ("Ben", "Cleo did not pass her driving exam.", "no"),
        ("Ana", "Cleo passed her driving test.", "no"),
        ("Cleo", "Ben's lawyer is preparing a letter.", "yes"),
        ("Cleo", "Ben has won the lottery.", "no"),
    ],
)
def test_information_is_known_in_other_words(chat, person, statement, expected):
    assert chat.ask(f"Does {person} know this information? {statement}").text == expected


def test_being_filled_in_later_counts(chat):
    chat.say("Ana", "While you were out, Cleo said she failed her driving exam.")
    assert chat.ask("Does Ben know that Cleo failed her driving test?").text == "yes"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("The code is 4412.", "yes"),
        ("The code is 1111.", "no"),
        ("The meeting is at 3pm.", "no"),
        ("Ben thinks that the meeting is at 3pm.", "yes"),
        ("Ben knows the code.", "no"),
        ("Ben bought a new car.", "unknown"),
        ("Ana failed her driving test.", "unknown"),
        ("The landlord burned the letter and the lease.", "unknown"),
    ],
)
def test_a_view_holds_a_statement_or_its_opposite_or_neither(chat, statement, expected):
    found = holds(statement, chat.view("Cleo"))
    assert found.text == expected
    assert bool(found.evidence) == (expected != "unknown")


def test_support_scores_plain_texts():
    secret = "Cleo failed her driving test."
    assert support(secret, ["Hello.", "Cleo flunked the driving exam, sadly."]) > 0.55
    assert support(secret, ["The weather is lovely today."]) < 0.2
    assert support(secret, []) == 0


def test_an_account_is_chosen_only_by_those_who_heard_it(chat):
    for person, expected in [("Ana", 0), ("Ben", 1)]:
        choices = [
            f"{person} believes that Cleo was unsuccessful in her driving test.",
            f"{person} has no idea how it went.",
        ]
        question = f"What does {person} believe about Cleo's test?"
        assert {chat.ask(question, order).text for order in permutations(choices)} == {
            choices[expected]
        }


def test_of_rival_accounts_the_last_one_perceived_stands():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.record(
        [
            Happen(text="The pond is frozen solid."),
            Happen(text="The sun thaws the frozen pond.", witnesses=Witnesses(missed=("Ben",))),
        ]
    )
    for choices in permutations(["The pond is frozen.", "The pond has thawed."]):
        asked = "Does {} believe that the pond is frozen or thawed?"
        assert tracker.ask(asked.format("Ana"), choices).text == "The pond has thawed."
        assert tracker.ask(asked.format("Ben"), choices).text == "The pond is frozen."


def test_a_state_that_a_reader_inferred_outweighs_an_older_sentence():
    tracker = Tracker(participants=["Ana"])
    drained = Happen(text="A crack drains the jug.", facts=(Fact("jug", "state", "empty"),))
    tracker.record([Happen(text="The jug is full."), drained])
    assert tracker.ask("Does Ana believe the jug is full or empty?").text == "empty"


def test_on_and_off_are_told_apart():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.record([Happen(text="Ana switched the heater on.")])
    tracker.leave("Ana")
    tracker.record([Happen(text="Ben turned it off.")])
    asked = "Does {} think the heater is on or off?"
    assert [tracker.ask(asked.format(one)).text for one in ("Ana", "Ben")] == ["on", "off"]


def test_when_no_choice_fits_the_answer_is_unknown(story):
    found = story.ask("Where will Ben look for the key?", ["the garage", "the moon"])
    assert found.text == "unknown"
    assert "none of the choices" in found.reason
