import json

import pytest
from support.avalon import record_of, site_log
from support.openai_server import OpenAIServer
from typer.testing import CliRunner

from tomplugin import TomError
from tomplugin.cli.avalon import command

LOG = site_log(record_of(("Ana Ben", 2)))


def run(*arguments, typed=None):
    return CliRunner().invoke(command, list(map(str, arguments)), input=typed)


def test_infer_prints_a_line_of_json_for_each_game_and_ignores_the_outcome():
    told = LOG | {"outcome": {"roles": [{"name": "Eli", "role": "MORGANA"}]}}
    result = run("infer", "-", "--json", typed=f"{json.dumps(LOG)}\n{json.dumps(told)}")
    chances = {"Ana": 1, "Ben": 1, "Cleo": 0, "Dev": 0, "Eli": 0}
    line = {"id": "g1", "evil": ["Ana", "Ben"], "probabilities": chances}
    assert list(map(json.loads, result.stdout.splitlines())) == [line, line]


def test_infer_names_a_broken_game_and_reads_the_rest():
    result = run("infer", "-", typed=json.dumps([LOG | {"id": "odd", "players": []}, LOG]))
    assert result.stdout.startswith("g1: Ana and Ben, at 100%")
    assert "Game odd:" in result.stderr and "skipped 1" in str(result.exception)


def test_a_tournament_is_repeatable():
    arguments = ["tournament", "--good=naive", "--evil=naive", "--games=30", "--seed=4", "--json"]
    figures = json.loads(run(*arguments).stdout)
    assert figures == json.loads(run(*arguments).stdout)
    assert figures["interval"][0] < figures["good_win_rate"] == figures["good_wins"] / 30


def test_a_tournament_takes_your_own_bot():
    result = run("tournament", "--good", "tomplugin.avalon:NaiveBot", "--games", 2)
    assert "of 2 games" in result.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["tournament", "--good", "clever"],
        ["tournament", "--good", "no_such_module:Bot"],
        ["tournament", "--good", "builtins:dict"],
        ["tournament", "--games", 0],
        ["play", "--players", 4],
        ["play", "--roles", "wizard"],
        ["infer", "-"],
    ],
)
def test_bad_arguments_get_one_line(arguments):
    error = run(*arguments, typed="").exception
    assert isinstance(error, TomError) and "\n" not in str(error)


def test_a_person_plays_a_whole_game_and_gets_a_review():
    typed = "Ana\n/hint\n/what\nme and 4\n[bold]Trust me\nmaybe\ny\n" + "/auto\n" * 80
    shown = run("play", "--seed", 3, typed=typed).stdout
    for line in (
        "The team needs 2 players, not 1.",
        "Chance of being evil",
        "Ana proposes Ana and Dev.",
        "Ana: [bold]Trust me",
        "Answer yes or no.",
        "Whom each good player suspected most",
    ):
        assert line in shown
    assert "Ben, you are" not in shown


def test_a_game_that_was_quit_resumes_from_its_file(tmp_path):
    path = tmp_path / "game.json"
    stopped = run("play", "--seed", 3, "--save", path, typed="Ana, Eli\n/quit\n")
    assert stopped.exit_code == 0 and "is saved in" in stopped.stderr
    assert "Review" not in stopped.stdout
    resumed = run("play", "--save", path, "--watch").stdout
    assert "Ana proposes Ana and Eli." in resumed and "Review" in resumed


def test_a_file_that_is_not_a_game_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Buy milk.")
    assert "Cannot resume" in str(run("play", "--save", path).exception)
    assert path.read_text() == "Buy milk."


def test_a_named_model_plays_the_other_seats_from_their_own_views(monkeypatch):
    with OpenAIServer({"remark": "Fine by me.", "approve": True}) as server:
        server.use(monkeypatch)
        shown = run("play", "--seed", 3, "--model", "openai:mock", typed="1 2\n\nyes\n").stdout
    assert "Cleo: Fine by me." in shown and "Quest 1 succeeds" in shown
    assert "Ben gives no legal move, so a bot moves." in shown
    assert not any("Ana, you are" in prompt for prompt in server.prompts)
