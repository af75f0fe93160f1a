from datetime import UTC, datetime, timedelta, timezone

import pytest

from tomplugin import Tracker
from tomplugin.errors import InputError


def day(number):
    return datetime(2026, 3, number, 9, tzinfo=UTC)


def chat(*days):
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    for number in days:
        tracker.say("Ana", f"day {number}", time=day(number), id=str(number), facts=[])
    return tracker


def texts(view):
    return [percept.text for percept in view.events()]


def test_a_view_at_a_time_holds_what_was_sent_by_then_in_any_order_of_arrival():
    tracker = chat(1, 5, 2, 7)
    assert texts(tracker.view("Ben", at=day(2))) == ["day 1", "day 2"]
    assert texts(tracker.view("Ben", at=datetime(2026, 3, 1, 8))) == []
    assert texts(tracker.view("Ben").since(day(5))) == ["day 5", "day 7"]


def test_a_later_edit_does_not_change_the_past():
    tracker = chat(1, 2)
    tracker.edit("1", "changed", facts=[])
    assert texts(tracker.view(at=day(1))) == ["day 1"]
    assert tracker.view().events()[0].time == day(1)


def test_a_hidden_message_does_not_move_the_cut():
    def history(whisper):
        tracker = chat(1)
        if whisper:
            tracker.say("Ana", "psst", ["Ben"], time=day(4), facts=[])
        tracker.say("Ana", "no time", facts=[])
        return texts(tracker.view("Cleo", at=day(2))), texts(tracker.view("Cleo").since(day(5)))

    assert history(True) == history(False) == (["day 1", "no time"], ["no time"])


def test_a_reply_shows_its_parent_only_to_those_who_have_it(tmp_path):
    tracker, when = chat(), datetime(2026, 3, 1, tzinfo=timezone(timedelta(hours=2)))
    tracker.say("Ana", "psst", ["Ben"], id="first", facts=[])
    tracker.say("Ben", "Yes.", reply_to="first", time=when, facts=[])
    tracker.save(tmp_path / "log")
    ben, cleo = map(Tracker.load(tmp_path / "log").view, ("Ben", "Cleo"))
    assert ben.replied_to(ben.events()[-1]).text == "psst"
    assert cleo.replied_to(cleo.events()[-1]) is None
    assert cleo.events()[-1].time.isoformat() == when.isoformat()


def test_what_is_not_a_time_is_refused():
    with pytest.raises(InputError, match="Bad time"):
        chat().say("Ana", "Hi.", time="teatime")


@pytest.mark.parametrize(
    "zone", [None, timezone(timedelta(hours=-5)), timezone(timedelta(hours=5))]
)
def test_the_first_and_last_times_that_there_are_can_be_viewed(zone):
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.say("Ana", "Hello.", time=datetime(2026, 1, 1), facts=[])
    ends = (end.replace(tzinfo=zone) for end in (datetime.min, datetime.max))
    assert [tracker.view("Ben", at=end).text() for end in ends] == ["", "Ana: Hello."]
