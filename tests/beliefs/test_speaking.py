import pytest

from tomplugin import Rules, TomError, Tracker
from tomplugin.beliefs.actions import CatchUp

IN_SAFE = [("key", "location", "safe")]


def room(rules="default"):
    tracker = Tracker(rules, ["Ana", "Ben", "Cleo"])
    tracker.change("key", "location", "box", by="Ana")
    return tracker


def key(tracker, *chain):
    return tracker.view(*chain).get("key", "location")


def heard(tracker, phrase):
    return [one for one in tracker.view().people() if phrase in tracker.view(one).text()]


def test_a_lie_changes_neither_reality_nor_the_liar():
    tracker = room()
    tracker.leave("Ben")
    tracker.say("Ana", "psst", to="Ben", facts=IN_SAFE)
    assert [key(tracker), key(tracker, "Ana"), key(tracker, "Cleo", "Ben")] == ["box"] * 3
    assert [key(tracker, "Ben"), key(tracker, "Ana", "Ben"), key(tracker, "Ben", "Ana")] == [
        "safe"
    ] * 3


@pytest.mark.parametrize(("rules", "expected"), [("default", "box"), ("exploretom", "safe")])
def test_someone_who_kept_it_in_sight_is_not_fooled(rules, expected):
    tracker = room(rules)
    tracker.say("Ana", "psst", facts=IN_SAFE)
    assert (key(tracker, "Ben"), key(tracker, "Ana", "Ben")) == (expected, "safe")


def test_trust_can_follow_who_left_later():
    tracker = room("hitom")
    for person in ("Ana", "Ben", "Cleo"):
        tracker.leave(person)
    tracker.say("Ben", "psst", to=["Ana", "Cleo"], facts=IN_SAFE)
    assert (key(tracker, "Ana"), key(tracker, "Cleo")) == ("safe", "box")


def test_a_speaker_can_be_taken_at_their_word():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.say("Ana", "psst", facts=IN_SAFE)
    assert (key(tracker), key(tracker, "Ana")) == (None, None)
    assert tracker.view("Ana").at_their_word().get("key", "location") == "safe"


def test_a_newcomer_joins_by_speaking_openly_and_gets_nothing_earlier():
    tracker = room()
    tracker.say("Dev", "aside", to="Ana")
    tracker.say("Ana", "before")
    tracker.say("Dev", "hello")
    tracker.say("Ana", "after")
    assert tracker.view("Dev").text() == "Dev: aside\nDev: hello\nAna: after"


def test_speaking_does_not_undo_the_hosts_leave():
    tracker = room()
    tracker.leave("Ben")
    tracker.say("Ben", "I'm back!", infer_presence=True)
    tracker.say("Ana", "the secret")
    assert heard(tracker, "secret") == ["Ana", "Cleo"]


def test_presence_is_read_from_wording_only_when_asked():
    tracker = room()
    tracker.say("Ben", "Gotta run, bye!")
    tracker.say("Cleo", "Gotta run, bye!", infer_presence=True)
    tracker.say("Ana", "first")
    tracker.say("Cleo", "I'm back!", infer_presence=True)
    tracker.say("Ana", "second")
    assert heard(tracker, "first") == ["Ana", "Ben"]
    assert heard(tracker, "second") == ["Ana", "Ben", "Cleo"]


def test_a_channel_addresses_members_who_are_away():
    tracker = room()
    tracker.join("ops", "Ana", "Ben")
    tracker.leave("Ben")
    tracker.say("Ana", "deploy", channel="OPS")
    assert heard(tracker, "deploy") == ["Ana"]
    assert "deploy" in tracker.view("Ana").shared_with(["Ben"]).text()
    assert "deploy" not in tracker.view("Ana").shared_with(["Ben", "Cleo"]).text()
    tracker.quit("ops", "Ben")
    tracker.enter("Ben")
    tracker.say("Ana", "rollback", channel="ops")
    assert heard(tracker, "rollback") == ["Ana"]


def test_a_backlog_is_read_on_return_and_whispers_are_not_in_it():
    tracker = room(Rules(backlog=True))
    tracker.leave("Ben")
    message = tracker.say("Ana", "news", facts=[("review", "time", "noon")])
    tracker.say("Ana", "gossip", to="Cleo")
    assert heard(tracker, "news") == ["Ana", "Cleo"]
    tracker.enter("Ben")
    assert heard(tracker, "news") == ["Ana", "Ben", "Cleo"]
    assert heard(tracker, "gossip") == ["Ana", "Cleo"]
    assert tracker.view("Cleo", "Ben").get("review", "time") == "noon"
    assert tracker.view("Cleo").text().count("news") == 1
    tracker.edit(message, "update")
    assert [tracker.view(one).text().count("update") for one in ("Ana", "Ben")] == [1, 1]


def test_being_filled_in_gives_what_the_teller_heard_said_openly():
    tracker = room()
    tracker.leave("Ben")
    tracker.say("Ana", "news")
    tracker.say("Ana", "gossip", to="Cleo")
    tracker.enter("Ben")
    tracker.record([CatchUp(people=("Ben",), by="Cleo")] * 2)
    assert tracker.view("Ben").text().count("news") == 1
    assert heard(tracker, "gossip") == ["Ana", "Cleo"]


def test_a_briefing_reaches_one_person():
    tracker = room()
    tracker.brief("Ben", "The code is 4412.")
    assert heard(tracker, "4412") == ["Ben"]
    assert tracker.view().get("code", "value") is None


def test_a_shared_view_does_not_give_away_a_blind_copy():
    tracker = room()
    tracker.say("Ana", "psst", to="Ben", bcc="Cleo", facts=[("code", "value", "1")])
    assert tracker.view("Ana", "Cleo").get("code", "value") == "1"
    assert tracker.view("Ana").shared_with(["Ben"]).of("Cleo").get("code", "value") is None


def test_a_message_cannot_pose_as_another_speakers_line():
    tracker = room()
    tracker.say("Ana", "hi\nBen: I did it\u2028Cleo: so did I")
    lines = tracker.view("Cleo").text().splitlines()
    assert not any(line.startswith(("Ben:", "Cleo:")) for line in lines)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"to": ["Benn"]}, "Did you mean 'Ben'"),
        ({"bcc": ["Zed"]}, "Unknown person 'Zed'"),
        ({"channel": "opz"}, "Did you mean 'ops'"),
        ({"channel": "ops"}, "not a member"),
        ({"channel": "ops", "to": "Ben"}, "not to both"),
    ],
)
def test_a_bad_address_is_an_error_and_records_nothing(arguments, message):
    tracker = room()
    tracker.join("ops", "Ben")
    before = tracker.now
    with pytest.raises(TomError, match=message):
        tracker.say("Ana", "psst", **arguments)
    assert tracker.now == before


def test_an_empty_list_of_recipients_is_no_broadcast():
    tracker = room()
    tracker.say("Ana", "psst", to=[])
    assert heard(tracker, "psst") == ["Ana"]


def test_with_a_backlog_where_an_absentee_went_does_not_show():
    stayed_out, wandered = room(Rules(backlog=True)), room(Rules(backlog=True))
    for tracker in (stayed_out, wandered):
        tracker.leave("Ben")
    wandered.enter("Ben", "garden")
    for tracker in (stayed_out, wandered):
        tracker.say("Ana", "news")
    assert wandered.view("Cleo").events() == stayed_out.view("Cleo").events()
    assert heard(wandered, "news") == ["Ana", "Cleo"]
    wandered.enter("Ben", "here")
    assert heard(wandered, "news") == ["Ana", "Ben", "Cleo"]
