import pytest
from langgraph.graph import MessagesState
from support.graphs import PEOPLE
from support.models import FakeModel
from support.workers import app, on, saver_at

from tomplugin import Tracker
from tomplugin.agents import BeliefState, enter, forget, leave, narrate, retract, say

STEPS = [
    ([narrate("Ana put the key in the box.")], ["box", "box", "box"]),
    ([leave("Ben"), narrate("Ana moved the key to the drawer.")], ["drawer", "box", "drawer"]),
    ([say("Ana", "The key is in the safe.", to="Ben", id="lie")], ["drawer", "safe", "drawer"]),
    ([retract("lie"), enter("Ben"), say("Ben", "I am back.")], ["drawer", "box", "drawer"]),
]


def places(graph, config):
    tracker = Tracker.from_state(graph.get_state(config))
    return [tracker.view(person).get("key", "location") for person in PEOPLE]


@pytest.mark.parametrize("state", [BeliefState, MessagesState])
@pytest.mark.parametrize("is_cold", [False, True], ids=["same worker", "another worker"])
def test_rewinding_and_forking_give_the_beliefs_of_that_moment(place, state, is_cold):
    model, moments = FakeModel(), []
    with saver_at(place) as saver:
        graph = app(saver, model, state)
        for messages, _ in STEPS:
            graph.invoke({"messages": messages}, on("t"))
            moments.append(graph.get_state(on("t")).config)

        if is_cold:
            forget()
        graph.invoke({"messages": [narrate("Ana moved the key to the bag.")]}, moments[0])
        assert places(graph, on("t")) == ["bag", "bag", "bag"]
        assert "bag" in model.texts[-1]
        assert "drawer" not in model.texts[-1]

        if is_cold:
            forget()
        edited = graph.update_state(moments[2], {"messages": [say("Ana", "All quiet.")]})
        graph.invoke({"messages": [say("Ana", "Hello.")]}, edited)
        assert places(graph, on("t")) == STEPS[2][1]
        assert "All quiet." in model.texts[-1]
        assert not any(word in model.texts[-1] for word in ("bag", "safe", "I am back"))

        assert [places(graph, moment) for moment in moments] == [wanted for _, wanted in STEPS]
