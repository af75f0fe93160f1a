"""Edits, retractions and being filled in bring nothing to those whom they are not for."""

import pytest
from support.graphs import PEOPLE, Chat

from tomplugin import Tracker
from tomplugin.agents import (
    act,
    enter,
    join,
    leave,
    narrate,
    prompt_for,
    quit_channel,
    retract,
    say,
    visible,
)
from tomplugin.beliefs.actions import CatchUp


def prompt(*turns):
    chat = Chat()
    for turn in turns:
        state = chat.send(*turn)
    return [(message.type, message.content) for message in prompt_for(state, "Cleo")]


def test_someone_who_quit_keeps_the_words_that_they_had(tmp_path):
    tracker = Tracker(participants=PEOPLE)
    tracker.join("leads", *PEOPLE)
    tracker.say("Ana", "The code is 1.", channel="leads", id="m")
    tracker.quit("leads", "Cleo")
    tracker.edit("m", "The code is 2.")
    tracker.edit("m", "The code is 3.")
    tracker.quit("leads", "Ben")
    tracker.say("Ana", "The code is 4.", channel="leads", id="m")
    tracker.save(tmp_path / "log")
    for one in (tracker, Tracker.load(tmp_path / "log")):
        for chain, code in [("Ana",), 4], [("Ben",), 3], [("Cleo",), 1], [("Ana", "Cleo"), 1]:
            said = [line.text for line in one.view(*chain).events() if line.is_speech]
            assert said == [f"The code is {code}."]
        assert one.view("Ana").shared_with(["Cleo"]).text().count("The code is 1.") == 1
    tracker.retract("m")
    assert "code" not in tracker.view().text() + tracker.view("Cleo").text()


@pytest.mark.parametrize("text", ["List: TBD", "List: Cleo"])
def test_nor_do_they_get_an_edits_blocks(text):
    def post(text, url):
        blocks = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
        return say("Ana", blocks, channel="leads", id="m")

    start = [join("leads", *PEOPLE), post("List: TBD", "old"), quit_channel("leads", "Cleo")]
    assert prompt(start, [post(text, "new")]) == prompt(start)
    chat = Chat()
    chat.send(*start)
    assert "new" in str(visible(chat.send(post(text, "new")), "Ben"))


@pytest.mark.parametrize("retracted", [False, True])
@pytest.mark.parametrize("edited", [False, True])
def test_being_filled_in_brings_no_word_from_a_whisper(edited, retracted):
    def history(*hidden):
        said = say("Ana", "I put it in the safe.", id="m")
        first = [say("Ana", "The key is in the box."), leave("Cleo"), *hidden, said, enter("Cleo")]
        first += [retract(one.id) for one in hidden if retracted]
        edit = [say("Ana", "I put it in the drawer.", id="m")] * edited
        return prompt([*first, act(CatchUp(people=("Cleo",), by="Ben"))], edit)

    told = history(say("Ana", "The poison is in the flask.", to="Ben", id="whisper"))
    assert told == history()
    assert '"key"' in str(told)


@pytest.mark.parametrize("revision", [narrate("Ben sat down.", id="s"), retract("s")])
def test_revising_a_story_does_not_change_an_outsiders_company(revision, caplog):
    start = [leave("Cleo"), narrate("Ben left.", id="s"), enter("Cleo")]
    ask = [say("Ana", "Who is here?")]
    assert prompt(start, [revision], ask) == prompt(start, ask)
    assert "does not move or wake Ben" in caplog.text


def test_revising_a_story_that_all_perceived_changes_who_is_there():
    tracker = Tracker(participants=PEOPLE)
    tracker.read("Ben left.", id="s")
    tracker.edit("s", "Ben sat down.")
    tracker.say("Ana", "Hello.")
    assert "Hello." in tracker.view("Ben").text()
