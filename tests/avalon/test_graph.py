import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from graphs.avalon import graph
from tomplugin import TomError, Tracker, visible
from tomplugin.avalon import Game, Setup, game_graph, play

THREAD = {"configurable": {"thread_id": "table"}}


@pytest.fixture(scope="module")
def finished():
    return graph.invoke({"seed": 3})


def test_the_graph_plays_the_same_game_as_the_plain_loop(finished):
    game = play(Game(seed=3))
    assert (finished["game"], finished["winner"]) == (game.dump(), game.winner)


def test_the_gate_gives_each_seat_its_own_side_of_the_messages(finished):
    game = Game.restore(finished["game"])
    for name in game.roles:
        assert Tracker.from_state(finished).view(name).text() == game.seat(name).view.text()
        shown = "\n".join(message.text for message in visible(finished, name))
        assert [other for other in game.roles if f"{other}, you are" in shown] == [name]


def test_the_inputs_choose_the_table():
    names = list("ABCDEFG")
    state = graph.invoke(
        {"players": names, "roles": ["merlin", "oberon"], "talk": False, "seed": 1}
    )
    game = Game.restore(state["game"])
    assert (game.setup, list(game.roles)) == (Setup.of(7, ["merlin", "oberon"]), names)


@pytest.mark.parametrize(
    "given", [{"players": 3}, {"people": ["Zed"]}, {"seed": "x"}, {"roles": 5}, {"players": {}}]
)
def test_bad_inputs_are_refused(given):
    with pytest.raises(TomError):
        graph.invoke(given)


def test_a_person_plays_through_interrupts_across_restarts(tmp_path):
    def run(given):
        with SqliteSaver.from_conn_string(str(tmp_path / "games.db")) as saver:
            return game_graph(checkpointer=saver).invoke(given, THREAD)

    state = run({"seed": 3, "people": ["Ben"], "talk": False})
    while "__interrupt__" in state:
        question = state["__interrupt__"][0].value
        assert "Ben, you are a servant" in question["view"] and "At night" not in question["view"]
        size = Game.restore(state["game"]).record.team_size
        team = ["Ben", "Ana", "Dev"][:size]
        state = run(Command(resume=team if question["phase"] == "propose" else False))
    game = Game.restore(state["game"])
    assert game.winner and not any("Ben" in past.approvals for past in game.record.rounds)


def test_an_illegal_answer_is_asked_again_with_the_reason():
    app = game_graph(checkpointer=InMemorySaver())
    app.invoke({"seed": 3, "people": ["Ana"]}, THREAD)
    again = app.invoke(Command(resume=["Ana"]), THREAD)["__interrupt__"][0].value
    assert (again["phase"], again["error"]) == ("propose", "The team needs 2 players, not 1.")
    state = app.invoke(Command(resume=["Ana", "Eli"]), THREAD)
    assert Game.restore(state["game"]).record.pending.team == ("Ana", "Eli")
