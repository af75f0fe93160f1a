import io
import sqlite3
import stat
from pathlib import Path

import pytest
from support.openai_server import REFUSED, OpenAIServer

from tomplugin.cli.main import main

MYSTERY = str(Path(__file__).parents[2] / "examples/murder_mystery.yaml")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as exit:
            main(words)
        out, err = capsys.readouterr()
        assert exit.value.code == status, err
        return err if status else out

    return run


def test_a_saved_chat_opens_in_ask_and_view(run):
    assert "[secret, to Felix] Vera: I poisoned" in run("chat", MYSTERY, "--save", "log")
    assert run("ask", "log", "Where does Hobbs think the vial is?").startswith("cabinet")
    assert "port" not in run("view", "log", "--as", "Quill")
    assert {stat.S_IMODE(file.stat().st_mode) for file in Path().iterdir()} == {0o600}


def test_a_resumed_chat_is_the_unbroken_one(run):
    chat = ("chat", MYSTERY, "--order", "addressed", "--seed", "5")
    whole = run(*chat)
    assert len(run(*chat, "--save", "log", "--turns", "7")) < len(whole)
    assert run(*chat, "--save", "log", "--resume") == whole


def test_a_chat_killed_after_any_step_resumes_to_the_same_end(run):
    chat = ("chat", MYSTERY, "--turns", "3", "--save", "log")
    whole = run(*chat)
    saved = Path("log.state").read_bytes()
    for lost in range(1, 16):
        Path("log.state").write_bytes(saved)
        with sqlite3.connect("log.state") as db:
            last = f"SELECT checkpoint_id FROM checkpoints ORDER BY 1 DESC LIMIT {lost}"
            for table in ("writes", "checkpoints"):
                db.execute(f"DELETE FROM {table} WHERE checkpoint_id IN ({last})")
        db.close()
        assert run(*chat, "--resume") == whole, lost


def test_a_seat_sees_only_its_own_view_and_can_stop_and_go_on(run):
    chat = ("chat", MYSTERY, "--seat", "Quill", "--save", "log")
    first = run(*chat, typed="Stay \x1b[2Jhere.\n/enter pantry\n/quit\n")
    assert "Quill: Stay [2Jhere." in first
    rest = run(*chat, "--resume", typed="Who poured?\n\n")
    assert rest.startswith(first) and "Miss Vera did" in rest
    assert "port" not in rest and "moved the vial" not in rest


def test_a_model_that_fails_leaves_a_chat_that_can_be_resumed(run, monkeypatch):
    chat = ("chat", MYSTERY, "--model", "openai:mock", "--turns", "2", "--save", "log")
    with OpenAIServer("Sit down.", REFUSED, "Very good.") as server:
        server.use(monkeypatch)
        assert "refused" in run(*chat, status=1)
        assert "Quill: Sit down." in run("view", "log", "--as", "Vera")
        assert run(*chat, "--resume").endswith("Quill: Sit down.\nHobbs: Very good.\n")
        assert [request["seed"] for request in server.requests] == [0, 0, 0]


def test_nothing_is_overwritten_and_a_bad_resume_says_why(run):
    chat = ("chat", MYSTERY, "--turns", "1", "--save")
    run(*chat, "log")
    before = Path("log").read_bytes()
    assert "Pass --resume" in run(*chat, "log", status=1)
    assert "another scenario" in run(*chat, "log", "--resume", "--seed", "9", status=1)
    assert "nothing to resume" in run(*chat, "other", "--resume", status=1)
    assert "Cannot save" in run(*chat, "no/folder/log", status=1)
    assert "needs --save" in run("chat", MYSTERY, "--resume", status=1)
    Path("log.state").write_text("damaged" * 100)
    assert "Cannot use log.state" in run(*chat, "log", "--resume", status=1)
    assert Path("log").read_bytes() == before
