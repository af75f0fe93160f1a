import pytest

from tomplugin import Tracker
from tomplugin.answering import answer
from tomplugin.beliefs.actions import Change, Container, Enter, Leave

LOOK = "Where will Ben look for the key?"


def moved(holder, kind="container", transparent=False):
    tracker = Tracker()
    for action in (
        Enter(people=("Ana", "Ben"), place="hall"),
        Change(subject="key", attribute="location", value="basket", by="Ben"),
        Leave(people=("Ben",)),
        Container(name=holder, place="hall", transparent=transparent),
        Change(subject="key", attribute="location", value=holder, kind=kind, by="Ana"),
    ):
        tracker.record([action])
    return tracker


@pytest.mark.parametrize(
    ("tracker", "spot"),
    [
        (moved("box"), "basket"),
        (moved("box", transparent=True), "box"),
        (moved("box", "surface"), "box"),
        (moved("wardrobe", "surface"), "basket"),
    ],
)
def test_a_seeker_goes_by_what_they_will_see(tracker, spot):
    assert tracker.ask(LOOK).text == spot
    assert tracker.ask(LOOK, choices=["basket", "box", "wardrobe"]).text == spot
    assert tracker.ask("Where does Ana think Ben will look for the key?").text == spot
    assert tracker.ask("Where does Ben think the key is?").text == "basket"


def test_the_seeker_cannot_learn_of_the_move_by_asking():
    assert answer(LOOK, moved("box", transparent=True).view("Ben")).text == "basket"


def test_a_clear_box_in_another_room_shows_nothing():
    tracker = moved("box", transparent=True)
    tracker.record(
        [Change(subject="box", attribute="location", value="attic", kind="place", by="Ana")]
    )
    assert tracker.ask(LOOK).text == "basket"


def test_someone_who_comes_back_starts_where_they_left_it():
    tracker = Tracker()
    tracker.read("Ben put the key on the shelf and left. Ana moved it to the box. Ben came back.")
    assert tracker.ask(LOOK).text == "shelf"
