"""Stories, transcripts and mixes of the two, through the tracker."""

import pytest

from tomplugin.tracker import Tracker


def read(text, **options):
    tracker = Tracker(**options)
    tracker.read(text)
    return tracker


def test_a_story_goes_to_the_story_reader():
    tracker = read(
        "Ana and Ben entered the hall. Ana put the key in the box. Ben left the hall. "
        "Ana moved the key to the bag."
    )
    assert tracker.view("Ben").get("key", "location") == "box"
    assert tracker.view().get("key", "location") == "bag"


def test_a_story_goes_on_between_turns():
    tracker = read(
        "Ana, Ben and Cleo are in the kitchen. Ana puts the key in the box.\n"
        "Ben: Nice box.\n"
        "Ben leaves the kitchen. Ana moves the key to the drawer.\n"
        "Cleo: The code is 4412.\n"
        "Ben: I'm back.\n"
        "Ana: Lunch is ready."
    )
    assert tracker.view("Cleo").get("key", "location") == "drawer"
    assert tracker.view("Ben").get("key", "location") == "box"
    assert tracker.view().get("Ben", "location") == "kitchen"
    assert "4412" not in tracker.view("Ben").text()
    assert "Lunch" in tracker.view("Ben").text()


def test_a_story_can_take_speakers_to_another_room():
    tracker = read(
        "Ana, Ben and Cleo are in the kitchen.\n"
        "Cleo: Who wants tea?\n"
        "Ana and Ben go to the garden.\n"
        "Ana: The code is 4412.\n"
        "Ben: Thank you."
    )
    assert tracker.view("Ben").get("code", "value") == "4412"
    assert "4412" not in tracker.view("Cleo").text()


@pytest.mark.parametrize(
    "direction",
    [
        "(Ben leaves)\n(Ana moves the key to the drawer)",
        "(Ben leaves. Ana moves the key to the drawer.)",
        "(After Ben leaves, Ana moves the key to the drawer)",
    ],
)
def test_a_direction_is_seen_by_those_still_there(direction):
    tracker = read(f"Ana: Watch.\nBen: I am.\n(Ana puts the key in the box)\n{direction}")
    assert tracker.view("Ben").get("key", "location") == "box"
    assert tracker.view("Ana").get("key", "location") == "drawer"
    assert "drawer" not in tracker.view("Ben").text()


def test_being_filled_in_gives_what_was_said_openly():
    tracker = read(
        "Ana: Let us begin.\nBen: brb\nCleo: The code is 4412.\nCleo (to Ana): He snores.\n"
        "Ben: back\n(Ana fills Ben in)"
    )
    assert "4412" in tracker.view("Ben").text()
    assert "snores" not in tracker.view("Ben").text()


def test_a_pronoun_is_resolved_from_what_all_its_hearers_heard():
    tracker = read("Ana: The key is in the box.\nBen: Good.\nAna: I moved it to the safe.")
    assert tracker.view("Ben").get("key", "location") == "safe"


def test_a_pronoun_never_carries_a_secret_noun_into_the_open():
    tracker = read(
        "Cleo: Morning.\nAna (to Ben): The ring is in the box.\nAna: I moved it to the safe."
    )
    assert "ring" not in repr([event.facts for event in tracker.view("Cleo").events()])


def test_an_eavesdropper_hears_without_being_known_to():
    tracker = read(
        "Ana: Close the door.\nBen: Done.\n(Cleo listens at the door)\nAna: The code is 4412."
    )
    assert "4412" in tracker.view("Cleo").text()
    assert "Cleo" not in tracker.view("Ana").text()


def test_a_second_transcript_goes_on_from_the_first():
    tracker = read("Ana: Hello.\nBen: Hello.\nCleo: I have to go, bye all.")
    tracker.read("Ana: The code is 4412.\nCleo: I'm back.\nBen: Lunch is ready.")
    assert "4412" not in tracker.view("Cleo").text()
    assert "Lunch" in tracker.view("Cleo").text()


def test_wording_does_not_undo_the_hosts_leave():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.leave("Ben")
    tracker.read("Ben: I'm back! *enters*\nAna: The code is 4412.")
    assert "4412" not in tracker.view("Ben").text()


def test_a_declared_participant_who_is_said_to_join_was_not_there_before():
    tracker = read("Ana: The code is 4412.\n(Ben joins)\nBen: Hi.", participants=["Ana", "Ben"])
    assert "4412" not in tracker.view("Ben").text()


def test_a_request_for_secrecy_is_marked():
    tracker = read("Ana: Don't tell Cleo, but I'm moving.\nBen: Where to?")
    assert [event.secret for event in tracker.view().events()] == [True, False]


def test_a_conversation_in_another_language_keeps_its_asides_and_gets_a_warning():
    tracker = Tracker()
    reading = tracker.read("小明：我们明天开会。\n小红：好的。\n小明 (to 小刚)：密码是四四一二。")
    assert "English" in reading.warnings[0]
    assert "密码" in tracker.view("小刚").text()
    assert "密码" not in tracker.view("小红").text()
