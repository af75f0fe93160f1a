import pytest

from tomplugin import Tracker, embeddings

STORY = """
Ana, Ben and Cleo entered the kitchen. Ana put the key in the box. Ben left the kitchen.
Ana moved the key to the drawer. Cleo left the kitchen. Ana moved the key to the vase.
"""


@pytest.fixture
def story():
    tracker = Tracker()
    tracker.read(STORY)
    return tracker


@pytest.fixture
def chat():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    tracker.say("Ana", "The meeting is at 3pm.")
    tracker.leave("Ben")
    tracker.say("Ana", "The meeting has moved to 5pm.")
    tracker.say("Cleo", "I failed my driving test last week.")
    tracker.say("Ana", "The code is 4412.", to=["Cleo"])
    tracker.enter("Ben")
    tracker.say("Ben", "My solicitor is drafting a letter to the landlord.")
    return tracker


@pytest.fixture
def no_download(monkeypatch):
    monkeypatch.setattr(embeddings, "_encoded", lambda text: pytest.fail(f"embedded {text!r}"))
