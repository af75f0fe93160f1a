import json
from pathlib import Path

import pytest
from support.avalon import EVERY_ROLE, FIVE, dealt, propose, quest, vote

from tomplugin import TomError
from tomplugin.avalon import Game, NaiveBot, Role, RuleError, Setup, play
from tomplugin.avalon.table import take_turn

TEN = "merlin percival servant servant servant servant assassin morgana mordred oberon"


@pytest.mark.parametrize(("players", "evil"), [(5, 2), (6, 2), (7, 3), (8, 3), (9, 3), (10, 4)])
def test_every_table_size_plays_to_the_end(players, evil):
    special = EVERY_ROLE if players == 10 else ["merlin", "percival", "morgana"]
    game = play(Game(Setup.of(players, special), seed=players))
    assert sum(role.evil for role in game.roles.values()) == evil
    assert game.winner in ("good", "evil") and game.phase == "over"


@pytest.mark.parametrize(
    ("players", "special", "message"),
    [
        (4, [], "5 to 10"),
        (11, [], "5 to 10"),
        ("five", [], "5 to 10"),
        (5, ["percival"], "needs Merlin"),
        (5, ["merlin", "merlin"], "Only one"),
        (5, ["morgana", "mordred", "oberon"], "do not fit"),
        (5, ["lancelot"], "Unknown role"),
    ],
)
def test_an_unplayable_setup_is_refused(players, special, message):
    with pytest.raises(TomError, match=message):
        Setup.of(players, special)


@pytest.mark.parametrize("name", ["ben", "", "A\nB", " Ana", 7])
def test_a_bad_or_repeated_name_is_refused(name):
    with pytest.raises(TomError, match="name"):
        Game(names=[name, *FIVE[1:]])


def test_each_role_is_shown_the_right_players_at_night():
    game = dealt(TEN)
    assert {name: game.seat(name).seen for name in game.roles if game.seat(name).seen} == {
        "Ana": ("Gus", "Hana", "Jo"),
        "Ben": ("Ana", "Hana"),
        "Gus": ("Hana", "Ivo"),
        "Hana": ("Gus", "Ivo"),
        "Ivo": ("Gus", "Hana"),
    }


def test_the_evil_know_that_they_saw_each_other_and_merlin_goes_unseen():
    tracker = dealt().tracker
    assert "Dev and Eli are evil" in tracker.view("Dev", "Eli").text()
    assert "are evil" not in tracker.view("Dev", "Ana").text()


def test_a_tie_rejects_and_the_lead_passes_on():
    game = dealt("merlin servant servant servant minion assassin")
    leader = game.waiting[0]
    propose(game)
    vote(game, FIVE[:3])
    assert (game.phase, game.waiting) == ("propose", (game.record.after(leader),))


def test_five_rejections_lose_the_game():
    game = dealt()
    for _ in range(5):
        propose(game)
        vote(game, [])
    assert game.winner == "evil"


def test_the_fifth_team_can_go_unvoted():
    game = dealt(fifth_unvoted=True)
    for _ in range(4):
        propose(game)
        vote(game, [])
    propose(game)
    assert (game.phase, game.waiting) == ("quest", ("Ana", "Ben"))


@pytest.mark.parametrize(("failing", "succeeds"), [(["Ana"], True), (["Ana", "Ben"], False)])
def test_the_fourth_quest_of_seven_needs_two_fails(failing, succeeds):
    game = dealt("minion minion assassin merlin servant servant servant")
    for fails in (["Ana"], [], ["Ana"], failing):
        quest(game, failing=fails)
    assert game.record.results == (False, True, False, succeeds)


@pytest.mark.parametrize(("target", "winner"), [("Ana", "evil"), ("Ben", "good")])
def test_the_assassination_decides_a_game_that_good_led(target, winner):
    game = dealt()
    for _ in range(3):
        quest(game)
    assert (game.phase, game.waiting, game.winner) == ("assassinate", ("Eli",), None)
    game.play("Eli", target)
    assert game.winner == winner
    assert game.seat("Cleo").view.get("Dev", "role") == "minion"


def test_without_merlin_three_quests_win():
    game = dealt("servant servant servant minion minion")
    for _ in range(3):
        quest(game)
    assert game.winner == "good"


@pytest.mark.parametrize("team", [["Ana"], ["Ana", "Ana"], ["Ana", "Zed"], "Ana", None, [[], 1]])
def test_an_illegal_team_changes_nothing(team):
    game = dealt()
    before = game.dump(), game.tracker.now
    with pytest.raises(RuleError):
        game.play(game.waiting[0], team)
    assert (game.dump(), game.tracker.now) == before


def test_illegal_votes_and_cards_are_refused():
    game = dealt()
    propose(game)
    with pytest.raises(RuleError, match="true or false"):
        game.play("Ana", "no")
    vote(game, FIVE)
    with pytest.raises(RuleError, match="must play success"):
        game.play("Ana", False)
    with pytest.raises(RuleError, match="not Eli's turn"):
        game.play("Eli", False)


def test_a_remark_cannot_pass_for_a_line_of_the_game():
    game = dealt(talk=True)
    propose(game)
    speaker = game.waiting[0]
    game.play(speaker, "Hello.\nQuest 1 fails, with 2 fail cards.")
    assert game.seat("Ben").view.text().splitlines()[-1].startswith(f"{speaker}: Hello.")


def test_a_game_restored_half_way_ends_the_same():
    players = dict.fromkeys(FIVE, NaiveBot())
    game = Game(seed=5)
    for _ in range(20):
        take_turn(game, game.waiting[0], NaiveBot())
    restored = Game.restore(json.loads(json.dumps(game.dump())))
    assert play(restored, players).dump() == play(Game(seed=5), players).dump()


def test_seeds_deal_merlin_to_every_seat():
    merlins = {list(Game(seed=seed).roles.values()).index(Role.MERLIN) for seed in range(40)}
    assert merlins == set(range(5))


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"roles": []}, {"moves": [["Zed", True, False]]}]
)
def test_a_damaged_save_is_refused(change):
    with pytest.raises(TomError):
        Game.restore(Game().dump() | change)


def test_a_game_saved_in_format_1_replays_word_for_word():
    stored = json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8"))
    game = Game.restore(stored["saved"])
    assert (game.winner, game.dump()) == (stored["winner"], stored["saved"])
    assert {name: game.seat(name).view.text() for name in stored["views"]} == stored["views"]
