import json

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from support.models import FakeModel, calls_tool

from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.run import evaluate

TASK = {
    "people": ["Ana", "Ben"],
    "rooms": ["hall", "lab"],
    "goals": [{"chain": ["Ana"], "subject": "Ben", "attribute": "room", "value": "lab"}],
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "tasks.jsonl"
    path.write_text(json.dumps({"id": "a", "groups": {"order": "1", "size": "1"}, "task": TASK}))
    return path


def scores(path, model):
    reports = evaluate([path], RunOptions(model=model))
    return {report.arm: report.totals["accuracy"].count for report in reports}


def test_the_planner_is_reported_by_every_split(path):
    (report,) = evaluate([path], RunOptions())
    assert {name: share.count for name, share in report.groups.items()} == {
        "order: 1": 1,
        "size: 1": 1,
    }


def test_a_model_that_only_copies_its_tools_scores_only_with_them(path):
    def copy_tools(messages):
        last = messages[-1]
        if not isinstance(last, ToolMessage):
            if "<story>" in last.text:
                asked = {"chain": ["Ana"], "subject": "Ben", "attribute": "room"}
                return calls_tool("look_up_belief", **asked)(messages)
            return calls_tool("plan_actions")(messages)
        steps = json.loads(last.text.partition("Steps: ")[2] or "[]")
        calls = [{"name": s.pop("action"), "args": s, "id": str(n)} for n, s in enumerate(steps)]
        return AIMessage(f"1. {last.text}", tool_calls=calls)

    class Copier(FakeModel):
        def _reply(self, messages):
            reply = super()._reply(messages)
            return reply if len(messages) < 6 else AIMessage(reply.text)

    assert scores(path, Copier(copy_tools)) == {
        "planner": 1,
        "acting": 0,
        "acting + planner": 1,
        "questions": 0,
        "questions + beliefs": 1,
    }


def test_a_model_that_never_stops_is_cut_off(path):
    model = FakeModel(calls_tool("leave_room", person="Ana", room="hall"))
    assert sum(scores(path, model).values()) == 1


def test_a_failed_call_counts_against_the_model(path):
    reports = list(evaluate([path], RunOptions(model=FakeModel(RuntimeError("down")))))
    assert [report.errors for report in reports] == [{}, *[{"ModelError": 1}] * 4]
