import pytest

from tomplugin import Tracker


@pytest.mark.parametrize(
    ("text", "real", "ben"),
    [
        (
            "Ana put the key in the drawer. Earlier that day, Ben had put the key in the box.",
            "drawer",
            "box",
        ),
        (
            "Ben put the key in the box and went out. He came back at six. "
            "Earlier that afternoon Ana had moved it to the drawer.",
            "drawer",
            "box",
        ),
        (
            "Ana and Ben were in the hall. Ana put the key in the box. Ben left. "
            "Before Ben left, Ana had moved the key to the vase.",
            "vase",
            "vase",
        ),
        (
            "Ana took the key out of the vase and put it in a bag. Ben had hidden it in the vase.",
            "bag",
            "vase",
        ),
        (
            "The key is in the trunk. Ana had hidden it in the trunk last night. "
            "A week earlier, Ben had locked it in the bureau.",
            "trunk",
            "bureau",
        ),
    ],
)
def test_a_flashback_is_recorded_at_its_time(text, real, ben):
    tracker = Tracker()
    assert not tracker.read(text).warnings
    assert tracker.view().get("key", "location") == real
    assert tracker.view("Ben").get("key", "location") == ben


def test_a_flashback_reaches_nobody_for_being_there_now():
    tracker = Tracker()
    tracker.read("Ana and Ben are in the hall. The night before, Ana had put the key in the jar.")
    assert "jar" in tracker.view("Ana").text()
    assert "jar" not in tracker.view("Ben").text()


def read(text):
    tracker = Tracker()
    tracker.read(text)
    return tracker


@pytest.mark.parametrize(
    "told",
    [
        "Three weeks ago, Ana put the key in the jar.",
        "Ana put the key in the jar yesterday.",
        "Last Friday Ana dropped the key into the jar.",
        "The other day, Ana bought a jar.",
        "Last night Ana polished the key. She put it in the jar.",
    ],
)
def test_a_date_makes_a_flashback_of_the_simple_past(told):
    tracker = read(f"Ana and Ben were in the hall. Ana put the key in the box. {told} Ben yawned.")
    assert tracker.view().get("key", "location") == "box"
    assert "jar" in tracker.view("Ana").text()
    assert "jar" not in tracker.view("Ben").text()


@pytest.mark.parametrize(
    "told",
    [
        "Ana put the key, which she bought yesterday, in the jar.",
        "Ana put the key from last night in the jar.",
        "Ana put yesterday's paper in the jar.",
        'Ana said, "I washed the jar an hour ago."',
        "Ana said that she washed the jar last week.",
    ],
)
def test_a_date_of_something_else_is_no_flashback(told):
    assert "jar" in read(f"Ana and Ben were in the hall. {told}").view("Ben").text()


@pytest.mark.parametrize(
    "text",
    [
        "Last month, Ben put the key in the box. Yesterday, Ana put the key in the jar.",
        "It was a wet spring. Yesterday, Ben put the key in the box. Ana put the key in the jar.",
        "Ben put the key in the box and left. Two days ago, Ana moved the key to the jar.",
        "Ana is in the hall. Last night she put the key in the jar. "
        "A year ago, Ben put the key in the box.",
    ],
)
def test_dated_deeds_are_put_in_order(text):
    tracker = read(text)
    assert tracker.view().get("key", "location") == "jar"
