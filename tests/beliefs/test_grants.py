from random import Random

import pytest

from tomplugin import Tracker
from tomplugin.beliefs.actions import Membership, Witnesses
from tomplugin.errors import InputError, UnknownNameError

THURSDAY = "Ana: The launch is on Thursday."


@pytest.fixture
def team():
    tracker = Tracker(participants=["Ana", "Ben", "Tom", "Aide"])
    tracker.join("launch", "Ana", "Ben", "Aide")
    facts = [("launch", "time", "Thursday")]
    tracker.say("Ana", "The launch is on Thursday.", channel="launch", id="m", facts=facts)
    return tracker


def tellable(tracker, *people, at=None):
    view = tracker.view("Aide", at=at).shared_with(people)
    return [percept.line for percept in view.events() if percept.is_speech]


def test_a_grant_makes_someone_addressed_and_not_a_believer(team):
    team.grant("m", ["Eve"])
    shared = team.view("Aide").shared_with(["Eve"])
    assert tellable(team, "Eve") == [THURSDAY]
    assert shared.get("launch", "time") == "Thursday"
    assert shared.events()[0].audience.addressed == {"Eve"}
    assert "Ben" in shared.people()
    assert team.view("Eve").text() == ""
    assert shared.of("Eve").get("launch", "time") is None
    assert tellable(team, "Eve", "Tom") == []
    assert "Eve" not in team.view("Ben").people()


def test_a_revocation_ends_a_grant_and_the_past_stays(team):
    granted = team.grant("m", "Tom")
    team.revoke("m", ["Tom", "Ben"])
    assert tellable(team, "Tom") == []
    assert tellable(team, "Tom", at=granted) == [THURSDAY]
    assert tellable(team, "Ben") == [THURSDAY]


def test_a_grant_follows_edits_and_can_be_retracted(team):
    granted = team.grant("m", "Tom")
    team.edit("m", "It is off.")
    assert tellable(team, "Tom") == ["Ana: It is off."]
    team.retract(granted)
    assert tellable(team, "Tom") == []


def test_history_lasts_until_the_joiner_quits(team):
    team.join("launch", "Tom", history=True)
    team.join("launch", "Eve")
    assert (tellable(team, "Tom"), tellable(team, "Eve")) == ([THURSDAY], [])
    assert team.view("Tom").get("launch", "time") is None
    team.quit("launch", "Tom")
    team.join("launch", "Tom")
    assert tellable(team, "Tom") == []


def test_anyone_may_be_told_of_a_public_channel_unless_barred(team):
    team.publish("Launch")
    team.say("Ben", "Fine.", channel="launch")
    assert tellable(team, "Tom", "Stranger") == [THURSDAY, "Ben: Fine."]
    team.revoke("m", "Tom")
    assert tellable(team, "Tom") == ["Ben: Fine."]
    team.publish("launch", False)
    assert tellable(team, "Tom") == []


@pytest.mark.parametrize("kept", [Witnesses(without=("Tom",)), Witnesses(only=("Aide",))])
def test_a_message_kept_from_someone_stays_out_of_the_history(team, kept):
    team.say("Ana", "A cake for Tom.", channel="launch", witnesses=kept, id="cake")
    team.edit("cake", "Two cakes for Tom.")
    team.join("launch", "Tom", history=True, public=True)
    assert tellable(team, "Tom") == [THURSDAY]


def test_a_documents_readers_may_be_told_and_do_not_know(team):
    team.brief("Aide", "The budget is 40.", readers=["Tom", "Eve"], id="doc")
    assert tellable(team, "Tom", "Eve") == ["The budget is 40."]
    assert team.view("Tom").text() == ""
    assert "budget" not in str(tellable(team, "Ben"))
    team.brief("Aide", "The budget is 50.", readers=["Eve", "Flo"], id="doc")
    assert (tellable(team, "Tom"), tellable(team, "Eve", "Flo")) == ([], ["The budget is 50."])


def test_a_granted_message_brings_no_word_from_one_that_is_not(team):
    team.say("Ana", "It moved to Friday.", ["Aide"], id="it", facts=[("launch", "time", "Friday")])
    team.grant("it", "Tom")
    shared = team.view("Aide").shared_with(["Tom"])
    assert (shared.get("launch", "time"), shared.events()[0].facts) == (None, ())
    team.grant("m", "Tom")
    assert team.view("Aide").shared_with(["Tom"]).get("launch", "time") == "Friday"


@pytest.mark.parametrize("seed", range(30))
def test_what_may_be_told_does_not_depend_on_what_may_not(seed):
    def told(with_hidden):
        random, tracker = Random(seed), Tracker(participants=["Ana", "Ben", "Tom", "Aide"])
        tracker.join("open", "Ana", "Aide", public=True)
        tracker.join("past", "Ana", "Aide")
        tracker.join("closed", "Ben", "Aide")
        for number in range(25):
            thing, id = random.choice(["demo", "audit"]), str(number)
            text, facts = f"The {thing} is at {number}.", [(thing, "time", id)]
            way = random.choice(["open", "past", "granted", "closed", "revoked", "direct"])
            if way in ("closed", "revoked", "direct") and not with_hidden:
                continue
            channel = {"revoked": "open", "granted": None, "direct": None}.get(way, way)
            speaker, to = "Ben" if way == "closed" else "Ana", None if channel else ["Aide"]
            tracker.say(speaker, text, to, channel=channel, facts=facts, id=id)
            if way in ("granted", "revoked"):
                (tracker.grant if way == "granted" else tracker.revoke)(id, "Tom")
        tracker.join("past", "Tom", history=True)
        view = tracker.view("Aide").shared_with(["Tom"])
        return view.events(), view.beliefs(), view.people()

    assert repr(told(True)) == repr(told(False))


def test_grants_are_saved(team, tmp_path):
    team.join("launch", "Tom", history=True)
    team.grant("m", "Eve")
    team.save(tmp_path / "log")
    assert tellable(Tracker.load(tmp_path / "log"), "Tom", "Eve") == [THURSDAY]


def test_bad_grants_are_refused_and_record_nothing(team):
    now = team.now
    for call in (
        lambda: team.grant("nothing", "Tom"),
        lambda: team.revoke("m", "Tomm"),
        lambda: team.publish("lunch"),
    ):
        with pytest.raises(UnknownNameError):
            call()
    with pytest.raises(InputError):
        team.grant("m", [])
    with pytest.raises(InputError, match="quitting"):
        team.record([Membership(channel="launch", people=("Ana",), member=False, history=True)])
    assert team.now == now
