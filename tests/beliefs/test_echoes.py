"""Someone who is behind, and mentions the old value, persuades nobody who knows better."""

import pytest

from tomplugin import Tracker
from tomplugin.beliefs.facts import Fact


def launch(day, confidence=0.9):
    return [Fact("launch", "time", day, confidence=confidence)]


@pytest.fixture
def team():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo", "Tom"])
    tracker.say("Ana", "tuesday 10am", facts=launch("tuesday 10am"))
    tracker.say("Ana", "friday now", to="Ben", facts=launch("friday"))
    return tracker


def days(tracker, *people):
    return [tracker.view(one).get("launch", "time") for one in people]


def test_an_echo_moves_only_those_who_missed_the_change_too(team):
    for day in ("tuesday", "tuesday 10am", "tuesday"):
        team.say("Tom", f"all set for {day}", facts=launch(day))
        assert days(team, "Ben", "Cleo") == ["friday", day]
    assert team.view("Tom", "Ben").get("launch", "time") == "tuesday"
    assert team.ask("When is the launch?").latest_word == "friday"
    assert team.ask("Who is out of date?").text == "Cleo, Tom"


@pytest.mark.parametrize(
    ("speaker", "facts"),
    [("Tom", launch("monday")), ("Ana", launch("tuesday")), ("Tom", launch("tuesday", 1))],
    ids=["a new value", "a speaker who knows of the change", "an exact claim"],
)
def test_anything_else_is_believed(team, speaker, facts):
    team.say(speaker, "news", facts=facts)
    assert days(team, "Ben") == [facts[0].value]
