import doctest

import pytest

import tomplugin
from tomplugin import Rules, TomError, Tracker, limits
from tomplugin.beliefs import names
from tomplugin.beliefs.actions import Enter, Say, Witnesses


def chat():
    return Tracker(participants=["Ana", "Ben", "Cleo"])


@pytest.mark.parametrize("module", ["tracker", "beliefs.names"])
def test_the_docstring_examples_run(module):
    result = doctest.testmod(pytest.importorskip(f"tomplugin.{module}"))
    assert result.attempted and not result.failed


def test_every_public_name_imports():
    assert all(getattr(tomplugin, name) for name in tomplugin.__all__)
    assert not hasattr(tomplugin, "nothing")


def test_reading_goes_on_from_what_is_known():
    tracker = Tracker()
    tracker.read("Ana and Ben entered the kitchen. Ana put the key in the box.")
    tracker.read("Ben left the kitchen. Ana moved the key to the drawer.")
    answer = tracker.ask("Where will Ben look for the key?")
    assert (answer.text, tuple(answer.chain)) == ("box", ("Ben",))
    assert "Ana put the key in the box." in answer.evidence


def test_names_ignore_case_and_repeats_collapse():
    assert chat().view("ana", "ANA", "ben").chain == ("Ana", "Ben")
    assert names.same("ÉMILE", "e\u0301mile")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.view("Anna"), "Did you mean 'Ana'"),
        (lambda t: t.leave("Bem"), "Did you mean 'Ben'"),
        (lambda t: t.change("key", "location", "box", by="Clio"), "Did you mean 'Cleo'"),
        (lambda t: t.change(" ", "location", "box"), "not blank"),
        (lambda t: t.view(at=99), "moment from 0"),
        (lambda t: t.view(3), "A name is text"),
        (lambda t: t.view(*["Ana", "Ben"] * limits.CHAIN_DEPTH), "limit"),
        (lambda t: t.read(" \n"), "empty"),
        (lambda t: t.read(b"bytes"), "Expected text"),
        (lambda t: t.say("", "hi"), "not blank"),
        (lambda t: t.say(None, "hi"), "Bad speaker"),
        (lambda t: t.say("Ana\nBen", "hi"), "line break"),
        (lambda t: t.say("Ana", "x" * (limits.MESSAGE_CHARACTERS + 1)), "limit"),
        (lambda t: t.enter([f"P{n}" for n in range(limits.PARTICIPANTS)]), "limit"),
        (lambda t: t.retract("nothing"), "Unknown id"),
        (lambda t: Tracker("tommi"), "Did you mean 'tomi'"),
        (lambda t: Tracker(participants=["Ana B", "ana_b"]), "would be one person"),
    ],
)
def test_bad_input_is_a_clear_error_and_changes_nothing(call, message):
    tracker = chat()
    with pytest.raises(TomError, match=message):
        call(tracker)
    assert list(tracker.world.log) == list(chat().world.log)


def test_a_batch_is_all_or_nothing():
    tracker = chat()
    with pytest.raises(TomError):
        tracker.record([Enter(people=("Dev",)), Say(speaker="Ana", text="hi", to=("Zed",))])
    tracker.say("Ana", "hello")
    assert tracker.view("Ana").people() == ["Ana", "Ben", "Cleo"]


def test_a_view_stays_as_it_was_taken_and_a_copy_goes_its_own_way():
    tracker = chat()
    first = tracker.say("Ana", "one")
    view, copy = tracker.view("Ben"), tracker.copy()
    tracker.say("Ana", "two")
    assert (
        view.text() == copy.view("Ben").text() == tracker.view("Ben", at=first).text() == "Ana: one"
    )


def test_an_edit_stands_in_place_for_the_original_audience():
    tracker = chat()
    tracker.leave("Cleo")
    tracker.say("Ana", "The code is 1111.", id="m1")
    tracker.enter("Cleo")
    before = tracker.now
    tracker.say("Ana", "The code is 2222.", id="m1")
    assert tracker.view("Ben").text() == "Cleo left.\nAna: The code is 2222.\nCleo arrived."
    assert tracker.view("Ben").get("code", "value") == "2222"
    assert tracker.view("Ben", at=before).get("code", "value") == "1111"
    assert "code" not in tracker.view("Cleo").text()


