import shutil
from pathlib import Path

import pytest

from tomplugin import Tracker
from tomplugin.beliefs.actions import Attend
from tomplugin.errors import InputError
from tomplugin.inspector.threads import read_thread

FORMATS = Path(__file__).parents[1] / "formats"


def test_a_log_of_format_1_is_imported_whole_and_once(home, tmp_path):
    old, tracker = Tracker.load(FORMATS / "log-1.jsonl"), home.open([])
    for _ in range(2):
        tracker.import_from(FORMATS / "log-1.jsonl")
    home.open([]).save(tmp_path / "new.jsonl")
    new = Tracker.load(tmp_path / "new.jsonl")
    assert (new.world.rules, list(new.world.log)) == (old.world.rules, list(old.world.log))


def test_a_thread_of_format_1_is_imported(home, tmp_path):
    state = read_thread(shutil.copy(FORMATS / "thread-1.sqlite", tmp_path), None)
    home.open([]).import_from(state)
    assert list(home.open([]).world.log) == list(Tracker.from_state(state).world.log)


def test_a_chat_export_is_heard_only_by_its_own_people(home, tmp_path):
    (tmp_path / "chat.txt").write_text("Ana: The code is 4412.\nDev: Thanks.\nAna: Sure.\n")
    tracker = home.open()
    for _ in range(2):
        tracker.import_from(tmp_path / "chat.txt")
    assert (tracker.view("Dev").text().count("4412"), tracker.view("Ben").text()) == (1, "")


def test_edits_and_grants_still_point_at_their_own_messages():
    target, other = Tracker(participants=["Ana", "Aide"]), Tracker(participants=["Ben", "Aide"])
    target.say("Ana", "Secret.", facts=[])
    said = other.say("Ben", "Monday.", facts=[])
    other.edit(said, "Tuesday.", facts=[])
    other.grant(said, "Eve")
    target.import_from(other)
    assert target.view("Aide").text() == "Ana: Secret.\nBen: Tuesday."
    assert target.view("Aide").shared_with(["Eve"]).text() == "Ben: Tuesday."


@pytest.mark.parametrize(
    ("rules", "clash", "cause"),
    [
        ("tomi", lambda t: None, "other rules"),
        ("default", lambda t: t.enter("ANA"), "ANA"),
        ("default", lambda t: t.say("Dev", "Mine.", id="m", facts=[]), "the id 'm'"),
        ("default", lambda t: t.join("launch", "Dev", history=True), "channel 'launch'"),
    ],
)
def test_logs_that_clash_are_refused_whole(rules, clash, cause):
    target, other = Tracker(), Tracker(rules, ["Dev"])
    target.join("launch", "Ana")
    target.say("Ana", "Secret.", channel="launch", id="m", facts=[])
    clash(other)
    with pytest.raises(InputError, match=cause):
        target.import_from(other)
    assert target.now == 2


def past():
    old = Tracker(participants=["Ana", "Ben"])
    old.join("pay", "Ana", "Ben")
    old.say("Ana", "Bonuses are cut.", channel="pay", id="old", facts=[])
    return old


@pytest.mark.parametrize("opening", [{"public": True}, {"history": True}])
def test_a_private_channel_is_not_imported_into_an_open_one(opening):
    target = Tracker()
    target.join("Pay", "Dev", **opening)
    with pytest.raises(InputError, match="would open that one"):
        target.import_from(past())
    assert target.now == 1


def test_a_grant_of_an_erased_message_does_not_open_another_with_its_id():
    target, old = Tracker(), past()
    target.say("Dev", "Mine.", id="old", facts=[])
    old.grant("old", "Eve")
    old.erase("old")
    with pytest.raises(InputError, match="the id 'old'"):
        target.import_from(old)


@pytest.mark.parametrize("was_member", [True, False])
def test_a_channel_gains_no_member_from_an_import(home, caplog, was_member):
    target = home.open()
    target.join("pay", "Ana")
    if was_member:
        target.join("pay", "Ben")
        target.quit("pay", "Ben")
    target.import_from(past())
    home.open().say("Ana", "Hush.", channel="pay", facts=[])
    assert "Bonuses" in target.view("Ben").text() and "Hush" not in target.view("Ben").text()
    assert "does not add Ben to 'pay'" in caplog.text


@pytest.mark.parametrize(
    "remove",
    [
        lambda t: t.leave("Ben"),
        lambda t: t.leave("Ben", secretly=True),
        lambda t: t.enter("Ben", "garden"),
        lambda t: t.record([Attend(people=("Ben",), attentive=False)]),
    ],
)
def test_an_import_brings_nobody_back(caplog, remove):
    target = Tracker(participants=["Ana", "Ben"])
    remove(target)
    target.import_from(past())
    target.say("Ana", "Hush.", facts=[])
    assert "Hush" not in target.view("Ben").text() and "move or wake Ben" in caplog.text


def test_an_import_lifts_no_mute_and_is_quiet_where_the_logs_agree(caplog):
    target, old = Tracker(participants=["Ana", "Ben"]), past()
    target.join("pay", "Ana", "Ben")
    target.mute("Ben")
    old.mute("Ben", False)
    target.import_from(old)
    target.say("Ana", "Welcome.", channel="pay", facts=[])
    assert "Welcome" in target.view("Ben").text() and not caplog.text
    with pytest.raises(InputError, match="muted"):
        target.say("Ben", "Thanks.", facts=[])
