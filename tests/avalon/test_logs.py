import gzip
import json

import pytest
from support.avalon import record_of, site_log

from tomplugin.avalon import Game, NaiveBot, Setup, play, read_logs
from tomplugin.errors import InputError

RECORD = record_of(("Ana Ben", 0), ("Ana Ben Dev", 1))


def read(tmp_path, data):
    path = tmp_path / "games"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return list(read_logs(path))


@pytest.mark.parametrize("players", [5, 7, 10])
@pytest.mark.parametrize("fifth_unvoted", [True, False])
def test_a_played_game_is_read_back(tmp_path, players, fifth_unvoted):
    game = Game(Setup.of(players, fifth_unvoted=fifth_unvoted), talk=False)
    record = play(game, dict.fromkeys(game.roles, NaiveBot())).record
    assert read(tmp_path, json.dumps(site_log(record)))[0].record == record


@pytest.mark.parametrize(
    "write",
    [
        lambda games: "\r\n\r\n".join(map(json.dumps, games)),
        lambda games: json.dumps(games, indent=2),
        lambda games: json.dumps({"games": games}).encode("utf-16"),
        lambda games: json.dumps({game["id"]: game for game in games}).encode("utf-8-sig"),
        lambda games: gzip.compress("\n".join(map(json.dumps, games)).encode()),
    ],
)
def test_every_layout_gives_the_same_games(tmp_path, write):
    games = read(tmp_path, write([site_log(RECORD, "a"), site_log(RECORD, "b")]))
    assert [(game.id, game.record) for game in games] == [("a", RECORD), ("b", RECORD)]


@pytest.mark.parametrize(
    ("where", "change", "message"),
    [
        ("proposal", {"team": ["Ana"]}, "needs 3 players"),
        ("proposal", {"proposer": "Eli"}, "Ben is the leader"),
        ("proposal", {"votes": ["Ana"]}, "marked APPROVED"),
        ("proposal", {"votes": ["Ana", "Ben", "Zed"]}, "'Zed' is not a player"),
        ("mission", {"numFails": 3}, "0 to 2 fails"),
        ("mission", {"state": "SUCCESS"}, "marked SUCCESS"),
        ("mission", {"team": ["Ana", "Ben", "Eli"]}, "not the team that was approved"),
        ("game", {"players": ["Ana", "Ben"]}, "5 to 10"),
        ("game", {"missions": None}, "missions"),
    ],
)
def test_a_game_that_breaks_the_rules_is_named_and_the_rest_are_read(
    tmp_path, where, change, message
):
    log = site_log(RECORD, "odd")
    mission = log["missions"][1]
    {"game": log, "mission": mission, "proposal": mission["proposals"][0]}[where].update(change)
    error, game = read(tmp_path, json.dumps([log, site_log(RECORD)]))
    assert str(error).startswith("Game odd: ") and message in str(error)
    assert game.record == RECORD


def test_a_cut_off_line_is_named_and_the_rest_are_read(tmp_path):
    whole = json.dumps(site_log(RECORD))
    _, error, last = read(tmp_path, f"{whole}\n{whole[:90]}\n{whole}\n")
    assert "Game g1, line 2" in str(error) and last.record == RECORD


@pytest.mark.parametrize("indent", [None, 2])
def test_broken_json_in_a_list_costs_only_its_own_game(tmp_path, indent):
    text = json.dumps([site_log(RECORD, name) for name in "abc"], indent=indent)
    first, error, last = read(tmp_path, text.replace('"b",', '"b" oops'))
    assert (first.id, last.id) == ("a", "c") and str(error).startswith("Game b, line ")
    *whole, error = read(tmp_path, text[:-30])
    assert [game.id for game in whole] == ["a", "b"] and str(error).startswith("Game c, line ")
    *whole, error = read(tmp_path, text[:-1])
    assert len(whole) == 3 and "cut off" in str(error)


def test_a_missing_file_is_one_error(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        list(read_logs(tmp_path / "none.json"))