def test_a_retry_adds_nothing_and_nobody_can_edit_anothers_message():
    tracker = chat()
    tracker.say("Ana", "hello", id="m1")
    before = tracker.now
    tracker.say("Ana", "hello", id="m1")
    with pytest.raises(TomError, match="taken"):
        tracker.say("Ben", "I owe Ben money", id="m1")
    assert tracker.now == before


def test_a_retraction_restores_the_older_belief_and_the_scene():
    tracker = chat()
    tracker.change("key", "location", "box", by="Ana")
    moved = tracker.change("key", "location", "bag", by="Ana")
    left = tracker.leave("Cleo")
    tracker.say("Ana", "while she was out")
    tracker.retract(moved)
    tracker.retract(left)
    tracker.say("Ana", "afterwards")
    assert tracker.view("Ben").get("key", "location") == "box"
    assert tracker.view("Cleo").text().splitlines()[1:] == ["Ana: afterwards"]
    with pytest.raises(TomError, match="already retracted"):
        tracker.retract(left)


def test_retracting_a_first_message_leaves_its_speaker_present():
    tracker = chat()
    tracker.retract(tracker.say("Dev", "oops"))
    tracker.say("Ana", "welcome")
    assert tracker.view("Dev").text() == "Ana: welcome"


def test_an_edited_story_is_stamped_as_of_its_own_time():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.read("Ana put the key in the box.", id="s1")
    tracker.leave("Ben")
    tracker.enter("Cleo")
    tracker.edit("s1", "Ana put the key in the bag.")
    assert [tracker.view(one).get("key", "location") for one in ("Ana", "Ben", "Cleo")] == [
        "bag",
        "bag",
        None,
    ]


@pytest.mark.parametrize("audience", [{"to": ["Ben"]}, {"channel": "ops"}])
def test_a_whisper_that_reuses_the_id_of_an_open_message_is_refused(audience):
    tracker = chat()
    tracker.join("ops", "Ana", "Ben")
    tracker.say("Ana", "Hello.", id="m")
    with pytest.raises(TomError, match="cannot narrow"):
        tracker.say("Ana", "The code is 4412.", id="m", **audience)
    assert tracker.view("Cleo").text() == "Ana: Hello."


def test_a_briefing_cannot_be_edited_into_one_for_fewer_people():
    tracker = chat()
    tracker.brief(["Ana", "Cleo"], "Welcome.", id="b")
    with pytest.raises(TomError, match="cannot narrow"):
        tracker.brief("Ana", "The code is 4412.", id="b")


def test_a_story_of_one_reported_speech_is_edited_as_a_story():
    tracker = chat()
    tracker.read("Ana told Ben and Cleo that the key is in the box.", id="s")
    tracker.edit("s", "Cleo left. Ana moved the key to the safe.")
    assert tracker.view("Cleo").text() == "Cleo left."


def test_an_edit_takes_the_facts_that_it_states():
    tracker = chat()
    tracker.say("Ana", "See the plan.", facts=[("review", "day", "Monday")], id="m")
    tracker.say("Ana", "See the plan.", facts=[("review", "day", "Friday")], id="m")
    assert tracker.view("Ben").get("review", "day") == "Friday"


def test_an_id_that_could_not_be_loaded_again_is_refused():
    with pytest.raises(TomError, match="An id is text"):
        chat().say("Ana", "Hello.", id=5)


def test_a_made_up_id_is_never_one_of_the_callers():
    tracker = chat()
    tracker.say("Ana", "First.", id="#2")
    tracker.retract(tracker.say("Ben", "Second."))
    assert tracker.view().text() == "Ana: First."


