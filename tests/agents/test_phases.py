import pytest
from support.graphs import Chat
from support.models import FakeModel

from tomplugin.agents import BeliefState, enter, gated, join, leave, say
from tomplugin.errors import InputError


class Phased(BeliefState):
    night: bool


@pytest.mark.parametrize(
    "options",
    [
        {"channel": lambda state: "den" if state["night"] else None, "to": "present"},
        {"to": lambda state: ["Ana"] if state["night"] else "present"},
    ],
)
def test_the_audience_of_a_reply_follows_the_state(options):
    chat = Chat(gated(FakeModel("Howl.", "Morning."), "Cleo", always=True, **options), state=Phased)
    chat.graph.invoke({"messages": [join("den", "Ana", "Cleo")], "night": True}, chat.config)
    chat.graph.invoke({"messages": [], "night": False}, chat.config)
    assert chat.texts("Ana")[-2:] == ["Howl.", "Morning."]
    assert chat.texts("Ben") == ["Morning."]


def test_a_reply_to_a_channel_leaves_out_whoever_joined_unknown_to_the_agent():
    model = FakeModel("Howl.")
    chat = Chat(gated(model, "Cleo", channel="den"))
    away = [leave("Cleo"), join("den", "Ben"), enter("Cleo")]
    chat.send(join("den", "Ana", "Cleo"), *away, say("Ana", "Hello."))
    assert "Howl." in chat.texts("Ana") and "Howl." not in chat.texts("Ben")


def test_a_channel_needs_a_member_and_no_other_audience():
    with pytest.raises(InputError, match="not both"):
        gated(FakeModel(), "Cleo", to="Ana", channel="den")
    with pytest.raises(InputError, match="not a member"):
        Chat(gated(FakeModel(), "Cleo", channel="den")).send(join("den", "Ana"), say("Ana", "Hi."))
