import json

import pytest

from tomplugin import Tracker
from tomplugin.cli.main import main


def run(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert not stop.value.code
    return capsys.readouterr()


def test_the_latest_word_is_shown_with_its_speaker(tmp_path, capsys):
    chat = Tracker(participants=["Ana", "Ben"])
    chat.say("Ana", "The launch is on Tuesday.", facts=[("launch", "time", "Tuesday")])
    chat.say("Ben", "make that Thursday", facts=[("launch", "time", "Thursday")])
    chat.save(log := tmp_path / "chat.jsonl")
    asked = ["ask", str(log), "When is the launch?"]
    shown = run(asked, capsys)
    assert shown.out == "unknown\n"
    assert "The latest word is Ben's: Thursday" in shown.err
    found = json.loads(run([*asked, "--json"], capsys).out)
    assert (found["latest_word"], found["said_by"]) == ("Thursday", "Ben")