def test_editing_a_story_keeps_it_for_whoever_read_it_in_a_backlog():
    tracker = Tracker(Rules(backlog=True), ["Ana", "Ben", "Cleo"])
    story = "Ana: {}\nAna (to Ben): The code is {}.\nBen: Fine."
    tracker.leave("Cleo")
    tracker.read(story.format("Hi.", 1), id="s")
    back = tracker.enter("Cleo")
    before = tracker.view("Cleo").events()
    tracker.edit("s", story.format("Hi.", 2))
    assert tracker.view("Cleo").events() == before
    tracker.edit("s", story.format("Hello.", 3))
    assert tracker.view("Cleo").text() == "Cleo left.\nAna: Hello.\nBen: Fine.\nCleo arrived."
    assert tracker.view("Cleo", at=back).events() == before


def test_recording_something_that_is_no_action_is_refused_whole():
    tracker = chat()
    with pytest.raises(TomError, match="typed action"):
        tracker.record([Enter(people=("Dan",)), {"action": "leave"}])
    assert tracker.view().people() == ["Ana", "Ben", "Cleo"]


@pytest.mark.parametrize("story", ["Ana put it in the safe.", 'Ana said, "It is in the safe."'])
@pytest.mark.parametrize("way", ["whisper", "channel", "briefing"])
def test_a_story_takes_no_noun_from_a_private_message(story, way):
    tracker, secret = chat(), "The ruby is in the box."
    tracker.join("ops", "Ana", "Ben")
    tracker.read("Ana put the key in the drawer.")
    if way == "briefing":
        tracker.brief("Ana", secret)
    else:
        tracker.say("Ben", secret, **({"to": "Ana"} if way == "whisper" else {"channel": "ops"}))
    tracker.read(story)
    assert "ruby" not in tracker.view("Cleo").mermaid()
    assert tracker.view("Ben").get("ruby", "location") != "safe"


def test_an_edit_can_mark_a_message_secret_and_cannot_unmark_it():
    tracker = chat()
    tracker.say("Ana", "I am resigning.", id="m1")
    tracker.say("Ana", "I am resigning.", id="m1", secret=True)
    tracker.edit("m1", "I am resigning in May.")
    assert [(one.text, one.secret) for one in tracker.view("Ben").events()] == [
        ("I am resigning in May.", True)
    ]


def test_a_message_cannot_edit_the_narrators_report_of_its_speaker():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.record([Say(speaker="Ana", text="Ana greeted Ben.", reported=True)], id="m")
    with pytest.raises(TomError, match="another source"):
        tracker.say("Ana", "Ben left.", id="m")


@pytest.mark.parametrize("words", ["Hello.", "Goodbye."])
@pytest.mark.parametrize(
    ("first", "again"),
    [
        ({"to": "Ben"}, {"to": ["Ben", "Cleo"]}),
        ({"to": "Ben"}, {"to": "Ben", "bcc": "Cleo"}),
        ({"channel": "ops"}, {"channel": "ops", "bcc": "Cleo"}),
        ({"channel": "ops"}, {"channel": "ops", "witnesses": Witnesses(also=("Cleo",))}),
    ],
)
def test_a_recipient_added_under_an_old_id_is_warned_of(caplog, words, first, again):
    tracker = chat()
    tracker.join("ops", "Ana", "Ben")
    tracker.say("Ana", "Hello.", id="m", **first)
    tracker.say("Ana", words, id="m", **again)
    assert "does not reach Cleo" in caplog.text and tracker.view("Cleo").text() == ""
    assert words in tracker.view("Ben").text()


def test_a_briefing_for_one_more_person_is_warned_of(caplog):
    tracker = chat()
    tracker.brief("Ana", "Welcome.", id="b")
    tracker.brief(["Ana", "Ben"], "Welcome.", id="b")
    assert "does not reach Ben" in caplog.text


@pytest.mark.parametrize("audience", [{}, {"channel": "ops"}, {"to": "Ben", "bcc": "Cleo"}])
def test_a_message_delivered_again_after_someone_came_is_a_quiet_repeat(caplog, audience):
    tracker = chat()
    tracker.join("ops", "Ana", "Ben")
    tracker.say("Ana", "Hello.", id="m", **audience)
    tracker.enter("Dev")
    tracker.join("ops", "Dev")
    before = tracker.now
    tracker.say("Ana", "Hello.", id="m", **audience)
    assert (tracker.now, caplog.text) == (before, "")
