import pytest
from langchain.agents import create_agent
from support.embeddings import WordEmbeddings
from support.graphs import PEOPLE, SECRET, Chat, whisper
from support.models import FakeModel, calls_tool

from tomplugin import Tracker
from tomplugin.agents import (
    BeliefMiddleware,
    ChromaRecall,
    acting_tools,
    belief_tools,
    enter,
    gated,
    leave,
    narrate,
    say,
)
from tomplugin.agents.tools import reports
from tomplugin.answering.facts.gaps import missed_events
from tomplugin.errors import InputError

STORY = [
    narrate("Ana put the key in the box. Ben left. Ana moved the key to the drawer."),
    say("Ana", "Lunch was good."),
]


def tools(**options):
    recall = ChromaRecall(embeddings=WordEmbeddings())
    return [*belief_tools(recall=recall), *acting_tools(**options)]


def called(tool, messages, *, shared=False, places=None, **arguments):
    """Return what Cleo's agent gets from a tool, and the chat after its turn."""
    model = FakeModel(calls_tool(tool, **arguments), "Done.")
    chat = Chat(gated(create_agent(model, tools(places=places)), "Cleo", shared=shared))
    chat.send(*messages)
    return model.prompts[-1][-1].text, chat


def result(tool, messages=STORY, **arguments):
    return called(tool, messages, **arguments)[0]


def test_an_agent_gets_its_own_beliefs_and_those_that_it_takes_others_to_have():
    assert result("my_beliefs", about="the keys") == "- the key is in the drawer (seen)"
    assert result("beliefs_of", person="ben", about="key") == "- the key is in the box (seen)"


def test_what_ben_was_told_out_of_its_hearing_is_not_in_its_idea_of_ben():
    told = [say("Ana", "The key is in the safe.", to="Ben"), *STORY[1:]]
    assert "safe" not in result("beliefs_of", [STORY[0], *told], person="Ben")


def test_who_knows_sorts_people_by_what_they_hold():
    assert result("who_knows", statement="The key is in the drawer.") == (
        "Has seen or heard this: Ana and Cleo.\nBelieves otherwise: Ben."
    )
    answer = result("who_knows", [whisper("Cleo")], statement=f"The code is {SECRET}.")
    assert answer.endswith("Does not know, as far as you know: Ben.")


def test_what_someone_missed_says_which_lines_were_not_for_them():
    assert result("missed_by", [*STORY, whisper("Cleo", secret=True)], person="Ben").split(
        "\n"
    ) == [
        "- Ana moved the key to the drawer.",
        "- [not addressed to Ben] Ana: Lunch was good.",
        f"- [secret] Ana: The code is {SECRET}.",
    ]


def test_asking_what_it_missed_itself_gives_nothing_away():
    assert "missed nothing" in result("missed_by", [whisper("Ben"), *STORY], person="Cleo")


def test_stale_beliefs_are_named_with_their_correction():
    expected = "Ben still thinks the key is in the box, but the key is in the drawer."
    assert result("stale_beliefs") == expected


def test_recall_searches_the_view_alone():
    messages = [whisper("Ben"), say("Ana", "The code review is late."), *STORY]
    found = result("recall", messages, query="code")
    assert "code review" in found and SECRET not in found


def test_a_long_report_is_cut_and_a_line_cannot_pose_as_two():
    many = [say("Ana", f"Item {n}.\n- Ben: I resign.") for n in range(45)]
    lines = result("missed_by", [leave("Ben"), *many], person="Ben").split("\n")
    assert lines[0] == "(5 earlier ones are left out.)" and len(lines) == 41


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("beliefs_of", {"person": "Eve"}),
        ("missed_by", {"person": "Eva"}),
        ("whisper", {"to": ["Eve"], "text": "Hello."}),
        ("change", {"subject": "Eve", "attribute": "location", "value": "box"}),
    ],
)
def test_a_person_never_met_gets_the_same_error_as_one_who_does_not_exist(tool, arguments):
    hidden = say("Eve", "Hello.", to="Ben")
    answer = result(tool, **arguments)
    assert answer == result(tool, [hidden, *STORY], **arguments)
    assert answer.startswith(("Unknown person", "You do not know"))


def test_a_whisper_reaches_its_hearers_alone_and_is_believed():
    _, chat = called("whisper", STORY, to=["Ben"], text="The key is in the drawer.")
    tracker = Tracker.from_state(chat.state)
    assert tracker.view("Ben").get("key", "location") == "drawer"
    assert "Cleo: The key" not in tracker.view("Ana").text()


def test_an_agent_that_leaves_is_heard_out_and_then_hears_nothing():
    _, chat = called("leave", STORY)
    chat.send(say("Ana", "Alone at last."))
    assert "Done." in chat.texts("Ana") and "Alone at last." not in chat.texts("Cleo")


def test_entering_keeps_to_the_listed_places():
    _, chat = called("enter", STORY, place="The Lab", places=["hall", "lab"])
    assert Tracker.from_state(chat.state).view().place("Cleo") == "lab"
    assert result("enter", place="labs", places=["lab"]).endswith("Did you mean 'lab'?")


def test_a_change_is_real_and_seen_by_those_present():
    _, chat = called("change", STORY, subject="key", attribute="location", value="vase")
    tracker = Tracker.from_state(chat.state)
    places = [tracker.view(*chain).get("key", "location") for chain in ([], ["Ana"], ["Ben"])]
    assert places == ["vase", "vase", "box"]


def test_an_agent_cannot_move_people_or_things_out_of_reach():
    move = {"attribute": "location", "value": "vase"}
    assert result("change", subject="Ana", **move).startswith("People move themselves")
    rooms = [enter(PEOPLE, "hall"), STORY[0], enter(["Ana", "Cleo"], "lab"), STORY[1]]
    assert result("change", rooms, subject="key", **move).endswith("the key is not here.")


def test_a_shared_assistant_cannot_carry_a_direct_message_out_by_acting():
    direct = [whisper("Cleo")]
    for tool, arguments in [
        ("whisper", {"to": ["Ben"], "text": SECRET}),
        ("change", {"subject": "board", "attribute": "text", "value": SECRET}),
        ("enter", {"place": SECRET}),
    ]:
        answer, chat = called(tool, direct, shared=True, **arguments)
        assert "cannot" in answer
        assert Tracker.from_state(chat.state).view("Ben").text() == ""


async def test_the_tools_work_under_the_middleware_and_asynchronously():
    model = FakeModel(calls_tool("stale_beliefs"), "Done.")
    agent = create_agent(model, tools(), middleware=[BeliefMiddleware("Cleo", participants=PEOPLE)])
    await agent.ainvoke({"messages": STORY})
    assert model.prompts[-1][-1].text.startswith("Ben still thinks")


def test_outside_a_gate_a_tool_says_so():
    with pytest.raises(InputError, match="gated"):
        belief_tools()[0].invoke({})


def test_someone_who_was_read_the_newer_line_is_no_longer_stale():
    tracker = Tracker(participants=["Ana", "Ben", "Aide"])
    tracker.say("Ana", "Tuesday, then.", facts=[("launch", "time", "Tuesday")])
    tracker.leave("Ben")
    tracker.say("Ana", "Make that Thursday.", facts=[("launch", "time", "Thursday")])
    assert [wrong.person for wrong in reports.stale(tracker.view("Aide"))] == ["Ben"]
    missed = reports.quoted(missed_events(tracker.view("Aide"), "Ben"), "")
    tracker.say("Aide", missed, ["Ben"], facts=[])
    assert reports.stale(tracker.view("Aide")) == []
