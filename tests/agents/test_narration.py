"""A narrated line brings no word from an event that its audience missed."""

import pytest

from tomplugin import Person, Tracker
from tomplugin.agents import act, enter, leave, narrate, prompt_for, say
from tomplugin.beliefs.actions import Attend, Change

APART = [enter(["Ana", "Cleo"], "hall"), enter("Dev", "lab")]
KEY = narrate("Ana put the key in the box.")
POISON = narrate("Dev put the poison in the flask.")
FORGED = act(Change(subject="forged will", attribute="location", value="safe", by="Ana"))
MOVE = narrate("Ana moved it to the drawer.")
ZED = narrate("Zed entered the hall. Zed put the key in the box.")


def prompt(messages):
    given = prompt_for(messages, "Cleo", participants=["Ana", "Cleo", "Dev"])
    return [(message.type, message.content) for message in given]


@pytest.mark.parametrize(
    "before, hidden, after",
    [
        ([*APART, KEY], POISON, [MOVE]),
        ([*APART, KEY], POISON, [narrate("Ana moved it to the drawer. Dev sat down.")]),
        ([leave("Cleo")], FORGED, [enter("Cleo"), narrate("Ana put the will on the table.")]),
        (APART, say("Zed Patel", "Hi.", to="Ana"), [ZED]),
        (APART, enter("Zed Patel", "lab"), [ZED]),
        ([*APART, leave("Cleo")], say("Zed Patel", "Hi.", to="Ana"), [ZED, enter("Cleo", "hall")]),
        (APART, say("ZED", "Hi.", to="Ana"), [ZED]),
        (APART, say(Person("U7", "Zed Patel"), "Hi.", to="Ana"), [ZED]),
    ],
)
def test_a_line_is_read_in_what_its_audience_shares(before, hidden, after):
    assert prompt([*before, hidden, *after]) == prompt([*before, *after])


def test_each_audience_keeps_its_own_context():
    tracker = Tracker()
    tracker.enter(["Ana", "Cleo"], "hall")
    tracker.enter("Dev", "lab")
    tracker.read("Ana put the key in the box.")
    tracker.read("Dev put the poison in the flask.")
    tracker.read("Ana moved it to the drawer.", id="s")
    assert tracker.view("Cleo").get("key", "location") == "drawer"
    tracker.edit("s", "Ana moved it to the bag.")
    assert tracker.view("Cleo").get("key", "location") == "bag"
    assert tracker.view().get("poison", "location") == "flask"


@pytest.mark.parametrize(
    "history",
    [
        [
            narrate(
                "Cleo left. Ana put the poison in the flask. Cleo came back. Ana put it in the bag."
            )
        ],
        [
            act(Attend(people=("Cleo",), attentive=False)),
            narrate("Ana put the poison in the flask."),
            act(Attend(people=("Cleo",), attentive=True)),
            MOVE,
        ],
    ],
)
def test_within_one_story_or_after_a_doze_the_fact_is_withheld(history):
    assert "poison" not in str(prompt(history))
    assert '"poison", "location"' in str(prompt_for(history, "Ana", participants=["Ana", "Cleo"]))


def test_a_hiding_place_is_known_only_to_those_who_came_across_it():
    tracker = Tracker()
    tracker.read(
        "Ana and Ben were in the kitchen. Ana put the ring in the box. Ben left the kitchen. "
        "Ana hid the ring in the secret compartment. Ana hid the diary under the loose floorboard. "
        "Ben came back to the kitchen."
    )
    for view in (tracker.view("Ben"), tracker.view("Ana", "Ben")):
        assert {belief.subject for belief in view.beliefs()} == {"Ana", "Ben", "box", "ring"}
    assert tracker.view("Ana").get("secret compartment", "location") == "kitchen"
    tracker.say("Ana", "Mind the secret compartment!")
    tracker.leave("Ben")
    tracker.enter("Ben")
    assert tracker.view("Ben").get("secret compartment", "location") == "kitchen"
