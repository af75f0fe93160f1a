import pytest

from tomplugin import Tracker

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
RUMOURS = ["Cleo is the witch", "the bridge is cursed", "the map is in the chest"]


@pytest.fixture
def table():
    tracker = Tracker("sceptical", PEOPLE)
    tracker.trust("Ben", "Ana")
    return tracker


@pytest.mark.parametrize("rumour", RUMOURS)
def test_an_untrusted_word_is_heard_and_not_known(table, rumour):
    table.say("Ana", f"{rumour[0].upper()}{rumour[1:]}.")
    assert table.ask(f"Who believes that {rumour}?").text == "Ben"
    assert table.ask(f"Who knows that {rumour}?").text == "Ben"
    assert table.ask(f"Does Dev know whether {rumour}?").text == "no"
    assert table.ask(f"Has Dev heard that {rumour}?").text == "yes"
    assert table.ask(f"Does Dev know that Ana said that {rumour}?").text == "yes"


def test_an_untrusted_word_outdates_no_briefing(table):
    table.brief("Cleo", "You are the hunter.")
    table.say("Ana", "Cleo is the witch.")
    assert table.ask("Who knows that Cleo is the hunter?").text == "Cleo"
    assert table.ask("Who knows that Cleo is the witch?").text == "nobody"
    assert table.ask("What is Cleo's role?").reason == "There is only the host's word on this."


@pytest.mark.parametrize("rules", ["default", "sceptical"])
@pytest.mark.parametrize(
    "story",
    [
        ["Cleo is the witch", "Cleo is the hunter", "Cleo is a villager"],
        ["The map is in the chest", "The map is in the sack"],
        ["The vote is at 2pm", "The vote moved to 6pm"],
    ],
)
def test_a_claim_that_was_taken_back_was_still_made(rules, story):
    tracker = Tracker(rules, PEOPLE)
    for line in story:
        tracker.say("Ana", f"{line}.")
    assert [tracker.ask(f"Who claimed that {line}?").text for line in story] == ["Ana"] * len(story)
    assert tracker.ask(f"Did Ben say that {story[0]}?").text != "yes"
