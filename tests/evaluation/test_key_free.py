import gzip
import json
import zipfile

import pytest

from benchmarks import floors
from tomplugin.errors import InputError
from tomplugin.evaluation.scores import Share, same_answer
from tomplugin.evaluation.tombench import tombench_suite


def counts(share):
    return share["count"], share["total"]


def test_scores_come_by_group_with_the_misses(reports, write, case):
    case["questions"].append({"question": "Where is the key?", "answer": "jar", "group": "reality"})
    (report,) = reports(write("cases.jsonl", case), "--misses")
    assert counts(report["accuracy"]) == (2, 3)
    assert counts(report["groups"]["reality"]) == (1, 2)
    assert [(miss["expected"], miss["got"]) for miss in report["misses"]] == [("jar", "bag")]


def test_the_share_that_facts_decided_is_given(reports, write, case):
    case["questions"].append({"question": "What is the budget?", "answer": "unknown"})
    (report,) = reports(write("cases.jsonl", case))
    assert report["figures"] == {"percent from facts": 66.7}


def test_leaked_and_withheld_count_phrases_in_views(reports, write, case):
    ben = [{"viewer": "Ben", "phrase": words} for words in ("in the box", "to the bag", "the hall")]
    (report,) = reports(write("cases.jsonl", {"text": case["text"], "heard": ben, "hidden": ben}))
    assert (counts(report["leaked"]), counts(report["withheld"])) == ((2, 3), (1, 3))
    assert "accuracy" not in report


def test_a_phrase_that_could_never_leak_is_pointed_out(reports, write, case):
    (report,) = reports(
        write("cases.jsonl", case | {"hidden": [{"viewer": "Ben", "phrase": "jam"}]})
    )
    assert report["errors"] == {"a phrase that is not in its text": 1}


def test_a_question_that_fails_counts_against_the_score(reports, write, case):
    case["questions"].append({"question": "Banana banana.", "answer": "unknown"})
    (report,) = reports(write("cases.jsonl", case))
    assert counts(report["accuracy"]) == (2, 3)
    assert report["errors"] == {"QuestionError": 1}


def test_the_table_shows_users_text_as_text(run, write, case):
    case["questions"][0]["group"] = "[red]hot\x1b[2J"
    shown = run(write("cases.jsonl", case)).stdout
    assert "[red]hot[2J" in shown
    assert "100.0%" in shown


def test_the_rules_follow_the_name_of_the_file_unless_given(reports, write, case):
    path = write("hitom.jsonl", case)
    assert reports(path)[0]["rules"] == "hitom"
    assert reports(path, "--rules", "tomi")[0]["rules"] == "tomi"


