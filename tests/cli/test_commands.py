import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tomplugin import Tracker
from tomplugin.cli.main import COMMANDS, main

STORY = """Ana and Ben entered the kitchen. Ana put the key in the box.
Ben left the kitchen. Ana moved the key to the drawer."""
WHERE = "Where will Ben look for the key?"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(STORY)
    (tmp_path / "empty.txt").write_text("")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(arguments)
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(run, name):
    code, out, _ = run(name, "--help")
    assert code == 0 and f"tomplugin {name}" in out


def test_the_demo_keeps_the_whisper_and_the_move_from_ben(run):
    code, out, _ = run("demo")
    everything, bens = out.split("playing Ben")
    assert code == 0 and "4412" in everything and "drawer" in everything
    assert "box" in bens and "4412" not in bens and "drawer" not in bens


def test_the_demo_finds_the_stale_belief_in_its_chat(run):
    stale = run("demo")[1].split("out of date")[1].split("Who perceived")[0]
    assert "Lena launch tuesday 10am friday" in " ".join(stale.split()) and "Tom" not in stale


def test_ask_prints_the_answer_alone_and_the_evidence_aside(run):
    code, out, err = run("ask", "story.txt", WHERE)
    assert (code, out) == (0, "box\n")
    assert "Ana put the key in the box." in err


def test_ask_reads_standard_input_and_prints_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(STORY.encode())))
    _, out, _ = run("ask", "-", WHERE, "--choice", "The Drawer", "--choice", "The Box", "--json")
    result = json.loads(out)
    assert (result["answer"], result["chain"]) == ("The Box", ["Ben"])
    assert result["evidence"]
    assert result["source"] == "beliefs"


def test_view_follows_a_chain(run):
    assert "drawer" in run("view", "story.txt", "--as", "ana")[1]
    assert "drawer" not in run("view", "story.txt", "--as", "Ana", "--as", "Ben")[1]
    assert (
        "the key is in the box" in run("view", "story.txt", "--as", "Ben", "--format", "beliefs")[1]
    )
    assert run("view", "story.txt", "--format", "mermaid")[1].startswith("flowchart")


def test_a_saved_log_opens_and_cannot_steer_the_terminal(run):
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.say("Ana", "\x1b[2J[bold]hello")
    tracker.save("log.jsonl")
    assert run("view", "log.jsonl", "--as", "Ben")[1] == "Ana: [2J[bold]hello\n"
    assert "other rules" in run("view", "log.jsonl", "--rules", "tomi")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", "missing.txt", WHERE), "missing.txt"),
        (("ask", "empty.txt", WHERE), "empty"),
        (("ask", "picture.png", WHERE), "picture.png"),
        (("ask", "story.txt", "Where will Benn look for the key?"), "'Ben'"),
        (("ask", "story.txt", "Purple monkey dishwasher"), "question"),
        (("view", "story.txt", "--as", "Anna"), "'Ana'"),
        (("view", "story.txt", "--rules", "chess"), "chess"),
    ],
)
def test_bad_input_gets_one_line_and_a_failure(run, arguments, cause):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_asking_about_a_plain_story_imports_nothing_heavy(run):
    command = [sys.executable, "-X", "importtime", "-m", "tomplugin", "ask", "story.txt", WHERE]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == "box\n"
    for library in ("langgraph", "langchain", "chromadb", "onnxruntime", "huggingface_hub"):
        assert library not in result.stderr


def test_a_database_is_filled_asked_saved_and_erased(run, tmp_path):
    assert run("import", "story.txt", "team.db", "--name", "keys")[0] == 0
    assert run("import", "story.txt", "team.db", "--name", "keys")[2] == "Imported 0 events.\n"
    assert run("ask", "team.db", WHERE)[1] == "box\n"
    assert "drawer" in run("inspect", "team.db", "-o", "-")[1]
    assert run("save", "team.db", "log.jsonl")[0] == 0
    assert run("save", "team.db", "-")[1] == (tmp_path / "log.jsonl").read_text()
    assert run("view", "log.jsonl", "--as", "Ben") == run("view", "team.db", "--as", "Ben")
    assert "It has: keys" in run("view", "team.db", "--name", "locks")[2]
    assert run("erase", "team.db")[0] == run("erase", "none.db", "--everything")[0] == 1
    assert run("erase", "team.db", "--everything")[0] == 0
    assert b"drawer" not in (tmp_path / "team.db").read_bytes()
    assert not (tmp_path / "none.db").exists()


def test_a_checkpointed_thread_is_imported_and_its_database_is_not_changed(run, tmp_path):
    data = (Path(__file__).parents[1] / "formats" / "thread-1.sqlite").read_bytes()
    (tmp_path / "threads.sqlite").write_bytes(data)
    assert "no log called" in run("view", "threads.sqlite")[2]
    assert run("import", "threads.sqlite", "team.db", "--thread", "1")[0] == 0
    assert "4412" in run("view", "team.db", "--as", "Ben")[1]
    assert (tmp_path / "threads.sqlite").read_bytes() == data


def test_an_import_with_a_mistaken_source_or_target_creates_nothing(run, tmp_path):
    run("import", "story.txt", "team.db")
    before = set(tmp_path.iterdir())
    assert "does not exist" in run("import", "stroy.txt", "new.db")[2]
    assert "tomplugin save" in run("import", "team.db", "new.db")[2]
    assert run("import", "story.txt", "-")[0] == 1
    assert set(tmp_path.iterdir()) == before
