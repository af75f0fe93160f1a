import random
import re

import pytest

from tomplugin import Tracker
from tomplugin.beliefs.world import World
from tomplugin.english.lexicon import GRAMMAR, MODIFIERS, NOUNS, VERBS
from tomplugin.reading.story import claims, read_story


def reading(text):
    return read_story(text, World().view())


def told(*steps, participants=("Ana", "Ben", "Cleo")):
    tracker = Tracker(participants=list(participants))
    for step in steps:
        tracker.read(step)
    return tracker


def key(tracker, *chain):
    return tracker.view(*chain).get("key", "location")


@pytest.mark.parametrize(
    "arrival",
    [
        "Ben entered the hall.",
        "Ben is in the hall",
        "Ben made his way into the hall.",
        "Ben showed up in the hall.",
        "Into the hall walked Ben.",
        "The hall was entered by Ben.",
        "Ben can be found in the hall.",
        "Ben zigzagged into the hall.",
    ],
)
def test_arrivals(arrival):
    tracker = told(f"Ana entered the hall.\n{arrival}", participants=())
    assert tracker.view("Ana").get("Ben", "location") == "hall"


@pytest.mark.parametrize(
    "departure",
    [
        "Ben leaves",
        "Ben exited the hall.",
        "Ben popped out.",
        "Ben went to fetch his coat.",
        "Ben made a hasty exit.",
        "Ben is no longer in the hall.",
        "Ben was called away.",
        "Ana sent Ben out.",
        "Ben went to the garden.",
    ],
)
def test_departures(departure):
    start = "Ana and Ben entered the hall. The key is in the box."
    tracker = told(f"{start}\n{departure}\nAna moved the key to the bag.", participants=())
    assert (key(tracker, "Ben"), key(tracker, "Ana"), key(tracker, "Ana", "Ben")) == (
        "box",
        "bag",
        "box",
    )


@pytest.mark.parametrize(
    "sentence",
    ["Ben did not leave.", "Ben wanted to leave.", "Ben left his hat.", "Ben walked to the desk."],
)
def test_what_only_sounds_like_a_departure(sentence):
    tracker = told(f"{sentence} Ana moved the key to the bag.")
    assert key(tracker, "Ben") == "bag"


def test_a_later_sentence_settles_which_room_a_container_is_in():
    tracker = told(
        "Ana entered the hall. Ben entered the attic. The key is in the box. "
        "The box is in the hall.",
        participants=(),
    )
    assert (key(tracker, "Ana"), key(tracker, "Ben")) == ("box", None)


def test_a_secret_watcher_and_a_distracted_one_are_of_that_action_only():
    tracker = told(
        "Ana and Ben entered the hall. Ana moved the key to the box. While this was happening, "
        "Cleo watched in secret, and Ben got distracted. Ana moved the pen to the bag.",
        participants=(),
    )
    assert (key(tracker, "Cleo"), key(tracker, "Ana", "Cleo")) == ("box", None)
    assert (key(tracker, "Ben"), key(tracker, "Ana", "Ben")) == (None, "box")
    assert tracker.view("Ben").get("pen", "location") == "bag"
    assert tracker.view("Cleo").get("pen", "location") is None


def test_seeing_a_thing_later_is_not_seeing_what_was_done_with_it():
    tracker = told("Ana put the key in the box. Ben came in and saw the box.", participants=())
    assert "key" not in tracker.view("Ben").text()


def test_naming_the_room_of_a_chat_separates_nobody():
    tracker = told(
        "Ana and Ben are in the kitchen. The key is in the box.",
        "Ben left the kitchen.",
        "Ana moved it to the drawer.",
        "Ben entered the kitchen.",
    )
    tracker.say("Cleo", "Welcome back.")
    assert (key(tracker, "Ben"), key(tracker, "Cleo")) == ("box", "drawer")
    assert "Welcome back" in tracker.view("Ben").text()


def test_sleep_lasts_from_one_call_to_the_next():
    tracker = told("Ben fell asleep.", "Ana hid the key in the box.", "Ben woke up.", "Ana sang.")
    assert tracker.view("Ben").text() == "Ben fell asleep.\nBen woke up.\nAna sang."


def test_a_participant_who_is_said_to_arrive_was_not_there_before():
    assert key(told("Ana hid the key in the box. Ben came in."), "Ben") is None


def test_a_sentence_stays_whole_unless_its_clauses_reach_different_people():
    whole = "Ana picked up the key and dropped it into the box."
    assert told(whole).view("Ben").text() == whole
    assert told("Ana, who had hidden the key, waved.").view("Ben").text() == "Ana waved."


def test_a_sentence_that_is_not_understood_is_still_perceived_and_is_reported():
    text = "Ben left. The borogoves were all mimsy."
    assert reading(text).unread == ["The borogoves were all mimsy."]
    tracker = told(text)
    assert "mimsy" in tracker.view("Ana").text()
    assert "mimsy" not in tracker.view("Ben").text()


def test_names_in_any_script_and_names_that_are_words():
    tracker = told("Will and Зоя entered the hall. Will put the key in the box.", participants=())
    assert tracker.view().people() == ["Will", "Зоя"]
    assert key(tracker, "Зоя") == "box"


def test_warnings():
    assert reading("Ana put the key in the box. Ben left the hall.").warnings == []
    for foreign in (
        "Ana legte den Schlüssel heimlich unter die Matte.",
        "小明把钥匙放进了抽屉里，然后离开了房间。",
    ):
        assert "English" in reading(foreign).warnings[0]


def test_any_run_of_words_is_read_and_every_word_is_kept():
    chance = random.Random(7)
    classes = [
        sorted(words) for kind in (GRAMMAR, VERBS, NOUNS, MODIFIERS) for words in kind.values()
    ]
    common = ["Ana", "Ben", "the", "the", "box", "hall", "it", "and", ",", "in", "was", "'s", '"']
    for _ in range(400):
        words = [
            chance.choice(common if chance.random() < 0.55 else chance.choice(classes))
            + chance.choice([*[""] * 9, "."])
            for _ in range(chance.randrange(1, 30))
        ]
        text = " ".join(words)
        world = World()
        claims("Ana", text, world.view())
        world.record(read_story(text, world.view()).actions)
        kept = set(re.findall(r"\w+", world.view().text().lower()))
        linking = GRAMMAR["conjunction"] | GRAMMAR["subordinator"] | GRAMMAR["question"]
        dropped = set(re.findall(r"\w+", " ".join([*linking, *GRAMMAR["preposition"], "that"])))
        assert set(re.findall(r"\w+", text.lower())) - dropped <= kept, text


def test_a_thing_put_by_nobody_is_seen_in_the_room_that_its_container_is_given():
    world = World("tomi")
    text = "Ana entered the hall. Ben entered the attic. The stamp has been put in the tin."
    world.record(read_story(f"{text} The tin is in the hall.", world.view()).actions)
    assert [world.view(one).get("stamp", "location") for one in ("Ana", "Ben")] == ["tin", None]