def test_halves_share_out_the_cases_and_a_sample_is_repeatable(reports, write, case):
    wrong = [{"question": "Where is the key?", "answer": "jar"}]
    path = write("cases.jsonl", *(case | {"id": f"c{n}", "questions": wrong} for n in range(20)))

    def scored(*words):
        return [miss["case"] for miss in reports(path, "--misses", *words)[0]["misses"]]

    assert sorted(scored("--half", "a") + scored("--half", "b")) == sorted(scored())
    assert scored("--sample", 5) == scored("--sample", 5) != scored("--sample", 5, "--seed", 1)
    assert scored("--only", "c7") == ["c7"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
    ],
)
def test_a_file_scores_the_same_however_it_was_saved(reports, write, case, saved):
    path = write("cases.jsonl", case)
    clean = reports(path)
    path.write_bytes(saved(path.read_text()))
    assert reports(path) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", None, "No such file"),
        ("a.jsonl", b" \n", "is empty"),
        ("a.jsonl", b"\x89PNG\xff\x00", "binary file"),
        ("a.jsonl", b"Ana left.", "line 1: expected one JSON object"),
        ("a.jsonl", b'\n{"text": "Hi."}', "line 2: a case needs questions"),
        ("a.jsonl", b'{"text": "Hi.", "questions": [{"question": "Who?"}]}', "0.answer"),
        ("a.jsonl.gz", gzip.compress(b"{}" * 99)[:20], "damaged gzip"),
        ("a.zip", b"PK", "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(run, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        run(tmp_path / name)


@pytest.mark.parametrize(
    "words",
    [("--rules", "nope"), ("--only", "nope"), ("--filter",), ("--batch", "requests.jsonl")],
)
def test_options_that_cannot_be_met_are_refused(run, write, case, words):
    with pytest.raises(InputError):
        run(write("cases.jsonl", case), *words)


@pytest.fixture
def archive(tmp_path, case):
    story = [f"{n} {line.strip('.')}." for n, line in enumerate(case["text"].split(". "), 1)]

    def asked(answer):
        return "\n".join([*story, f"6 Where will Ben look for the key?\t{answer}\t1\n"])

    path = tmp_path / "symbolictom.zip"
    with zipfile.ZipFile(path, "w") as packed:
        for split, answer in (("val", "box"), ("test", "bag")):
            packed.writestr(f"x/Fixed and Unambiguous ToMi/{split}.txt", asked(answer) * 2)
            packed.writestr(
                f"x/Fixed and Unambiguous ToMi/{split}.trace",
                "e,first_order_0_tom,false_belief\ne,first_order_1_no_tom,false_belief\n",
            )
        packed.writestr("x/Structure/D1.txt", asked("box"))
    return path


def test_the_archive_is_scored_by_split_and_type(reports, archive):
    tomi, d1 = reports(archive)
    assert (tomi["name"], tomi["rules"], d1["name"]) == ("tomi (val)", "tomi", "d1")
    assert list(tomi["groups"]) == ["first order, false belief", "first order, true belief"]
    assert counts(tomi["accuracy"]) == (2, 2)
    assert counts(reports(archive, "--split", "test", "--only", "tomi")[0]["accuracy"]) == (0, 2)


def test_the_text_of_the_archive_is_never_shown_or_written(run, archive, tmp_path):
    for form in ((), ("--json",)):
        assert "Ben" not in run(archive, "--split", "test", "--misses", *form).output
    with pytest.raises(InputError, match="not to be written"):
        run(archive, "--model", "openai:mock", "--batch", tmp_path / "requests.jsonl")


def tombench_row(story, question, answer, ability):
    nan = float("nan")
    return {
        **{"能力\nABILITY": ability, "答案\nANSWER": answer, "STORY": story, "QUESTION": question},
        **{"OPTION-A": "Bag", "OPTION-B": "Box", "OPTION-C": nan, "OPTION-D": nan},
        **{"故事": "故事", "问题": "哪里？", "选项A": "A. 包", "选项B": "B：盒", "选项C": nan},
    }


def test_tombench_is_read_from_its_own_files(reports, write, case, tmp_path):
    second = "Belief: Location false beliefs Belief: Second-order beliefs"
    path = write(
        "False Belief Task.jsonl",
        tombench_row(case["text"], "Where is the key?", "A. ", "Belief: Location false beliefs "),
        tombench_row(case["text"], "Where will Ben look for the key?", "A", second),
    )
    write("Extra.jsonl", tombench_row(case["text"], "Where is the key?", "A", "Desire: Some"))
    (report,) = reports(tmp_path)
    assert list(report["groups"]) == ["False Belief Task", "outside the 8 tasks"]
    assert counts(report["abilities"]["belief: location false beliefs"]) == (1, 1)
    assert counts(report["abilities"]["belief: second-order beliefs"]) == (0, 1)
    assert (counts(report["accuracy"]), counts(report["coherent"])) == ((2, 3), (1, 2))
    question = tombench_suite([path], "zh").cases[0].questions[0]
    assert (question.choices, question.answer) == (("包", "盒"), "包")


def test_the_interval_is_wilsons():
    assert Share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)


def test_answers_match_apart_from_case_article_and_underscores():
    assert same_answer("The Blue_Crate", "blue crate")
    assert not same_answer("crate", "blue crate")


@pytest.mark.parametrize(
    ("file", "floor", "status"),
    [
        ("cases.jsonl", "reality = 100", 0),
        ("cases.jsonl", "accuracy = 70", 1),
        ("cases.jsonl", "leaked = 99", 1),
        ("cases.jsonl", "renamed = 1", 1),
        ("absent.jsonl", "reality = 1", 1),
    ],
)
def test_a_score_past_its_floor_fails_the_check(write, case, tmp_path, file, floor, status):
    case["questions"][1]["answer"] = "bag"
    write("cases.jsonl", case | {"hidden": [{"viewer": "Ben", "phrase": "box"}]})
    table = tmp_path / "floors.toml"
    table.write_text(f"[{json.dumps(file)}.cases]\n{floor}\n")
    assert floors.main([str(tmp_path), "--floors", str(table)]) == status
