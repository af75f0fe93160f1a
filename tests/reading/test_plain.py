import subprocess
import sys

import pytest

from tomplugin import Tracker


def claimed(text, *earlier):
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    for message in (*earlier, text):
        tracker.say("Ana", message)
    return [" / ".join(map(str, fact[:3])) for fact in tracker.view().events()[-1].facts]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("The code is 4412.", "code / value / 4412"),
        ("the code is 4412, ok?", "code / value / 4412"),
        ("Code: 4412", "Code / value / 4412"),
        ("Don't tell anyone, but the combination is 12-34-56.", "combination / value / 12-34-56"),
        ('The password is "blue moon".', "password / value / blue moon"),
        ("My PIN is 1234", "Ana's PIN / value / 1234"),
        ("The review moved to Thursday", "review / time / Thursday"),
        ("We pushed the launch to March 14.", "launch / time / March 14"),
        ("The flight leaves at 6:15 am.", "flight / time / 6:15 am"),
        ("Ben says the review has moved to Friday.", "review / time / Friday"),
        ("The offsite will be in Lisbon.", "offsite / location / Lisbon"),
        ("I put the key in the drawer", "key / location / drawer"),
        ("I think the key is in the drawer.", "key / location / drawer"),
        ("The key isn't in the drawer, it's in the safe.", "key / location / safe"),
        ("The key is in the safe, not the drawer.", "key / location / safe"),
        ("I gave the key to Ben.", "key / location / Ben"),
        ("The spare key is with Ben.", "spare key / location / Ben"),
        ("I'm at the office.", "Ana / location / office"),
        ("Tickets cost $40.", "Tickets / price / $40"),
        ("Priya is in charge of the launch.", "launch / leader / Priya"),
        ("The picnic is cancelled.", "picnic / state / cancelled"),
    ],
)
def test_a_statement_gives_its_fact(text, fact):
    assert claimed(text) == [fact]


@pytest.mark.parametrize(
    "text",
    [
        "Is the key in the drawer?",
        "is the key in the drawer",
        "The party is on Friday, right?",
        "If the key is in the drawer, we're fine.",
        "The key is not in the drawer.",
        "I didn't put the key in the drawer.",
        "Put the key in the drawer.",
        "Please move the key to the safe.",
        "Make sure the key is in the drawer.",
        "I might put the key in the drawer.",
        "I'll put the key in the drawer.",
        "I wish the key was in the drawer.",
        "Ben thinks the key is in the drawer.",
        "Ben said the code is 1234, but he was wrong.",
        "I told Ben that the code is 1234.",
        "I doubt the code is 4412.",
        "It's not true that the code is 4412.",
        "The key used to be in the drawer.",
        "Hi everyone, how's it going? Nice weather.",
        "I moved it to the safe.",
    ],
)
def test_anything_else_claims_nothing(text):
    assert claimed(text) == []


def test_a_pronoun_or_short_name_means_what_was_just_spoken_of():
    assert claimed("I changed it to 9981.", "The code is 4412.") == ["code / value / 9981"]
    assert claimed("It moved to Friday.", "The review is on Monday.") == ["review / time / Friday"]
    assert claimed("The code is 7.", "The door code is 4412.") == ["door code / value / 7"]


def test_a_pronoun_never_means_something_whispered():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    tracker.say("Ana", "The diamond is in the drawer.", to=["Ben"])
    tracker.say("Ana", "I moved it to the safe.")
    assert tracker.view("Cleo").get("diamond", "location") is None


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ben is a werewolf.", ["Ben / role / werewolf"]),
        ("I am the seer.", ["Ana / role / seer"]),
        ("Ben is evil.", ["Ben / role / evil"]),
        ("Ben's role is tanner.", ["Ben / role / tanner"]),
        ("Cleo is the spy.", ["Cleo / role / spy", "spy / value / Cleo"]),
    ],
)
def test_a_plain_claim_of_a_role_is_read(text, facts):
    assert claimed(text) == facts


def test_a_briefing_gives_its_hearer_a_role():
    tracker = Tracker(participants=["Ana", "Cleo"])
    tracker.brief("Cleo", "You are the seer.")
    assert tracker.view("Cleo").get("Cleo", "role") == "seer"


def test_plain_sentences_load_no_model():
    script = (
        "import sys, tomplugin; tomplugin.Tracker().say('Ana', 'The code is 4412.');"
        "assert 'onnxruntime' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
