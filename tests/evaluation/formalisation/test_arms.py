import gzip
import json

import pytest
from support.models import FakeModel

from tomplugin.cli.main import main
from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.formalisation import arms
from tomplugin.evaluation.formalisation.puzzles import load_puzzles
from tomplugin.evaluation.options import RunOptions

PREMISE = "There are two people. It is announced that Ana is tired."
HEAD = "VARS 1,2 LAW Top OBS Agenta:1 Agentb:2 VALID? [ ! 1 ]"
ROWS = [
    {"premise": PREMISE, "hypothesis": f"{who} is tired.", "label": n == 1, "smcdel": f"{HEAD} {n}"}
    for n, who in enumerate(["Ana", "Ben"], 1)
]


@pytest.fixture
def puzzles(tmp_path):
    path = tmp_path / "puzzles.jsonl.gz"
    lines = (json.dumps(row | {"names": ["Ana", "Ben"]}) for row in ROWS)
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    return path


def test_the_four_arms_are_scored_beside_the_key_free_ones(puzzles):
    options = RunOptions(
        model=FakeModel("TRUE", "I DON'T KNOW", f"{HEAD} 1", "VARS oops"),
        tuned_direct=FakeModel("false."),
        tuned_symbolic=FakeModel(f"{HEAD} 1", f"{HEAD} 2"),
    )
    scores = {
        report.arm: (*report.figures.values(), report.totals["accuracy"].rate)
        for report in arms.evaluate(puzzles, options)
    }
    assert scores == {
        "key-free": (1, 1, 1),
        "given formulas": (1, 1, 1),
        "direct": (0.5, 0.75, 0.5),
        "symbolic": (0.5, 0.75, 0.5),
        "direct, fine-tuned": (1, 0.5, 0.5),
        "symbolic, fine-tuned": (1, 1, 1),
    }
    assert "Their names are Ana, and Ben." in options.model.texts[0]


def test_one_failed_call_is_a_miss_and_nothing_but_failures_is_an_error(puzzles):
    flaky = RunOptions(tuned_direct=FakeModel(TimeoutError(), "FALSE"))
    assert arms.evaluate(puzzles, flaky)[-1].errors == {"ModelError": 1}
    with pytest.raises(ModelError):
        arms.evaluate(puzzles, RunOptions(model=FakeModel(TimeoutError())))


def test_auc_needs_both_labels():
    assert "AUC" not in arms.figures([True, None], [True, True])


@pytest.mark.parametrize("separator", ",;\t")
def test_a_spreadsheet_is_read(tmp_path, separator):
    rows = [
        ["Context", "Hypothesis", "target_label"],
        [PREMISE, "Ana is tired.", "1"],
        ["", "", ""],
    ]
    path = tmp_path / "puzzles.csv"
    path.write_text("\r\n".join(map(separator.join, rows)), encoding="utf-8-sig")
    assert arms.recognises(path)
    assert [puzzle[:3] for puzzle in load_puzzles(path)] == [(PREMISE, "Ana is tired.", True)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("premise,hypothesis,label\na,b,perhaps", "line 2 has the label 'perhaps'"),
        ("premise,hypothesis,label\na,,true", "line 2 has no hypothesis"),
        ("premise,hypothesis,label\n", "no puzzles"),
        ("a story", "neither JSON Lines nor CSV"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, said):
    (path := tmp_path / "puzzles.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        load_puzzles(path)


def test_eval_finds_the_format(puzzles, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["eval", str(puzzles)])
    assert "given formulas" in capsys.readouterr().out


@pytest.mark.parametrize(("flags", "reply"), [([], f"{HEAD} 1"), (["--direct"], "TRUE")])
def test_training_data_has_the_prompt_of_the_evaluation(puzzles, capsys, flags, reply):
    with pytest.raises(SystemExit, match="0"):
        main(["tune", "export", str(puzzles), *flags])
    first, _ = (json.loads(line)["messages"] for line in capsys.readouterr().out.splitlines())
    sent = arms.messages("direct" if flags else "symbolic", load_puzzles(puzzles)[0])
    assert [message["role"] for message in first] == ["system", "user", "assistant"]
    assert [message["content"] for message in first] == [*(m.text for m in sent), reply]
