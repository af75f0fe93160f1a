import os
import runpy
from pathlib import Path

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support.embeddings import require_embedding_model
from support.models import FakeModel, calls_tool

from tomplugin import Tracker
from tomplugin.agents.chat import group_chat
from tomplugin.errors import InputError, ModelError
from tomplugin.models import chat_model

ROOT = Path(__file__).parents[3]
START = {"messages": []}
THREAD = {"configurable": {"thread_id": "play"}}
LLAMA = os.environ.get("TOMPLUGIN_TEST_LLAMA")
PLAY = {
    "places": ["hall", "lab"],
    "turns": 6,
    "people": [
        {"name": "Ana", "persona": "A locksmith.", "secrets": "The code is 4412."},
        {"name": "Ben", "knows": "The key is in the box."},
        {"name": "Cleo", "place": "lab"},
    ],
}


def scripts(order, **lines):
    return {"order": order, "people": [{"name": n, "script": s} for n, s in lines.items()]}


def speakers(state):
    return [one.speaker for one in Tracker.from_state(state).view().events() if one.speaker]


def heard(state, *chain):
    return Tracker.from_state(state).view(*chain).text()


def test_each_model_gets_its_own_persona_and_knowledge_and_its_own_room():
    models = {name: FakeModel(f"{name} speaking.") for name in ("Ana", "Ben", "Cleo")}
    assert speakers(group_chat(PLAY, models).invoke(START)) == ["Ana", "Ben", "Cleo"] * 2
    for words, expected in {
        "locksmith": ["Ana"],
        "4412": ["Ana"],
        "box": ["Ben"],
        "Ben speaking": ["Ana", "Ben"],
    }.items():
        assert [name for name, model in models.items() if words in model.texts[-1]] == expected


async def test_a_model_can_move_and_is_then_heard_in_the_new_place():
    cleo = FakeModel(calls_tool("enter", place="hall"), "Off I go.", "Here I am.")
    state = await group_chat(PLAY, {"cleo": cleo}).ainvoke(START)
    assert "Here I am." in heard(state, "Ana") and "Off I go." not in heard(state, "Ana")


def test_with_no_script_a_speaker_offers_what_they_know_and_never_a_secret():
    state = group_chat(PLAY).invoke(START)
    assert "Ben: The key is in the box." in heard(state, "Ana")
    assert "4412" not in heard(state, "Ben")


def test_the_secret_check_and_the_claim_tool_are_options():
    require_embedding_model()
    ana = FakeModel(calls_tool("check_claim", claim="Ben knows the code"), "It is 4412.", "Hm.")
    state = group_chat(PLAY, {"Ana": ana}, on_secret="retry", claims=True).invoke(START)
    assert ana.prompts[1][-1].status == "success"
    assert "Ana: Hm." in heard(state, "Ben") and "4412" not in heard(state, "Ben")


def test_whoever_is_called_or_whispered_to_speaks_next():
    play = scripts(
        "addressed",
        Ana=["Was Ben there, Dan?"],
        Ben=["Me."],
        Cleo=["@ben knows."],
        Dan=[{"say": "Ask around.", "to": "Cleo"}],
    )
    assert speakers(group_chat(play).invoke(START)) == ["Ana", "Dan", "Cleo", "Ben"]


def test_two_who_keep_calling_each_other_do_not_shut_out_a_third():
    play = scripts("addressed", Ana=["Ben?"] * 3, Ben=["Ana?"] * 3, Cleo=["At last."])
    assert speakers(group_chat(play).invoke(START))[6] == "Cleo"


def test_a_model_chooses_from_what_was_said_aloud_and_a_bad_choice_is_survived():
    choices = iter(["I pick Cleo.", "Nobody at all.", "Ana"])
    model = FakeModel(lambda seen: next(choices) if "speak next" in seen[-1].text else "Hello.")
    order = speakers(group_chat(PLAY | {"order": "model", "turns": 3}, model).invoke(START))
    assert order[0] == "Cleo" and order[1] != "Cleo" and len(order) == 3
    assert not any("4412" in text for text in model.texts if "speak next" in text)


def test_a_seed_fixes_the_chat_and_a_chat_in_parts_goes_the_same_way():
    lines = [{"say": ["One.", "Two.", "Three."]}] * 3
    play = scripts("addressed", Ana=lines, Ben=lines, Cleo=lines, Dan=lines)
    play["events"] = [{"turn": 6, "narrate": "The lights flickered."}]
    whole = heard(group_chat(play).invoke(START))
    assert whole != heard(group_chat(play | {"seed": 1}).invoke(START))
    graph = group_chat(play, checkpointer=InMemorySaver())
    assert "lights" not in heard(graph.invoke({"turns": 5}, THREAD))
    assert heard(graph.invoke({"turns": 12}, THREAD)) == whole
    assert whole.splitlines()[5] == "The lights flickered."


