import pytest
from langchain.agents import create_agent
from support.graphs import Chat
from support.models import FakeModel, calls_tool

from tomplugin.agents import belief_tools, brief, gated, mute, prompt_for, say, trust
from tomplugin.errors import InputError


def call(speaker, value, **options):
    return say(speaker, f"Cleo: {value}", facts=[("Cleo", "role", value)], **options)


def notes(state, viewer):
    return next(one.text for one in prompt_for(state, viewer) if "Your beliefs" in one.text)


TALK = [call("Ana", "werewolf"), call("Ben", "seer"), call("Ana", "villager")]


def test_the_notes_say_who_claimed_what_and_what_stands_against_it():
    chat = Chat(rules="sceptical", participants=["Ana", "Ben", "Cleo", "Dev"])
    state = chat.send(brief("Cleo", "You are the seer."), *TALK)
    assert notes(state, "Cleo").endswith(
        '"Cleo", "role": "seer". Ana claimed "werewolf" (proved false). Ben claimed "seer" '
        '(contradicts Ana). Ana claimed "villager" (contradicts Ben; contradicts their own '
        "earlier claim; proved false)."
    )
    devs = notes(state, "Dev")
    assert '"role": not known. Ana claimed "werewolf". ' in devs and "proved" not in devs
    assert '"role": "villager".' in notes(chat.send(trust("Dev", "Ana")), "Dev")


def test_the_tools_list_claims_as_the_other_person_can_judge_them():
    model = FakeModel(calls_tool("my_beliefs"), calls_tool("beliefs_of", person="Ben"), "Done.")
    chat = Chat(gated(create_agent(model, belief_tools()), "Cleo"), rules="sceptical")
    chat.send(brief("Cleo", "You are the seer."), TALK[0])
    mine, his = (message.text for message in model.prompts[-1] if message.type == "tool")
    claim = "Claims heard:\n- Ana claimed that the role of Cleo is werewolf"
    assert mine.endswith(f"{claim} (proved false)") and his.endswith(claim)


@pytest.mark.parametrize("shared", [False, True])
def test_hidden_claims_cards_trust_and_muting_change_no_prompt(shared):
    hidden = [brief("Ben", "Cleo is the seer."), trust("Ben", "Ana"), call("Ana", "spy", to="Ben")]
    prompts = [
        prompt_for(Chat(rules="sceptical").send(*messages), "Cleo", shared=shared)
        for messages in (TALK, [*hidden, *TALK, mute("Ben")])
    ]
    assert [one.text for one in prompts[0]] == [one.text for one in prompts[1]]


def test_a_muted_agent_takes_no_turn_and_a_muted_person_is_refused():
    model = FakeModel("Hello.")
    chat = Chat(gated(model, "Cleo", always=True))
    chat.send(mute(["Ben", "Cleo"]), TALK[0])
    with pytest.raises(InputError, match="muted"):
        chat.send(TALK[1])
    assert model.prompts == []
    chat.send(mute("Cleo", False))
    assert chat.texts("Ana") == ["Cleo: werewolf", "Hello."]
