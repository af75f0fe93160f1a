"""Long, decorated prose: names that vary, and moves and talks told with no plain verb."""

import pytest

from tomplugin import Tracker
from tomplugin.reading.story.glossary import Glossary

OPENING = (
    "Rain had been drumming since dawn on the roof of the ferry company's draughty ticket office, "
    "where the timetables curled slowly at their corners and a kettle ticked as it cooled. "
    "Along one wall of the ticket office a dented metal locker leaned beside a canvas satchel, "
    "both of them older than the harbour wall and rather less well looked after by anyone. "
    "Shaking the wet from their coats like a pair of spaniels, Ines and Bruno walked into the "
    "gloomy office and stood dripping on the linoleum for a good while. "
)
EXIT = (
    "With a last sour look at the weather and a collar turned up as high as it would go, "
    "Bruno left the office for the long and windy length of the quay. "
)
STOWED = (
    "After a good deal of dithering over the matter, Ines put the brass whistle in the old locker, "
    "among the tide tables and the mittens of many a long winter. "
)


def read(*sentences):
    tracker = Tracker()
    tracker.read(OPENING + "".join(sentences))
    return tracker


def test_a_room_keeps_one_name_however_it_is_adorned():
    tracker = read(STOWED)
    assert tracker.view().place("Ines") == tracker.view().place("Bruno") == "ticket office"


def test_a_container_gets_the_name_that_says_what_it_is_made_of():
    assert read(STOWED).ask("Where is the whistle?").text == "metal locker"


@pytest.mark.parametrize(
    ("phrase", "usual"),
    [
        ("battered chest", "oak chest"),
        ("red box", "red box"),
        ("box", "box"),
        ("bedroom", "bedroom"),
        ("back room", "back room of the bakery"),
    ],
)
def test_the_glossary_keeps_apart_what_the_text_contrasts(phrase, usual):
    lines = [
        "An oak chest stood in the back room of the bakery.",
        "A red box and a blue box lay in the guest bedroom.",
        "The bedroom was cold.",
    ]
    assert Glossary(lines).usual(phrase) == usual


def test_a_move_needs_no_verb_of_putting():
    tracker = read(
        STOWED,
        EXIT,
        "Second thoughts, and the busy fingers of Ines, soon won the whistle a snugger berth "
        "within the folds of the satchel, under a layer of old receipts. ",
    )
    assert tracker.ask("Where is the whistle?").text == "canvas satchel"
    assert tracker.ask("Where does Bruno think the whistle is?").text == "metal locker"
    before = "Where was the whistle before Ines moved the whistle to the canvas satchel?"
    assert tracker.ask(before).text == "metal locker"


@pytest.mark.parametrize(
    "sentence",
    [
        "On a drier day the whistle might have earned itself a snugger berth within the satchel, "
        "under a layer of old receipts and a bus map of the island. ",
        "The whistle settled into a sulk of its own, as brass things seem to do on wet mornings "
        "when the boats are late and the tea has gone cold in the pot. ",
    ],
)
def test_what_is_supposed_or_figurative_moves_nothing(sentence):
    assert read(STOWED, sentence).view().get("brass whistle", "location") == "metal locker"


def test_a_hushed_exchange_reaches_only_those_it_names():
    tracker = read(
        "In a murmured aside by the radiator, Ines walked Tavish through the coming rise in fares, "
        "her news about the season tickets landing with all the charm of a wet rope. "
    )
    assert "season tickets" in tracker.view("Tavish").text()
    assert "season tickets" not in tracker.view("Bruno").text()


@pytest.mark.parametrize(
    "topic",
    [
        "about Bruno and the missing petty cash",
        "about the petty cash that Bruno had walked off with",
        "on Bruno's way with the petty cash",
        "on the petty cash, well away from Bruno",
    ],
)
@pytest.mark.parametrize("before", ["", EXIT])
def test_someone_who_is_only_talked_about_does_not_hear(before, topic):
    tracker = read(
        before,
        f"In a murmured aside by the radiator, Ines had a word with Tavish {topic}, a matter on "
        "which she had been brooding all week. ",
    )
    assert "petty cash" in tracker.view("Tavish").text()
    assert "petty cash" not in tracker.view("Bruno").text()


def test_being_shown_in_a_room_is_arriving_there():
    tracker = read(
        EXIT,
        "The fug of the ticket office welcomed Bruno once more, all paraffin and damp wool, "
        "and as comforting as hot soup at the end of a crossing. ",
        STOWED,
    )
    assert tracker.ask("Where does Bruno think the whistle is?").text == "metal locker"


def test_a_late_first_mention_is_no_witness_of_what_came_before():
    tracker = read(
        "Ines announced that the noon sailing was cancelled, in the voice that she kept for "
        "coach parties and for people who stood too near the edge of the slipway. ",
        "Tavish hung up a streaming oilskin and rubbed some life into two blue hands, with the "
        "air of a man who has cycled a long way against the wind. ",
    )
    assert "noon sailing" not in tracker.view("Tavish").text()


