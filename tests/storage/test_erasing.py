from contextlib import closing

import pytest

from tomplugin import Person, Tracker
from tomplugin.beliefs.actions import Attend, Enter, Leave, Say
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError, StorageError, UnknownNameError

CODE = "The zanzibar code is 771942."
FACTS = [("zanzibar code", "value", "771942")]


def test_no_version_of_a_message_is_left_anywhere(home):
    tracker, other = home.open(), home.open()
    kept = home.open(name="another")
    for number in range(60):  # Enough to split pages, which leaves old copies of rows.
        tracker.say("Ben", f"Filler {number}. " * 20, facts=[])
        kept.say("Ben", "Untouched.", facts=[])
        if number == 20:
            tracker.say("Ana", CODE, ["Ben"], id="m", facts=FACTS)
            tracker._attach("m", {"blocks": ["a picture of quokkas"]})
    tracker.edit("m", "The zanzibar code is 880013. " * 500, facts=[])
    before, told = other.now, []
    other._on_erase(lambda: told.append(other._erasures))
    assert "771942" in home.everything()

    tracker.erase("m")
    assert fold.cache_info().currsize < 20
    for one in (tracker, other, home.open()):
        assert "zanzibar" not in one.view("Ben", at=before - 2).text()
        assert (one.now, one._attachments, one._erasures) == (before, [], 1)
        assert len(one.view("Ben").events()) == 60
    assert told == [1]
    assert not any(word in home.everything() for word in ("zanzibar", "771942", "880013", "quokka"))
    assert len(kept.view().events()) == 60


def test_an_erased_message_does_not_come_back_when_it_is_delivered_again(home, caplog):
    first, second = home.open(), home.open()
    first.say("Ana", CODE, id="m", facts=FACTS)
    first.erase("m")
    second.say("Ana", CODE, id="m", facts=FACTS)
    second.erase("m")
    with pytest.raises(UnknownNameError, match="erased"):
        second.edit("m", CODE)
    assert "erased" in caplog.text and "zanzibar" not in home.everything()


def test_what_later_messages_and_tools_took_from_it_goes_too(home):
    tracker = home.open()
    tracker.say("Ben", "The demo is on Monday.", facts=[("demo", "time", "Monday")])
    tracker.say("Ana", f"{CODE} The demo too.", id="m", facts=FACTS)
    tracker.say("Ben", "Make it 5.", facts=[("zanzibar code", "value", "5")])
    tracker.say("Ben", "That moved to Friday.", facts=[("demo", "time", "Friday")])
    tracker.say("Cleo", f"You missed:\n- Ana: {CODE} The demo too.", id="r", facts=FACTS)
    tracker._attach("r", {"type": "tool", "content": "It is 771942 (told by Ana)"}, ["Cleo"])
    tracker.erase("m")
    assert not any(word in home.everything() for word in ("zanzibar", "771942"))
    assert "Make it 5." in tracker.view().text() and "- Ana: [erased]" in tracker.view().text()
    assert tracker.view("Ana").get("demo", "time") == "Friday"
    assert tracker._attachments[0].body == {
        "type": "tool",
        "content": "It is [erased] (told by Ana)",
    }


def test_a_later_message_keeps_the_facts_that_it_states_itself():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.say("Ana", "The demo time is Monday.", id="m", facts=[("demo", "time", "Monday")])
    tracker.say("Ben", "The demo is on Friday.", facts=[("demo", "time", "Friday")])
    tracker.erase("m")
    assert tracker.view("Ana").get("demo", "time") == "Friday"


def test_erasing_a_departure_from_a_channel_lets_nobody_back_in():
    tracker = Tracker()
    tracker.join("launch", "Ana", "Ben")
    tracker.erase(tracker.quit("launch", "Ben"))
    tracker.say("Ana", CODE, channel="launch", facts=[])
    assert CODE not in tracker.view("Ben").text()


def test_a_story_takes_with_it_what_was_later_seen_of_it(home):
    tracker = home.open([])
    tracker.read("Ana entered the kitchen. Ana put the zanzibar on the table.", id="s")
    tracker.enter("Ben", "kitchen")
    assert tracker.view("Ben").get("zanzibar", "location") == "table"
    tracker.erase("s")
    assert "zanzibar" not in home.everything()


def test_a_reading_made_before_an_erasure_is_not_recorded_after_it(home):
    class Pronouns:
        def claims(self, speaker, text, context):
            nouns = [fact.subject for percept in context.events() for fact in percept.facts]
            if nouns:
                home.open().erase("m")
            return tuple((noun, "value", "5") for noun in nouns)

    tracker = home.open(reader=Pronouns())
    tracker.say("Ana", CODE, id="m", facts=FACTS)
    tracker.say("Ben", "Make it 5.")
    assert "zanzibar" not in home.everything() and tracker.view().text() == "Ben: Make it 5."


