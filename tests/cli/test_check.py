import json

import pytest

from tomplugin.cli.main import main

SOURCE = "VARS 1,2 LAW Top OBS a:1\nVALID? 1 | ~2\nWHERE? 1\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *options, encoding="utf-8"):
        (path := tmp_path / "input.txt").write_text(text, encoding=encoding)
        with pytest.raises(SystemExit) as ended:
            main(["check", str(path), *options])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_query_is_answered(run, encoding):
    shown = "VALID? False (counterexample: {2})\nWHERE? 2 states\n  {1}\n  {1,2}\n"
    assert run(SOURCE, encoding=encoding) == (0, shown, "")


def test_a_comment_ends_only_at_a_line_feed(run):
    assert run("VARS 1,2 LAW 1 OBS a:1 VALID? 1 --x\r& 2") == (0, "VALID? True\n", "")
    assert "False" in run("VARS 1,2 LAW 1 OBS a:1 VALID? 1 --x\r\n& 2")[1]


def test_json(run):
    results = json.loads(run(SOURCE, "--json")[1])["results"]
    assert [result["value"] for result in results] == [False, [[1], [1, 2]]]


def test_a_puzzle(run):
    premise = "There are two people. It is announced that Ana is tired."
    status, out, _ = run(premise, "--claim", "Ben knows that Ana is tired.")
    assert (status, out[:4], "VALID?" in out) == (0, "True", True)


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (SOURCE + "VALID? 3", [], "Line 4, column 8"),
        (SOURCE, ["--seconds", "0"], "above 0"),
        (SOURCE, ["--model", "openai:any"], "needs --claim"),
    ],
)
def test_a_fault_is_one_line(run, text, options, said):
    status, out, error = run(text, *options)
    assert (status, out, error.count("\n"), said in error) == (1, "", 1, True)
