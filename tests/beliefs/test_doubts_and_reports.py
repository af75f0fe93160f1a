import pytest

from tomplugin import Tracker
from tomplugin.beliefs.facts import Fact

DOUBT = Fact("launch", "time", None, doubted=True)
REPORT = Fact("launch", "time", "Monday", believer="Ben")


@pytest.fixture
def tracker():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo", "Dev"])
    tracker.say("Ana", "launch tuesday", facts=[Fact("launch", "time", "Tuesday", confidence=0.8)])
    return tracker


def test_a_doubt_marks_the_belief_of_its_hearers_until_a_value_is_given(tracker):
    tracker.say("Ana", "it moved", to=["Cleo"], facts=[DOUBT])
    held = tracker.view("Cleo").belief("launch", "time")
    assert (held.value, held.doubtful, held.confidence) == ("Tuesday", True, 0.8)
    assert not tracker.view("Ben").belief("launch", "time").doubtful
    assert tracker.view("Cleo").events()[-1].facts == ()
    tracker.say("Ana", "friday", facts=[("launch", "time", "Friday")])
    assert not tracker.view("Cleo").belief("launch", "time").doubtful


def test_a_report_changes_only_what_its_hearers_take_the_believer_to_hold(tracker):
    tracker.say("Ana", "Ben thinks it's Monday", to=["Cleo"], facts=[REPORT])
    chains = [("Cleo", "Ben"), ("Ana", "Ben"), ("Cleo",), ("Ben",), ("Dev", "Ben"), ("Cleo", "Dev")]
    values = [tracker.view(*chain).get("launch", "time") for chain in chains]
    assert values == ["Monday"] * 2 + ["Tuesday"] * 4
    belief = tracker.view("Cleo", "Ben").belief("launch", "time")
    assert (belief.basis, belief.evidence.text) == ("reported", "Ben thinks it's Monday")
    tracker.say("Ana", "friday", facts=[("launch", "time", "Friday")])
    history = tracker.view("Cleo", "Ben").history("launch", "time")
    assert [one.value for one in history] == ["Tuesday", "Monday", "Friday"]


def test_they_are_saved(tracker, tmp_path):
    tracker.say("Ana", "it moved, and Ben thinks it's Monday", facts=[DOUBT, REPORT])
    tracker.save(tmp_path / "log")
    assert list(Tracker.load(tmp_path / "log").world.log) == list(tracker.world.log)