@pytest.mark.parametrize("who", ["Quentin", Person("U77X", "Quentin")])
def test_a_person_goes_with_their_words_and_their_name(home, who):
    tracker = home.open(["Ana", "Ben", who])
    tracker.join("launch", "Ana", who, history=True)
    tracker.say(who, CODE, channel="launch", id="q", facts=FACTS)
    tracker.say("Ana", "Your salary is 93111.", [who], facts=[])
    tracker.brief(who, "You are the seer.")
    tracker.say("Ana", "Lunch is at noon.", channel="launch", id="a", facts=[])
    tracker._attach("a", {"traffic": "private"}, ["Ana", who])
    tracker._attach("a", {"participants": ["Ana", who]})
    tracker.leave(who)
    tracker.erase(person=who)
    gone = ("Quentin", "U77X", "zanzibar", "93111", "seer", "traffic")
    assert [word for word in gone if word in home.everything()] == []
    again = home.open([])
    assert again.view().people() == ["Ana", "Ben"]
    assert (
        "Lunch is at noon." in again.view("Ana").text() and "Lunch" not in again.view("Ben").text()
    )
    again.say("Ana", "Still here.", channel="launch", facts=[])


def test_erasing_the_message_that_named_someone_keeps_their_name():
    tracker = Tracker(participants=["Ben"])
    tracker.say(Person("U1", "Ana"), CODE, id="m", facts=FACTS)
    tracker.say("U1", "Hello.", facts=[])
    tracker.erase("m")
    assert tracker.view("Ben").text() == "Ana: Hello."


def test_one_message_of_an_export_goes_by_its_own_id():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.record(Say(speaker="Ana", text=text, key=text[0]) for text in (CODE, "Hello."))
    tracker.erase("T")
    assert tracker.view("Ben").text() == "Ana: Hello."


def test_the_whole_log_can_be_erased_and_used_again(home):
    tracker, other = home.open(), home.open()
    tracker.say("Ana", CODE, id="m", facts=FACTS)
    tracker.erase(everything=True)
    assert not any(word in home.everything() for word in ("zanzibar", "Cleo"))
    other.say("Dev", "Anew.", id="m", facts=[])
    assert tracker.view().text() == "Dev: Anew."


def test_a_reader_that_keeps_old_pages_alive_is_reported(sqlite):
    tracker = sqlite.open(wait=0.1)
    tracker.say("Ana", CODE, id="m", facts=FACTS)
    with closing(sqlite.connect()) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM tomplugin_log").fetchall()
        with pytest.raises(StorageError, match="erase again"):
            tracker.erase("m")
    tracker.erase("m")
    assert "zanzibar" not in sqlite.everything()


def test_nothing_is_erased_unless_exactly_one_known_thing_is_named():
    tracker = Tracker(participants=["Ana"])
    tracker.say("Ana", "Hi.", id="m", facts=[])
    bad = [{}, {"id": ""}, {"id": 3}, {"id": "x"}, {"person": "Bo"}, {"id": "m", "person": "Ana"}]
    for options in (*bad, {"everything": "no"}):
        with pytest.raises(InputError):
            tracker.erase(**options)
    assert tracker.view().text() == "Ana: Hi."


def test_erasing_someone_twice_does_not_take_a_person_whose_name_looks_alike():
    tracker = Tracker(participants=["Nguyen", "Bo"])
    tracker.say("Nguyen", "Mine.")
    tracker.say("An Nguyen", "Hello.")
    tracker.erase(person="an nguyen")
    with pytest.raises(UnknownNameError):
        tracker.erase(person="An Nguyen")
    assert tracker.view("Bo").text() == "Nguyen: Mine."


def test_erasing_does_not_open_a_channel_that_was_closed():
    tracker = Tracker(participants=["Ana", "Tom", "Aide"])
    tracker.join("ops", "Ana", "Aide", public=True)
    tracker.erase(tracker.publish("ops", False))
    tracker.say("Ana", "Hush.", channel="ops")
    assert "Hush" not in tracker.view("Aide").shared_with(["Tom"]).text()


def test_a_message_that_names_someone_keeps_no_fact_with_their_key(home):
    tracker = home.open(["Ana", Person("U77X", "Quentin")])
    facts = [
        Fact("demo", "time", "Monday", believer="U77X"),
        Fact("demo", "owner", "U77X"),
        Fact("U77X's desk", "floor", "2"),
        Fact("Quentin", "role", "host"),
    ]
    tracker.say("Ana", "Quentin, our host, expects his demo on Monday.", facts=facts)
    tracker.erase(person="U77X")
    assert "U77X" not in home.everything()
    assert [fact.value for fact in tracker.world.log[-1].facts] == ["host"]


@pytest.mark.parametrize(
    "remove",
    [
        lambda t: t.leave("Ben"),
        lambda t: t.leave("Ben", secretly=True),
        lambda t: t.enter("Ben", "zanzibar"),
        lambda t: t.read("Ben left for zanzibar.", id="s") and "s",
        lambda t: t.record([Attend(people=("Ben",), attentive=False, text="Ben is in zanzibar.")]),
    ],
)
def test_erasing_a_departure_takes_its_words_and_keeps_the_absence(sqlite, remove):
    tracker = sqlite.open()
    id = remove(tracker)
    for _ in range(2):
        tracker.erase(id)
    sqlite.open().say("Ana", "Hush.", facts=[])
    assert "zanzibar" not in sqlite.everything() and tracker.view().text() == "Ana: Hush."
    tracker.enter("Ben")
    tracker.say("Ana", "Welcome.", facts=[])
    assert tracker.view("Ben").text() == "Ben arrived.\nAna: Welcome."


def test_erasing_a_round_trip_sends_nobody_away():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.record([Leave(people=("Ben",)), Enter(people=("Ben",))], id="trip")
    tracker.erase("trip")
    tracker.say("Ana", "Hello.", facts=[])
    assert tracker.view("Ben").text() == "Ana: Hello."
