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
