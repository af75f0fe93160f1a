import json

import pytest
from langchain.agents import create_agent
from support.avalon import FIVE, dealt, propose, quest, vote
from support.models import FakeModel

from tomplugin.avalon import (
    BeliefBot,
    CountingBot,
    ModelPlayer,
    NaiveBot,
    RuleError,
    game_graph,
    play,
    tournament,
)
from tomplugin.avalon.table import take_turn
from tomplugin.errors import ModelError
from tomplugin.intervals import wilson_interval


def scripted(*replies):
    """A model that answers in text, as one with no structured output does."""

    class Plain(FakeModel):
        def with_structured_output(self, *arguments, **options):
            raise NotImplementedError

    return Plain(*(json.dumps(each) if isinstance(each, dict) else each for each in replies))


def test_the_naive_servant_prefers_subsets_of_the_largest_success():
    game = dealt()
    quest(game, ["Ben", "Cleo"])
    quest(game, ["Ana", "Ben", "Cleo"])
    assert NaiveBot().propose(game.seat("Ben")) in (["Ana", "Ben"], ["Ben", "Cleo"])
    propose(game, ["Ben", "Dev"])
    assert [NaiveBot().vote(game.seat(name)) for name in FIVE] == [False, False, False, True, True]


def test_the_naive_minion_fails_only_alone():
    both, alone = dealt(), dealt()
    propose(both, ["Dev", "Eli"])
    propose(alone, ["Ana", "Dev"])
    assert [NaiveBot().quest(both.seat(name)) for name in ("Dev", "Eli")] == [True, False]
    assert not NaiveBot().quest(alone.seat("Dev"))


def test_belief_bots_beat_the_baseline_on_both_sides():
    assert tournament(BeliefBot(), NaiveBot(), 40).good_win_rate > 0.5
    assert tournament(NaiveBot(), BeliefBot(), 20).good_win_rate < 0.2


def test_the_counting_assassin_names_whoever_least_often_sided_with_evil():
    game = dealt()
    for team, approvals in ((["Ben", "Dev"], ["Ana", "Ben"]), (["Ben", "Cleo"], ["Ben", "Cleo"])):
        propose(game, team)
        vote(game, approvals)
    assert CountingBot().assassinate(game.seat("Eli")) == "Cleo"


def test_merlin_mostly_escapes_an_assassin_who_counts():
    assert tournament(NaiveBot(), CountingBot(), 30).good_win_rate < 0.2
    assert tournament(BeliefBot(), CountingBot(), 40).good_win_rate > 0.45


def test_the_wilson_interval():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10)[0] == pytest.approx(0)


def test_good_never_throws_the_game_on_a_fifth_vote():
    game = dealt()
    for _ in range(4):
        propose(game)
        vote(game, [])
    propose(game, ["Dev", "Eli"])
    assert all(BeliefBot().vote(game.seat(name)) for name in FIVE[:3])


def test_evil_allies_play_just_one_fail():
    game = dealt()
    propose(game, ["Dev", "Eli"])
    assert sorted(BeliefBot().quest(game.seat(name)) for name in ("Dev", "Eli")) == [False, True]


def test_merlin_sometimes_approves_a_team_that_he_knows_is_bad_to_stay_hidden():
    bluffs = []

    def count(game):
        merlin = next(name for name, role in game.roles.items() if role == "merlin")
        bluffs.extend(
            merlin in past.approvals
            for past in game.record.rounds
            if past.approvals and any(game.roles[name].evil for name in past.team)
        )

    tournament(BeliefBot(), NaiveBot(), 25, after_each=count)
    assert 0 < sum(bluffs) < len(bluffs) / 2


@pytest.mark.parametrize("seed", range(6))
def test_what_a_bot_says_does_not_depend_on_its_role(seed):
    said = set()
    for roles in ("merlin servant servant", "servant merlin servant", "minion servant merlin"):
        game = dealt(f"{roles} {'servant' if 'minion' in roles else 'minion'} assassin", seed=seed)
        quest(game, ["Ana", "Eli"], failing=["Eli"])
        propose(game, ["Ana", "Cleo", "Eli"])
        said.add(BeliefBot().talk(game.seat("Ana")))
    assert len(said) == 1


def test_a_bot_calls_out_a_claim_that_everyone_can_refute():
    game = dealt(talk=True)
    propose(game)
    liar = game.waiting[0]
    game.play(liar, "I am Percival.")
    assert f"What {liar} claims cannot be true." in BeliefBot().talk(game.seat(game.waiting[0]))


def test_an_illegal_move_by_your_own_bot_names_it():
    class Loner(NaiveBot):
        def propose(self, seat):
            return [seat.name]

    with pytest.raises(RuleError, match=r"Loner made an illegal move .* needs 2 players"):
        play(dealt(), dict.fromkeys(FIVE, Loner()))


def test_a_model_is_given_its_view_its_odds_and_the_verdicts():
    game = dealt(talk=True)
    propose(game)
    while game.phase == "talk":
        game.play(game.waiting[0], "I am Merlin." if game.waiting[0] == "Dev" else None)
    model = scripted({"approve": False})
    assert ModelPlayer(model).vote(game.seat("Ana")) is False
    assert "At night you see that Dev and Eli are evil." in model.texts[0]
    assert "Ben 0%, Cleo 0%, Dev 100%" in model.texts[0]
    assert 'Dev claims "I am Merlin." From what you know, that is impossible.' in model.texts[0]
    assert "you are a minion" not in model.texts[0]


def test_an_agent_takes_a_seat_through_the_gate_and_is_sent_back_an_illegal_move():
    game = dealt()
    model = FakeModel("Hm.", '{"team": ["Ana"]}', 'I pick {"team": ["Ben", "Eli"]}')
    leader = game.waiting[0]
    take_turn(game, leader, ModelPlayer(create_agent(model)))
    assert game.moves[-1][1:] == (("Ben", "Eli"), False)
    assert "needs 2 players" in model.texts[2]
    assert [name for name in FIVE if f"{name}, you are" in model.texts[0]] == [leader]


def test_a_model_plays_inside_the_graph_without_showing_in_its_stream():
    model = scripted({"approve": True, "team": ["Ana", "Ben"], "card": "fail", "target": "Ana"})
    graph = game_graph({"Eli": ModelPlayer(model, retries=0)})
    streamed = list(graph.stream({"seed": 3, "talk": False}, stream_mode="messages"))
    assert model.prompts and not any("Your own estimate" in each.text for each, _ in streamed)


def test_a_models_illegal_move_is_retried_with_the_reason():
    game, model = dealt(), scripted({"team": ["Ana"]}, {"team": ["ben", "ELI"]})
    take_turn(game, game.waiting[0], ModelPlayer(model))
    assert "needs 2 players" in model.texts[1]
    assert game.moves[-1][1:] == (("Ben", "Eli"), False)


def test_a_model_that_never_moves_legally_is_replaced_visibly():
    model = scripted("I would rather not.")
    game = play(dealt(talk=True), {"Eli": ModelPlayer(model, retries=1)})
    own = [move for move in game.moves if move.player == "Eli"]
    assert all(move.replaced for move in own) and len(model.prompts) == 2 * len(own)
    assert "Eli gives no legal move, so a bot moves." in game.seat("Ben").view.text()


def test_a_model_that_is_down_stops_the_game_and_loses_nothing():
    game = dealt()
    with pytest.raises(ModelError):
        play(game, dict.fromkeys(FIVE, ModelPlayer(scripted(ConnectionError()))))
    assert game.moves == [] and play(game).winner
