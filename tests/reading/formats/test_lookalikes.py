import json

import pytest

from tomplugin import Tracker

PAIRS = [("Nguyen", "An Nguyen"), ("sam_lee", "Sam Lee"), ("Weiß", "Weiss")]


def as_transcript(lines):
    return "\n".join(f"{who}{f' (to {to})' if to else ''}: {text}" for who, to, text in lines)


def as_json(lines):
    stated = (
        {"speaker": who, "text": text} | ({"to": [to]} if to else {}) for who, to, text in lines
    )
    return json.dumps(list(stated))


@pytest.mark.parametrize("written", [as_transcript, as_json])
@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_two_speakers_whose_names_look_alike_each_get_their_own_whispers(first, second, written):
    lines = [(first, None, "Morning."), (second, None, "Morning."), ("Bo", None, "Morning.")]
    tracker = Tracker()
    tracker.read(written([*lines, ("Bo", first, "Alpha."), ("Bo", second, "Omega.")]))
    heard = [tracker.view(one).events()[-1].text for one in (first, second)]
    assert heard == ["Alpha.", "Omega."] and "Alpha" not in tracker.view(second).text()


def test_a_transcript_s_speaker_is_not_taken_for_a_known_person():
    tracker = Tracker(participants=["Nguyen", "Bo"])
    for _ in range(2):
        tracker.read("An Nguyen: Morning.\nBo (to An Nguyen): Omega.")
    assert "Omega" not in tracker.view("Nguyen").text() and len(tracker.view().people()) == 3


def test_a_channel_s_member_is_not_taken_for_a_look_alike_who_posts_elsewhere():
    posts = [("Nguyen", "a"), ("Bo", "a"), ("An Nguyen", "b"), ("Nguyen", "c"), ("An Nguyen", "c")]
    tracker = Tracker()
    tracker.read(json.dumps([{"user": a, "channel": b, "text": f"In {b}."} for a, b in posts]))
    assert "In b" not in tracker.view("Nguyen").text()
    assert "In a" not in tracker.view("An Nguyen").text()


def test_a_script_may_write_one_person_with_and_without_the():
    tracker = Tracker()
    tracker.read("The Doctor: Sit down.\nAna: Thanks.\nDoctor: Breathe in.")
    assert len(tracker.view().people()) == 2


def test_someone_who_spoke_in_a_transcript_is_the_same_person_afterwards():
    tracker = Tracker()
    tracker.read("Nguyen: Morning.\nAn Nguyen: Morning.\nBo: Morning.")
    tracker.say("An Nguyen", "Omega.", to="Bo")
    tracker.read("An Nguyen: Lunch?\nNguyen (to Bo): Alpha.")
    assert len(tracker.view().people()) == 3
    last = [[e.text for e in tracker.view(one).events()[-2:]] for one in ("An Nguyen", "Nguyen")]
    assert last == [["Omega.", "Lunch?"], ["Lunch?", "Alpha."]]
