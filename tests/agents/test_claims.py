import pytest
from langchain.agents import create_agent
from langchain_core.messages import ToolMessage
from langgraph.graph import START, StateGraph
from support.models import FakeModel, calls_tool

from graphs import claim_checker
from tomplugin import BeliefMiddleware, BeliefState, Tracker, gated, say
from tomplugin.agents.claims import claim_check, claim_tool, judge_claim
from tomplugin.errors import InputError, LimitError

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
CODE = "The code is 4412."
PUZZLE = "There are two people: Ana and Ben. It is announced that Ana is tired."
SOURCE = "VARS 1 LAW Top OBS ana:1 VALID? ana knows whether 1"


def run(agent, *messages, **options):
    builder = StateGraph(BeliefState)
    builder.add_node("cleo", gated(agent, "Cleo", participants=PEOPLE, **options))
    graph = builder.add_edge(START, "cleo").compile()
    return graph.invoke({"messages": list(messages)})["messages"]


def tool_result(claim, *messages, **options):
    model = FakeModel(calls_tool("check_claim", claim=claim), "Done.")
    run(create_agent(model, [claim_tool()]), *messages, say("Dev", "Well, Cleo?"), **options)
    assert isinstance(model.prompts[-1][-1], ToolMessage)
    return model.prompts[-1][-1].text


@pytest.fixture(scope="module")
def cleo():
    tracker = Tracker(participants=PEOPLE)
    tracker.say("Ana", CODE, to=["Ben", "Cleo"])
    tracker.change("key", "location", "drawer", by="Ana")
    tracker.leave("Dev")
    tracker.change("key", "location", "safe", by="Ana")
    return tracker.view("Cleo")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Ben knows that Ana knows the code.", "supported"),
        ("Ben knows that Dev doesn’t know the code.", "supported"),
        ("Dev knows the code.", "contradicted"),
        ("Ben knows that the code is 9999.", "contradicted"),
        ("Dev thinks that the key is in the drawer.", "supported"),
        ("Dev knows where the key is.", "contradicted"),
        ("Dev has no idea where the key is.", "supported"),
        ("Ana, Ben and Cleo all know the code.", "supported"),
        ("Ben and Dev know the code.", "contradicted"),
        ("Ben or Dev knows the code.", "supported"),
        ("Neither Ben nor Dev knows the code.", "contradicted"),
        ("Everyone knows the code.", "contradicted"),
        ("Not everyone knows the code.", "supported"),
        ("Nobody knows the code.", "contradicted"),
        ("Ana knows that Ben and Cleo know the code.", "supported"),
        ("Ben knows the code and Dev knows the code.", "contradicted"),
        ("Ben knows the code but Dev does not know the code.", "supported"),
        ("Ana knows that someone knows the code.", "undetermined"),
        ("Zed knows that the code is 4412.", "undetermined"),
    ],
)
def test_claims_about_the_conversation(cleo, claim, status):
    judgement = judge_claim(claim, cleo)
    assert judgement.status == status
    assert judgement.reason if status == "undetermined" else judgement.evidence


def test_an_empty_or_endless_claim_is_refused(cleo):
    with pytest.raises(InputError):
        judge_claim(" ", cleo)
    with pytest.raises(LimitError):
        judge_claim("everyone knows that " * 9 + "the code is 4412", cleo)


def test_the_tool_judges_inside_the_agents_view():
    result = tool_result("Ben knows the code", say("Ana", CODE, to=["Ben", "Cleo"]))
    assert result.startswith("Supported") and CODE in result


@pytest.mark.parametrize(
    "claim",
    ["Ben knows the code", "The code is 4412", "Everyone knows the code", "Zed knows the code"],
)
def test_a_hidden_whisper_changes_no_byte_of_the_result(claim):
    hidden = [say("Ana", CODE, to=["Ben"]), say("Zed", "The code is 7.", to=["Ben"])]
    assert tool_result(claim, *hidden) == tool_result(claim)


