import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from support.models import FakeModel, calls_tool

from graphs import planner
from tomplugin import gated, say
from tomplugin.agents.planning import action_tools, messages_tool, planner_tool, scene_after
from tomplugin.planning import plan

TASK = {
    "people": ["Ana", "Ben"],
    "rooms": ["hall"],
    "objects": ["key"],
    "containers": {"box": "hall", "bag": "hall"},
    "goals": [
        {"chain": [], "subject": "key", "attribute": "container", "value": "bag"},
        {"chain": ["Ben"], "subject": "key", "attribute": "container", "value": "box"},
    ],
}
START = {"messages": [("user", json.dumps(TASK))]}


def results(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


def run(tools, *replies):
    return create_agent(FakeModel(*replies, "Done."), tools).invoke(START)


async def test_parallel_calls_act_in_the_order_written():
    found = plan(TASK, allow_false_beliefs=True)
    calls = [
        {"name": step.action, "args": step.model_dump(exclude={"action"}), "id": str(n)}
        for n, step in enumerate(found.steps)
    ]
    agent = create_agent(FakeModel(AIMessage("", tool_calls=calls), "Done."), action_tools())
    state = await agent.ainvoke(START)
    assert [result.text for result in results(state)] == found.story.splitlines()
    assert scene_after(state["messages"]).unmet() == []


def test_an_illegal_call_gets_its_reason_and_changes_nothing():
    state = run(
        action_tools(TASK),
        calls_tool("move_object_container", person="Ana", object="key", container="box"),
        calls_tool("enter_room", person="Ana"),
        calls_tool("enter_room", person="Ana", room="hall"),
    )
    assert [result.status for result in results(state)] == ["error", "error", "success"]
    assert results(state)[0].text == "Ana is not in a room."
    assert scene_after(state["messages"], TASK).location("key") is None


def test_the_tools_show_a_model_only_their_own_arguments():
    shapes = [convert_to_openai_tool(t)["function"] for t in (*action_tools(), planner_tool())]
    assert {shape["name"]: list(shape["parameters"]["properties"]) for shape in shapes} == {
        "enter_room": ["person", "room"],
        "leave_room": ["person", "room"],
        "move_object_container": ["person", "object", "container"],
        "leave_container": ["person", "object", "container"],
        "move_object_room": ["person", "object", "room"],
        "update_object_state": ["person", "object", "state"],
        "plan_actions": ["goals"],
    }


def test_a_model_cannot_allow_false_beliefs():
    (result,) = results(run([planner_tool()], calls_tool("plan_actions", allow_false_beliefs=True)))
    assert result.status == "error" and "false belief" in result.text


def test_the_planner_goes_on_from_the_steps_taken_or_takes_other_goals():
    state = run(
        [*action_tools(), planner_tool(allow_false_beliefs=True)],
        calls_tool("enter_room", person="Ben", room="hall"),
        calls_tool("plan_actions"),
        calls_tool("plan_actions", goals=TASK["goals"][:1]),
    )
    plans = [json.loads(result.text.partition("Steps: ")[2]) for result in results(state)[1:]]
    assert [len(steps) for steps in plans] == [4, 1]


def test_the_fewest_messages_come_from_the_agents_own_view():
    def answer(*hidden):
        model = FakeModel(calls_tool("fewest_messages"), "Done.")
        agent = create_agent(model, [messages_tool()])
        messages = [
            say("Ana", "At three.", facts=[("review", "time", "3pm")]),
            say("Ana", "Now four.", to=["Aide", "Ben"], facts=[("review", "time", "4pm")]),
            *hidden,
            say("Ana", "Who needs telling?", to=["Aide"]),
        ]
        gate = gated(agent, "Aide", participants=["Ana", "Ben", "Cleo", "Aide"])
        gate.invoke({"messages": messages})
        return model.prompts[-1][-1].text

    whisper = say("Ben", "Five.", to=["Cleo"], facts=[("review", "time", "5pm")])
    assert answer() == answer(whisper) == "To Cleo: The time of the review is 4pm."


@pytest.mark.parametrize(("allowed", "last"), [(True, "Every goal holds"), (False, "false belief")])
def test_the_graph_runs_with_no_key(monkeypatch, allowed, last):
    monkeypatch.setattr(planner, "ALLOWED", allowed)
    assert last in planner.graph.invoke(START)["messages"][-1].text


@pytest.mark.parametrize(("text", "reply"), [("hello", "no task yet"), ("{", "not valid JSON")])
def test_the_graph_explains_a_missing_task(text, reply):
    assert reply in planner.graph.invoke({"messages": [("user", text)]})["messages"][-1].text
