import runpy
import sys
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.models import FakeModel

from tomplugin import Tracker
from tomplugin.errors import InputError, ModelError
from tomplugin.werewolf import BeliefBot, RandomBot, game_graph, play

ROOT = Path(__file__).parents[2]
PLAYERS = ["Ana", "Ben", "Cleo", "Dev", "Eli"]


def holder(roles, role):
    return next(name for name in roles if roles[name] == role)


@pytest.mark.parametrize("players", [5, 8, 12])
@pytest.mark.parametrize("bot", [BeliefBot(), RandomBot()])
def test_a_game_ends_by_its_rules_and_keeps_the_night_to_the_wolves(players, bot):
    winner, roles, dead, tracker = play(players, village=bot, seed=players)
    living = [role for name, role in roles.items() if name not in dead]
    wolves = living.count("werewolf")
    assert (wolves == 0) if winner == "village" else (2 * wolves >= len(living))
    for name, role in roles.items():
        text = tracker.view(name).text()
        assert ("Let us take" in text) == ("channel night" in text) == (role == "werewolf")
        assert role == "seer" or "\nYou see that" not in text
        assert tracker.view(name).get(name, "role") == role
        assert text.endswith(f"won by the {winner}.")
    for name in dead:
        assert f"\n{name}: " not in tracker.view(name).text().partition("You are dead")[2]
        with pytest.raises(InputError, match="muted"):
            tracker.say(name, "Boo.", facts=())


def test_the_graph_plays_the_same_game_as_a_tracker():
    state, outcome = game_graph().invoke({"seed": 3}), play(seed=3)
    assert state["winner"] == outcome.winner
    assert Tracker.from_state(state).view().text() == outcome.tracker.view().text()


def last_option(prompt):
    task = prompt[-1].text
    return task.rpartition(" ")[2] if "these names" in task else "Well, well."


def test_gated_models_speak_to_the_audience_of_each_phase(caplog):
    models = {name: FakeModel(last_option) for name in PLAYERS}
    state = game_graph(models, players=PLAYERS).invoke({"seed": 2})
    roles, dead = state["game"]["roles"], state["game"]["dead"]
    wolf, said = holder(roles, "werewolf"), Tracker.from_state(state).view().events()
    kinds = {
        (one.channel, len(one.audience.open), one.text[:4] == "Well") for one in said if one.speaker
    }
    assert kinds == {("night", 1, True), ("night", 1, False), (None, 5, True), (None, 1, False)}
    for name, model in models.items():
        assert any("pack settles" in text for text in model.texts) == (name == wolf)
        assert not any("You are dead" in text for text in model.texts)
    assert dead and "a bot moves" not in caplog.text


def test_a_bot_moves_for_a_model_that_names_nobody_and_a_failed_call_can_be_resumed(caplog):
    wolf = holder(play(PLAYERS, seed=2).roles, "werewolf")
    model, thread = FakeModel(ModelError("Down."), "Hmm."), {"configurable": {"thread_id": "1"}}
    graph = game_graph({wolf: model}, players=PLAYERS, checkpointer=InMemorySaver())
    with pytest.raises(ModelError):
        graph.invoke({"seed": 2}, thread)
    assert graph.invoke(None, thread)["winner"]
    assert f"{wolf} named nobody" in caplog.text


@pytest.mark.parametrize(
    "call",
    [
        lambda: play(4),
        lambda: play(["Ana"] * 5),
        lambda: game_graph({"Zed": RandomBot()}),
        lambda: game_graph().invoke({"seed": "one"}),
    ],
)
def test_a_bad_set_up_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_the_example_and_the_app_run_with_no_key(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["werewolf.py"])
    monkeypatch.delenv("TOMPLUGIN_MODEL", raising=False)
    runpy.run_path(str(ROOT / "examples" / "play_werewolf.py"), run_name="__main__")
    watched, _, night = capsys.readouterr().out.partition("The night channel")
    assert "Let us take" in night and "Let us take" not in watched and " called " in watched
    assert runpy.run_path(str(ROOT / "graphs" / "werewolf.py"))["graph"].invoke({})["winner"]