def test_a_shared_agents_tool_keeps_to_what_its_hearers_have():
    whisper = say("Ana", CODE, to=["Cleo"])
    assert "4412" not in tool_result("Ana knows the code", whisper, shared=True)


def test_the_tool_works_under_the_middleware():
    model = FakeModel(calls_tool("check_claim", claim="Dev knows the code"), "Done.")
    middleware = [BeliefMiddleware("Cleo", participants=PEOPLE)]
    agent = create_agent(model, [claim_tool()], middleware=middleware)
    agent.invoke({"messages": [say("Ana", CODE, to=["Cleo"])]})
    assert model.prompts[-1][-1].text.startswith("Contradicted")


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ({"claim": SOURCE}, "VALID? True"),
        ({"claim": f"```smcdel\n-- a note\n{SOURCE}\n```"}, "VALID? True"),
        ({"premise": "VARS 1 LAW Top OBS a:1", "claim": "VALID? 1"}, "VALID? False"),
        ({"claim": "VARS 1 LAW Top OBS a:1 VALID? 2"}, "Line 1, column 31"),
        ({"claim": "VARS 1,2,3,4,5,6,7,8 LAW Top OBS a:1 WHERE? Top"}, "Too many states"),
        ({"premise": PUZZLE, "claim": "Ben knows that Ana is tired."}, "True"),
        ({"premise": "what a day", "claim": "Ana is tired."}, "Cannot read"),
        ({"claim": "Ben knows the code"}, "There is no conversation"),
    ],
)
def test_the_tool_answers_or_explains_with_no_graph(arguments, start):
    assert claim_tool().invoke(arguments).startswith(start)


def test_a_model_gets_only_the_puzzles_that_the_grammar_cannot_read():
    model = FakeModel(SOURCE)
    tool = claim_tool(model=model)
    assert tool.invoke({"premise": PUZZLE, "claim": "Ana is tired."}).startswith("True")
    assert not model.prompts
    assert SOURCE in tool.invoke({"premise": "what a day", "claim": "Ana is tired."})


@pytest.mark.parametrize(
    "draft", ["Fine. Dev already knows the code, so go on.", "**Everyone knows the code!**"]
)
def test_a_draft_with_a_contradicted_claim_is_written_again(draft):
    model = FakeModel(draft, "Dev does not know the code.")
    messages = run(model, say("Ana", CODE, to=["Cleo"]), checks=[claim_check()])
    assert messages[-1].text == "Dev does not know the code."
    assert "Contradicted" in model.texts[1]


@pytest.mark.parametrize(
    ("draft", "sent"),
    [
        ("Does Dev know the code?", True),
        ("If Dev knows the code, we change it.", True),
        ("I don't know the code.", True),
        ("You know the code.", True),
        ("You don't know the code.", False),
        ("Dev knows the code.", False),
    ],
)
def test_only_assertions_about_others_are_blocked(draft, sent):
    messages = run(FakeModel(draft), say("Ana", CODE, to=["Cleo"]), checks=[claim_check("block")])
    assert (messages[-1].text == draft) is sent


@pytest.mark.parametrize("strict", [False, True])
def test_strict_objects_to_what_is_undetermined(strict):
    checks = [claim_check("block", strict=strict)]
    messages = run(FakeModel("Ben knows the code."), say("Ana", "Hello."), checks=checks)
    assert len(messages) == (1 if strict else 2)


@pytest.mark.parametrize(
    ("request_", "start"),
    [
        (SOURCE, "VALID? True"),
        (f"{PUZZLE} Hypothesis: Ben is tired.", "False"),
        ("Ben knows that Ana knows the code", "Supported"),
    ],
)
def test_the_example_graph_runs_with_no_key(request_, start):
    messages = [say("Ben", "Hello."), say("Ana", CODE), say("Ana", f"Check: {request_}")]
    assert claim_checker.graph.invoke({"messages": messages})["messages"][-1].text.startswith(start)


def test_a_tracker_in_place_of_a_view_is_refused():
    with pytest.raises(InputError, match="Expected a view"):
        judge_claim("Ana knows the code", Tracker(participants=PEOPLE))
