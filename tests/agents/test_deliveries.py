"""Posts that come late or twice, and what a host delivers for each."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.models import FakeModel

from benchmarks.threads import InstantReader
from tomplugin import Tracker
from tomplugin.agents.assistant import shared_assistant
from tomplugin.errors import InputError, ModelError


class Desk:
    """The shared assistant on one thread."""

    def __init__(self, is_checkpointed, model=None, **options):
        self.tracker = Tracker(participants=["Ana", "Ben", "Tom", "Aide"], reader=InstantReader())
        saver = InMemorySaver() if is_checkpointed else None
        self.graph = shared_assistant(model, tracker=self.tracker, checkpointer=saver, **options)

    def post(self, speaker, text=None, **keys):
        post = {"speaker": speaker, "text": text, **keys}
        return self.graph.invoke({"post": post}, {"configurable": {"thread_id": "1"}})["reply"]


@pytest.fixture(params=[False, True], ids=["bare", "checkpointed"])
def saved(request):
    return request.param


def test_a_post_gets_its_own_reply_once_and_never_another_s(saved):
    desk = Desk(saved, FakeModel("For Ana.", "For Ben."))
    senders = ("Ana", "Ana", "Ben", "Ana")
    replies = [desk.post(one, "Hi.", direct=True, id=one) for one in senders]
    assert replies == ["For Ana.", None, "For Ben.", None]


def test_a_late_answer_to_a_failed_turn_is_not_the_reply_to_the_next_post():
    desk = Desk(True, FakeModel(ModelError("Down."), "For Ana."))
    with pytest.raises(ModelError):
        desk.post("Ana", "Hi.", direct=True)
    assert desk.post("Ben", away=True) is None


def test_a_late_delivery_does_not_undo_an_edit_but_a_stated_edit_may(saved, caplog):
    desk = Desk(saved, when="addressed")
    for text in ("first", "second", "first"):
        desk.post("Ana", text, channel="ops", id="m")
    assert desk.tracker.view("Aide").text() == "Ana: second" and "edited" in caplog.text
    desk.post("Ana", "first", channel="ops", id="m", edited=True)
    assert desk.tracker.view("Aide").text() == "Ana: first"


def test_a_late_delivery_lets_nobody_back_into_a_channel(saved):
    desk, members = Desk(saved, when="addressed"), {"one": ["Ben", "Tom"], "two": ["Ben"]}
    for id in ("one", "two", "one"):
        desk.post("Ana", id, channel="ops", id=id, members=members[id])
    desk.tracker.say("Ana", "three", channel="ops")
    assert desk.tracker.view("Tom").text() == "Ana: one"


def test_a_late_delivery_does_not_undo_a_revocation(saved):
    desk, post = Desk(saved), {"direct": True, "id": "dm", "share_with": ["Ben"]}

    def is_shared():
        return "sick" in desk.tracker.view("Aide").shared_with(["Ben"]).text()

    desk.post("Ana", "I am off sick.", **post)
    assert is_shared()
    desk.tracker.revoke("dm", "Ben")
    desk.post("Ana", "I am off sick.", **post)
    assert not is_shared()
    desk.post("Ana", **post)
    assert is_shared()


def test_someone_whose_name_looks_like_another_s_can_go_away(saved):
    desk = Desk(saved, when="addressed")
    desk.post("An Ben", "Bye.", channel="ops", members=["Ana", "Ben"], away=True)
    desk.post("Ana", "Later.", channel="ops")
    assert ["Later" in desk.tracker.view(one).text() for one in ("Ben", "An Ben")] == [True, False]


def test_two_posts_that_find_the_same_member_gone_are_both_taken():
    desk = Desk(False, FakeModel("Noted."))
    desk.post("Ana", "one", channel="ops", members=["Ben", "Tom"])
    post = {"speaker": "Ana", "text": "two", "channel": "ops", "members": ["Ben"]}
    made = desk.graph.invoke({"post": post}, interrupt_after="desk")["messages"]
    desk.post("Ana", "three", channel="ops", members=["Ben"])
    assert desk.graph.invoke({"messages": made})["messages"][-1].text == "Noted."
    assert desk.tracker.view("Tom").text() == "Ana: one\nAide: Noted."


def test_a_channel_whose_name_looks_like_another_s_does_not_open_it():
    desk = Desk(False, when="addressed")
    desk.post("Ana", "Hush.", channel="board")
    with pytest.raises(InputError, match="one channel"):
        desk.post("Tom", "Hello.", channel="the_board")
    with pytest.raises(InputError, match="one channel"):
        desk.tracker.join("the_board", "Tom", history=True)
    desk.tracker.join("Board", "Ben", history=True)


def test_a_channel_s_name_may_have_its_hash():
    desk = Desk(False, when="addressed")
    desk.post("Ben", "Off now.", channel="#ops", away=True)
    desk.post("Ana", "We ship.", channel="#ops")
    assert desk.post("Ben", "What did I miss in #ops?", direct=True) == "- Ana: We ship."
