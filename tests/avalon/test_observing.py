import pytest
from support.avalon import EVERY_ROLE, FIVE, record_of

from tomplugin import TomError
from tomplugin.avalon import BeliefBot, Game, Record, Round, Seat, Setup
from tomplugin.avalon.table import take_turn


@pytest.mark.parametrize("setup", [Setup.of(5), Setup.of(7, EVERY_ROLE[:4] + EVERY_ROLE[5:])])
def test_a_seat_built_from_observations_equals_the_games_own(setup):
    game = Game(setup, seed=4)
    while len(game.record.quests) < 2 or game.phase != "vote":
        take_turn(game, game.waiting[0], BeliefBot())
    for name in game.roles:
        own = game.seat(name)
        known = {"seen": own.seen, "failed": own.secrets.failed, "remarks": game.remarks}
        built = Seat.observed(name, own.role.title(), game.record, setup, **known)
        assert built.view.text() == own.view.text()
        assert built.beliefs.evil == pytest.approx(own.beliefs.evil)
        assert BeliefBot().vote(built) == BeliefBot().vote(own)


def test_an_engine_need_not_report_a_players_own_cards_or_keep_to_turns():
    rounds = (Round("Cleo", ["Ben", "Ana"], FIVE, 1), Round("Ana", ["Ana", "Cleo", "Eli"]))
    seat = Seat.observed("Ana", "minion", Record(FIVE, rounds), seen=["Ana", "Eli"])
    assert (seat.seen, seat.team) == (("Eli",), ("Ana", "Cleo", "Eli"))
    assert seat.beliefs.evil["Ben"] == 0


@pytest.mark.parametrize(
    ("name", "role", "given", "message"),
    [
        ("Zed", "servant", {}, "not a player"),
        ("Ana", "jester", {}, "Unknown role"),
        ("Ana", "merlin", {"seen": ["Ben"]}, "No deal"),
        ("Ana", "percival", {}, "No deal"),
        ("Ana", "servant", {"failed": [0]}, "cannot have played"),
        ("Ana", "servant", {"remarks": [(7, "Ben", "Hi.")]}, "A remark is"),
        ("Ana", "servant", {"remarks": ["Hi."]}, "A remark is"),
    ],
)
def test_observations_that_cannot_be_are_refused(name, role, given, message):
    with pytest.raises(TomError, match=message):
        Seat.observed(name, role, record_of(("Ana Ben", 1)), **given)


def test_a_bot_neither_talks_nor_votes_with_no_team_on_the_table():
    seat = Seat.observed("P0", "servant", Record(("P0", "P1", "P2", "P3", "P4")))
    assert BeliefBot().talk(seat) is None
    with pytest.raises(TomError, match="no team"):
        BeliefBot().vote(seat)