def test_an_opening_word_is_not_a_person():
    tracker = read(
        "Pale light crept in across the counter and the racks of leaflets, as pale as skimmed "
        "milk and about as warming to anyone who had to stand in it. "
    )
    assert sorted(tracker.view().people()) == ["Bruno", "Ines"]


@pytest.mark.parametrize(
    "ending",
    [
        "Noor had gone before seeing any of it.",
        "Would Noor discover Emil's trick?",
        "He hurried, before Noor could catch him in the act.",
    ],
)
def test_what_is_only_wondered_or_forestalled_is_not_seen(ending):
    tracker = Tracker()
    tracker.read(
        "Noor and Emil are in the shed. The trowel is in the bucket. Noor left the shed. "
        f"Emil moved the trowel to the crate. {ending}"
    )
    assert tracker.view("Noor").get("trowel", "location") == "bucket"


def test_whoever_leaves_a_room_was_in_it():
    tracker = Tracker()
    tracker.read(
        "Noor and Emil were cousins. Emil entered the shed. A trowel was in the bucket. "
        "Noor left the shed. He decided to move the trowel to the crate."
    )
    assert tracker.view("Noor").get("trowel", "location") == "bucket"
    assert tracker.view("Emil").get("trowel", "location") == "crate"


@pytest.mark.parametrize(
    ("meeting", "place"),
    [
        ("found Noor already there", "crate"),
        ("was startled to see Noor standing there too", "crate"),
        ("did not find Noor there", None),
        ("hoped to find Noor there", None),
    ],
)
def test_whoever_is_found_in_a_room_is_in_it(meeting, place):
    tracker = Tracker()
    tracker.read(
        f"Noor and Emil were cousins. Emil entered the shed and {meeting}. "
        "Emil put the trowel in the crate."
    )
    assert tracker.view("Noor").get("trowel", "location") == place


def test_a_denial_between_commas_does_not_deny_the_verb():
    tracker = Tracker()
    tracker.read("Noor is in the shed. Noor, not very interested, left the shed.")
    assert tracker.view().place("Noor") is None


def test_the_story_goes_on_with_the_one_who_is_left():
    tracker = Tracker()
    tracker.read(
        "Ivo and Emil are in the shed. Ivo left the shed, leaving Emil alone. He wanted a nap."
    )
    assert "nap" in tracker.view("Emil").text()
    assert "nap" not in tracker.view("Ivo").text()


def _read(text):
    tracker = Tracker()
    tracker.read(text)
    return tracker


def test_a_trade_after_is_a_names_nobody_new():
    story = _read("Noor is a painter living by the sea. She wants to finish a portrait.")
    assert story.view().people() == ["Noor"]
    assert "portrait" in story.view("Noor").text()


@pytest.mark.parametrize(("ending", "knows"), [("notices", True), ("does not notice", False)])
def test_the_tail_of_a_sentence_goes_to_those_who_got_all_of_it(ending, knows):
    story = _read(
        "Ravi picks a plum. A child secretly pokes a hole in the plum, causing it to leak. "
        f"Ravi {ending} the child poking the hole."
    )
    assert ("leak" in story.view("Ravi").text()) == knows


@pytest.mark.parametrize("doing", ["in a meeting", "at a lecture"])
def test_someone_at_an_engagement_misses_what_happens_meanwhile(doing):
    story = _read(
        f"Ana put the pen on the desk. While Ana was {doing}, Ben moved the pen to the drawer."
    )
    assert story.view("Ana").get("pen", "location") == "desk"


def test_a_clause_that_needs_the_rest_is_not_shown_alone():
    story = _read(
        "Ana and Ben were in the hall. Ana couldn't help but wonder where the ring came from."
    )
    assert "help." not in story.view("Ben").text()


def test_a_thing_left_in_use_is_looked_for_in_that_room_by_one_who_comes_later():
    story = _read("Ana entered the shed. The radio crackled and hissed. Ben entered the shed.")
    found = story.ask("In which room will Ben look for the radio?")
    assert (found.text, found.source) == ("shed", "sentences")


@pytest.mark.parametrize(
    ("text", "viewer", "thing", "place"),
    [
        ("The tin contains buttons and no toffees. Ana opens the tin.", "Ana", "toffees", None),
        (
            "Ana put the torch in the chest. The barn was empty. Then she moved it to the crate.",
            "Ana",
            "torch",
            "crate",
        ),
        (
            "Ana keeps her map in the desk drawer. One summer when she was staying with an aunt, "
            "Ben moved the map to the trunk.",
            "Ana",
            "map",
            "desk drawer",
        ),
        (
            "Ana, Ben and Cleo put the rope in the chest. Cleo left. They moved it to the crate.",
            "Cleo",
            "rope",
            "chest",
        ),
    ],
    ids=["what is not there", "it, after a place", "away on a visit", "they, after one has left"],
)
def test_a_thing_is_followed_through_everyday_turns_of_phrase(text, viewer, thing, place):
    assert _read(text).view(viewer).get(thing, "location") == place
