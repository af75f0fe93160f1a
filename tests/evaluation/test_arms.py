import json
import re
import threading

import pytest
from support.openai_server import BROKEN, OpenAIServer, Reply, completion, prompt_of

from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.asking import answer_in, voted
from tomplugin.evaluation.cases import Question


def moved(line, holder):
    facts = [{"subject": "key", "attribute": "location", "value": holder}]
    return {"line": line, "do": "happen", "who": ["Ana"], "facts": facts}


STEPS = [
    {"line": 1, "do": "enter", "who": ["Ana"], "place": "hall"},
    {"line": 2, "do": "enter", "who": ["Ben"], "place": "hall"},
    moved(3, "box"),
    {"line": 4, "do": "leave", "who": ["Ben"]},
    moved(5, "bag"),
]
MODEL = ("--model", "openai:mock")


def realist(request):
    """A model that reads well, but takes everyone to know the last place that it was told of."""
    if "response_format" in request:
        return json.dumps({"steps": STEPS})
    text = prompt_of(request)
    place = "bag" if "to the bag" in text else "box"
    letter = re.search(rf"\(([A-Z])\) {place}", text)
    reply = letter[1] if letter else f"In the {place}."
    return f"A hard one. It was moved.\nAnswer: {reply}" if "step by step" in text else reply


@pytest.fixture
def server(monkeypatch):
    with OpenAIServer(realist) as running:
        running.use(monkeypatch)
        yield running


@pytest.fixture
def cases(write, case):
    return write("cases.jsonl", case)


def summary(reports):
    return {each["arm"]: (each["accuracy"]["count"], each["usage"]["calls"]) for each in reports}


EXPECTED = {"alone": (1, 2), "chain-of-thought": (1, 2), "tomplugin": (2, 1)}


def test_three_arms_are_compared_with_their_calls_and_tokens(reports, server, cases):
    scored = reports(cases, *MODEL)
    assert summary(scored) == EXPECTED
    words = sum(len(text.split()) for text in server.prompts)
    assert sum(each["usage"]["input_tokens"] for each in scored) == words


def test_the_model_can_answer_everything_from_the_view(reports, server, cases):
    paper = (*MODEL, "--arm", "tomplugin", "--reader", "key-free", "--model-answers")
    assert summary(reports(cases, *paper)) == {"tomplugin": (2, 2)}
    assert "entered" in server.prompts[-1]
    reports(cases, *paper, "--filter")
    assert "entered" not in server.prompts[-1]


def test_calls_run_at_the_same_time(reports, server, write, case):
    together = threading.Barrier(3, timeout=20)
    server.replies = [lambda request: (together.wait(), "bag")[1]]
    one = case | {"questions": case["questions"][:1]}
    path = write("cases.jsonl", *(one | {"text": f"Story {n}."} for n in range(3)))
    assert summary(reports(path, *MODEL, "--arm", "alone")) == {"alone": (3, 3)}


def test_a_run_resumes_after_a_crash_and_asks_only_what_is_missing(
    reports, server, cases, tmp_path
):
    journal = tmp_path / "run.jsonl"
    first = reports(cases, *MODEL, "--resume", journal)
    journal.write_bytes(journal.read_bytes()[:-40])
    for _ in range(2):
        assert reports(cases, *MODEL, "--resume", journal) == first
        assert len(server.requests) == 6
    reports(cases, "--model", "openai:other", "--resume", journal)
    assert len(server.requests) == 11


def test_a_file_of_the_users_is_never_written_over(run, server, cases):
    before = cases.read_bytes()
    for option in ("--resume", "--batch"):
        with pytest.raises(InputError):
            run(cases, *MODEL, option, cases)
    assert cases.read_bytes() == before


def test_a_failed_call_is_a_miss_and_is_tried_again_on_resuming(reports, server, cases, tmp_path):
    words = (cases, *MODEL, "--arm", "alone", "--resume", tmp_path / "run.jsonl")
    server.replies = [Reply(status=400), realist]
    assert reports(*words)[0]["errors"] == {"ModelError": 1}
    assert summary(reports(*words)) == {"alone": (1, 2)}
    assert len(server.requests) == 3


def test_a_model_that_keeps_failing_stops_the_run(run, server, write, case):
    server.replies = [BROKEN]
    path = write("cases.jsonl", *(case | {"text": f"Story {n}."} for n in range(50)))
    with pytest.raises(ModelError, match="Stopped after 8 failures"):
        run(path, *MODEL, "--concurrency", 1)
    assert len(server.requests) < 40


def test_batches_give_the_scores_of_a_live_run(run, reports, server, cases, write, tmp_path):
    requests = tmp_path / "requests.jsonl"

    def answered(name, model):
        rows = [json.loads(line) for line in requests.read_text().splitlines()]
        assert {(row["url"], row["body"]["model"]) for row in rows} == {
            ("/v1/chat/completions", "mock")
        }
        bodies = [completion(row["body"], Reply(model(row["body"]))) for row in rows]
        replies = [
            {"custom_id": row["custom_id"], "response": {"status_code": 200, "body": body}}
            for row, body in zip(rows, bodies, strict=True)
        ]
        return write(name, *replies, {"custom_id": "x", "response": None, "error": {"code": "e"}})

    assert "Wrote 5 requests" in run(cases, *MODEL, "--batch", requests).stderr
    first = answered("1.jsonl", lambda body: "{}" if "response_format" in body else realist(body))
    partial = reports(cases, *MODEL, "--replies", first, "--batch", requests)
    assert [each.get("waiting") for each in partial] == [None, None, 1]
    repair = answered("2.jsonl", realist)
    scored = reports(cases, "--replies", first, "--replies", repair)
    assert summary(scored) == EXPECTED | {"tomplugin": (2, 2)}
    assert not server.requests


def test_a_file_that_holds_no_replies_is_refused(run, cases):
    with pytest.raises(InputError, match="line 1: not a reply"):
        run(cases, "--replies", cases)


def test_the_majority_over_shuffled_choices_decides():
    question = Question(question="Which?", answer="c", choices=("a", "b", "c", "d"))
    orders, replies = [], iter(["a", "c", "no idea", "no idea", "c"])
    assert voted(lambda order: orders.append(order) or next(replies), question, 5, 0) == "c"
    assert len({tuple(order) for order in orders}) > 1
    assert all(sorted(order) == list("abcd") for order in orders)


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("B", "a red box"),
        ("(B) a red box", "a red box"),
        ("[[A]]", "the bag"),
        ("It is not A.\n**Answer:** B.", "a red box"),
        ("答案是：B。", "a red box"),
        ("A red box", "a red box"),
        ("She will look in the bag.", "the bag"),
        ("The bag or a red box", "The bag or a red box"),
        ("C", "C"),
    ],
)
def test_a_reply_is_matched_to_a_choice_only_when_it_settles_on_one(reply, choice):
    assert answer_in(reply, ["the bag", "a red box"]) == choice