def test_a_failed_turn_is_taken_again_and_nothing_is_doubled():
    play = PLAY | {"events": [{"turn": 2, "narrate": "Ana yawned."}]}
    graph = group_chat(play, FakeModel("A.", TimeoutError(), "B."), checkpointer=InMemorySaver())
    with pytest.raises((ModelError, TimeoutError)):
        graph.invoke(START, THREAD)
    state = graph.invoke(START, THREAD)
    assert speakers(state) == ["Ana", "Ben", "Cleo"] * 2
    assert heard(state).count("yawned") == 1


def test_a_seat_keeps_its_turn_after_a_mistake_which_nobody_hears():
    graph = group_chat(PLAY | {"turns": 12}, seat="ana", checkpointer=InMemorySaver())
    state, notes = graph.invoke(START, THREAD), []
    for line in [
        "/wisper Ben: 4412",
        "/whisper Cleo: 4412",
        "/whisper ben: Hush.",
        "/beliefs Ben",
        "/change lamp, colour = red",
        "",
        "/enter lab",
    ]:
        notes.append(state["__interrupt__"][0].value["note"])
        state = graph.invoke(Command(resume=line), THREAD)
    assert "/whisper NAME" in notes[1] and notes[2].startswith("Unknown person 'Cleo'")
    assert "Ana is in the hall" in notes[4]
    assert "Hush." in heard(state, "Ben") and "Ana: 4412" not in heard(state)
    view = Tracker.from_state(state).view()
    assert (view.place("Ana"), view.get("lamp", "colour"), state["turn"]) == ("lab", "red", 12)


def test_names_that_langgraph_reserves_can_play():
    play = scripts("round_robin", **{"count": ["Hi."], "R2:D2|x": ["Beep."], "__end__": ["Bye."]})
    assert speakers(group_chat(play).invoke(START)) == ["count", "R2:D2|x", "__end__"]


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="Did you mean 'Ana'"):
        group_chat(PLAY, seat="Anna")
    with pytest.raises(InputError, match="`turns`"):
        group_chat(PLAY).invoke({"turns": "many"})


def test_the_app_and_the_example_run_with_no_key(monkeypatch, capsys):
    monkeypatch.delenv("TOMPLUGIN_MODEL", raising=False)
    state = runpy.run_path(ROOT / "graphs/group_chat.py")["graph"].invoke(START)
    assert state["turn"] == 16 and "port" not in heard(state, "Quill")
    monkeypatch.setattr("sys.argv", ["example"])
    runpy.run_path(ROOT / "examples/murder_mystery.py")
    answers = [line.split("? ")[1] for line in capsys.readouterr().out.splitlines()[-4:]]
    assert answers == ["piano", "cabinet", "piano", "cabinet"]


@pytest.mark.skipif(not LLAMA, reason="TOMPLUGIN_TEST_LLAMA names no llama.cpp server")
def test_a_real_model_plays_and_chooses_the_speakers(monkeypatch):
    prompts = []

    class Watcher(BaseCallbackHandler):
        def on_chat_model_start(self, serialized, messages, **_):
            prompts.append("\n".join(message.text for message in messages[0]))

    monkeypatch.setenv("OPENAI_BASE_URL", LLAMA)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    stop = [".", "!", "?", "\n"]
    model = chat_model("openai:local", temperature=0, timeout=600, stop=stop, callbacks=[Watcher()])
    graph = group_chat(PLAY | {"tools": False, "turns": 3}, model, checkpointer=InMemorySaver())
    assert speakers(graph.invoke(START, THREAD)) == ["Ana", "Ben", "Cleo"]
    assert "4412" in prompts[0] and "box" in prompts[1]
    assert "4412" not in prompts[2] and "box" not in prompts[2]
    directed = PLAY | {"tools": False, "order": "model"}
    graph = group_chat(directed, model, checkpointer=graph.checkpointer)
    assert graph.invoke({"turns": 4}, THREAD)["recent"][-1] != "Cleo"
    assert "speak next" in prompts[3]


def test_a_script_a_model_and_a_seat_each_post_to_a_channel_of_their_own():
    scripted = {"name": "Ana", "script": [{"say": "One.", "channel": "den"}]}
    channels = {"den": ["Ana", "ben", "Cleo"], "attic": "Dev"}
    play = {"channels": channels, "people": [scripted, "Ben", "Cleo", "Dev"], "turns": 3}
    model = FakeModel(calls_tool("post", channel="Den", text="Two."), "Hello.")
    graph = group_chat(play, {"Ben": model}, seat="Cleo", checkpointer=InMemorySaver())
    graph.invoke(START, THREAD)
    [refusal] = graph.invoke(Command(resume="/post attic: Oops."), THREAD)["__interrupt__"]
    assert "Unknown channel" in refusal.value["note"]
    tracker = Tracker.from_state(graph.invoke(Command(resume="/post den: Three."), THREAD))
    assert [one.text for one in tracker.view("Ana").events() if one.channel] == [
        "One.",
        "Two.",
        "Three.",
    ]
    assert tracker.view("Dev").text() == "Dev joined the channel attic.\nBen: Hello."
