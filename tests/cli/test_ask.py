import json

from typer.testing import CliRunner

from tomplugin import Tracker
from tomplugin.cli.main import app


def test_the_latest_word_is_shown_with_its_speaker(tmp_path):
    chat = Tracker(participants=["Ana", "Ben"])
    chat.say("Ana", "The launch is on Tuesday.", facts=[("launch", "time", "Tuesday")])
    chat.say("Ben", "make that Thursday", facts=[("launch", "time", "Thursday")])
    chat.save(log := tmp_path / "chat.jsonl")
    asked = ["ask", str(log), "When is the launch?"]
    shown = CliRunner().invoke(app, asked)
    assert shown.stdout == "unknown\n"
    assert "The latest word is Ben's: Thursday" in shown.stderr
    found = json.loads(CliRunner().invoke(app, [*asked, "--json"]).stdout)
    assert (found["latest_word"], found["said_by"]) == ("Thursday", "Ben")
