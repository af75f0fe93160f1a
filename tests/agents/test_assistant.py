import runpy
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.embeddings import require_embedding_model
from support.graphs import PEOPLE
from support.models import FakeModel, calls_tool
from support.openai_server import OpenAIServer, Reply

from tomplugin import Tracker, say
from tomplugin.agents.assistant import shared_assistant
from tomplugin.errors import InputError, ModelError

ROOT = Path(__file__).parents[2]
THREAD = {"configurable": {"thread_id": "team"}}


class Team:
    def __init__(self, model=None, participants=PEOPLE, **options):
        saver = InMemorySaver()
        self.graph = shared_assistant(
            model, participants=participants, checkpointer=saver, **options
        )

    def post(self, speaker, text=None, **options):
        """Return the assistant's reply, if there is one."""
        self.state = self.graph.invoke(
            {"post": {"speaker": speaker, "text": text, **options}}, THREAD
        )
        last = self.state["messages"][-1]
        return last.text if last.name == "Aide" else None

    def move_the_review(self):
        self.post("Ana", "The review is on Tuesday.")
        self.post("Ben", "Back soon.", away=True)
        return self.post("Ana", "The review is on Friday.")

    def believed(self, person):
        return Tracker.from_state(self.state).view(person).at_their_word().get("review", "time")


@pytest.mark.parametrize("participants", [PEOPLE, ()])
def test_it_notices_a_stale_belief_and_catches_that_person_up(participants):
    team = Team(participants=participants)
    team.post("Ben", "Morning.")
    team.post("Cleo", "Morning.")
    assert team.move_the_review().startswith("Ben still thinks the review is on Tuesday")
    assert [team.believed(person) for person in PEOPLE] == ["Friday", "Tuesday", "Friday"]
    assert team.post("Ben", "What did I miss?", direct=True) == "- Ana: The review is on Friday."
    assert team.believed("Ben") == "Friday"
    assert "missed nothing" in team.post("Ben", "What did I miss?", direct=True)


def test_it_never_gives_itself_as_the_source():
    team = Team()
    team.post("Ana", "The code is 4412.")
    for _ in range(3):
        assert team.post("Ben", "Aide, what is the code?") == "4412, according to Ana."


def test_sharing_with_a_name_that_is_only_shown_gives_a_warning(caplog):
    team = Team()
    team.post("Sam", "Hello.", key="U9")
    team.post("Ana", "The code is 4412.", direct=True, share_with=["Sam"])
    assert "Use a key" in caplog.text


def test_a_catch_up_leaves_out_direct_messages_and_what_came_before_joining():
    team = Team()
    team.move_the_review()
    team.post("Cleo", "The code is 4412.", direct=True)
    assert team.post("Ben", "Aide, catch me up.") == "- Ana: The review is on Friday."
    assert "missed nothing" in team.post("Dan", "What did I miss?")


def test_with_no_model_it_answers_from_the_beliefs_and_is_otherwise_quiet():
    team = Team()
    assert team.post("Ana", "The key is in the drawer.") is None
    assert team.post("Ben", "Where is the key?") == "drawer, according to Ana."
    assert "Ana" in team.post("Ben", "Who knows that the key is in the drawer?")
    assert team.post("Ben", "Why do I bother?") is None
    assert team.post("Ben", "Why do I bother, Aide?") == "I do not know."


def test_a_model_in_the_group_is_never_given_a_direct_message():
    model = FakeModel("Fine.")
    team = Team(model, claims=True, planning=True)
    team.post("Cleo", "The code is 4412.", direct=True)
    team.post("Ana", "What is the code?")
    team.post("Ana", "And in private?", direct=True)
    team.post("Cleo", "What was it?", direct=True)
    assert ["4412" in text for text in model.texts] == [True, False, False, True]


def test_a_model_gets_the_catch_up_from_its_tool():
    model = FakeModel("", "", "", calls_tool("missed_by", person="Ben"), lambda seen: seen[-1].text)
    team = Team(model)
    assert team.move_the_review() is None
    assert team.post("Ben", "Anything new?", direct=True) == "- Ana: The review is on Friday."


def test_a_model_that_never_stops_calling_tools_is_stopped():
    with pytest.raises(ModelError, match="8 times"):
        Team(FakeModel(calls_tool("stale_beliefs"))).post("Ana", "Hello.")


def test_plain_messages_work_too():
    messages = [say("Ana", "The key is in the box."), say("Ben", "Where is the key?")]
    assert (
        shared_assistant(participants=PEOPLE).invoke({"messages": messages})["messages"][-1].text
        == "box, according to Ana."
    )


@pytest.mark.parametrize(
    "post",
    [
        {"speaker": "Ana", "text": "Hush.", "private": True},
        {"speaker": "Ana", "text": "Hush.", "direct": "yes"},
        {"speaker": "aide", "text": "Hush."},
        {"speaker": " ", "text": "Hush."},
        {"text": "Hush."},
        "Hush.",
    ],
)
def test_a_bad_post_is_refused_and_the_thread_goes_on(post):
    team = Team()
    with pytest.raises(InputError):
        team.graph.invoke({"post": post}, THREAD)
    state = team.graph.invoke({"messages": [say("Ana", "Hello.")]}, THREAD)
    assert [message.text for message in state["messages"]] == ["Hello."]


def test_the_app_runs_with_no_key_and_with_a_named_model(monkeypatch):
    def reply():
        graph = runpy.run_path(ROOT / "graphs/assistant.py")["graph"]
        post = {"speaker": "Ana", "text": "Hello.", "direct": True}
        return graph.invoke({"post": post})["messages"][-1].text

    monkeypatch.delenv("TOMPLUGIN_MODEL", raising=False)
    assert reply() == "Noted."
    with OpenAIServer(Reply(None, tool_calls=[("fewest_messages", {})]), "Hello, Ana.") as server:
        server.use(monkeypatch)
        monkeypatch.setenv("TOMPLUGIN_MODEL", "openai:mock")
        assert reply() == "Hello, Ana."
        assert server.requests[-1]["messages"][-1]["content"] == "No message needs to be sent."


def test_the_example(monkeypatch, capsys):
    require_embedding_model()
    monkeypatch.setattr("sys.argv", ["example"])
    runpy.run_path(ROOT / "examples/shared_assistant.py")
    said = [line for line in capsys.readouterr().out.splitlines() if "] Aide:" in line]
    assert "Ben still thinks" in said[0] and "Friday" in said[2]
    assert said[-1] == "[group] Aide: I do not know."
