import json

import pytest

from tomplugin.cli.main import main

GOALS = [
    {"chain": [], "subject": "key", "attribute": "container", "value": "bag"},
    {"chain": ["Ben"], "subject": "key", "attribute": "container", "value": "box"},
]
SCENE = {"people": ["Ana", "Ben"], "rooms": ["hall"], "objects": ["key"]}
TASK = json.dumps(SCENE | {"containers": {"box": "hall", "bag": "hall"}, "goals": GOALS})


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, task=TASK):
        (tmp_path / "task.json").write_text(task)
        with pytest.raises(SystemExit) as stop:
            main(words)
        return stop.value.code, *capsys.readouterr()

    return run


def test_it_prints_the_steps_and_whom_they_mislead(run):
    code, out, _ = run("plan", "task.json", "--allow-false-beliefs")
    assert code == 0 and out.startswith("1. Ana entered the hall.")
    assert "Misled:\n- Ben believes that key's container is box (in fact: bag)" in out
    data = json.loads(run("plan", "task.json", "--allow-false-beliefs", "--json")[1])
    assert data["steps"][0] == {"action": "enter_room", "person": "Ana", "room": "hall"}


def test_it_goes_on_from_a_story(run, tmp_path):
    story = "Ana entered the hall. Ben entered the hall. Ana moved the key to the box."
    (tmp_path / "story.txt").write_text(story)
    out = run("plan", "task.json", "--allow-false-beliefs", "--after", "story.txt")[1]
    assert out.startswith("1. Ben left the hall.\n2. Ana moved the key to the bag.\n\n")


@pytest.mark.parametrize(
    ("words", "task", "cause"),
    [
        (["task.json"], TASK, "--allow-false-beliefs"),
        (["task.json", "--allow-false-beliefs", "--budget", "3"], TASK, "budget"),
        (["task.json"], '{\n"people": ]', "line 2"),
        (["task.json"], "[" * 100_000, "task.json"),
        (["absent.json"], TASK, "absent.json"),
        ([], TASK, "task file"),
    ],
    ids=range(6),
)
def test_a_refusal_is_one_line(run, words, task, cause):
    code, out, err = run("plan", *words, task=task)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_the_suite_that_it_writes_is_scored_by_eval(run):
    rows = run("plan", "--suite")[1]
    assert rows.count("\n") == 600
    (report,) = json.loads(run("eval", "task.json", "--sample", "8", "--json", task=rows)[1])[
        "reports"
    ]
    assert report["accuracy"]["count"] == 8
    splits = {name.partition(":")[0] for name in report["groups"]}
    assert splits == {"truth value", "order", "goal size", "setting"}
