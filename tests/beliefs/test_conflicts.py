import pytest

from tomplugin import Tracker


def judged(attribute, true, said):
    tracker = Tracker("sceptical", ["Ana", "Ben", "Cleo"])
    tracker.change("it", attribute, true)
    tracker.say("Ben", true, facts=[("it", attribute, true)])
    tracker.say("Ana", said, facts=[("it", attribute, said)])
    claim = tracker.view().claims(by="Ana")[0]
    return claim.proved_false, bool(claim.contradicts)


@pytest.mark.parametrize(
    ("attribute", "one", "other"),
    [
        ("time", "9am", "9 a.m."),
        ("time", "4pm", "16:00"),
        ("time", "4pm", "four o'clock"),
        ("time", "4pm", "4-5pm"),
        ("time", "Monday", "Mon at 9:30"),
        ("time", "Monday", "tomorrow"),
        ("time", "Monday morning", "10am"),
        ("time", "June 2nd", "2 June"),
        ("time", "June 2", "11am"),
        ("price", "$12,000", "12k"),
        ("price", "$5.00", "5 dollars"),
        ("price", "$9/mo", "9 bucks a month"),
        ("amount", "2 hours", "120 minutes"),
        ("amount", "12", "twelve"),
        ("role", "werewolf", "werewolves"),
        ("role", "werewolf", "wolf"),
        ("role", "Merlin", "leader"),
        ("location", "drawer", "top drawer"),
        ("owner", "Ben", "Ben and Cleo"),
        ("wants", "tea", "a holiday"),
    ],
)
def test_values_that_may_both_hold_do_not_conflict(attribute, one, other):
    assert judged(attribute, one, other) == judged(attribute, other, one) == (False, False)


@pytest.mark.parametrize(
    ("attribute", "one", "other"),
    [
        ("time", "9am", "9 pm"),
        ("time", "4pm", "4:30pm"),
        ("time", "4", "5pm"),
        ("time", "Monday at 9am", "Tues at 9am"),
        ("time", "Monday at 9am", "Monday at 10am"),
        ("time", "June 2nd", "3 June"),
        ("time", "June 2", "July 2"),
        ("price", "$12", "$12,000"),
        ("price", "$12,000", "13k"),
        ("value", "12-34", "34-12"),
        ("value", "birch-42", "oak-42"),
        ("state", "locked", "unlocked"),
        ("role", "Morgana", "Mordred"),
        ("location", "room 4", "room 5"),
        ("location", "box A", "box B"),
        ("location", "top drawer", "bottom drawer"),
    ],
)
def test_values_that_rule_each_other_out_conflict(attribute, one, other):
    assert judged(attribute, one, other) == judged(attribute, other, one) == (True, True)


@pytest.mark.parametrize(
    "text", ["Ben and Cleo are werewolves.", "Cleo is one of the wolves.", "Cleo's a wolf"]
)
def test_a_true_accusation_in_other_words_is_not_proved_false(text):
    tracker = Tracker("sceptical", ["Ana", "Ben", "Cleo"])
    tracker.brief("Cleo", "You are a werewolf.")
    tracker.say("Ana", text)
    assert [one.proved_false for one in tracker.view("Cleo").claims("Cleo")] == [False]
