import json

import pytest
from typer.testing import CliRunner

from tomplugin.avalon import Round, Setup, read_logs
from tomplugin.cli.avalon import command
from tomplugin.errors import InputError

ROLES = ["merlin", "servant-1", "morgana", "percival", "assassin", "servant-2"]
PLAYERS = tuple(f"player-{number}" for number in range(1, 7))
LINES = [
    ("system", "game started!"),
    ("player-2", "hello all"),
    ("system", "player-1 proposed a party: player-1, player-2"),
    ("system", "player-1 proposed a party: player-3, player-1"),
    ("system", "party vote outcome: " + ", ".join(f"{name}: yes" for name in PLAYERS)),
    ("system", "quest failed!"),
    ("player-4", "i am percival, and p3 is evil"),
    ("system", "player-3 proposed a party: player-3, player-4, player-5"),
]


def log(lines=LINES, roles=ROLES):
    users = zip(PLAYERS, roles, strict=True)
    return {
        "users": {n: {"name": p, "role": r, "index": n} for n, (p, r) in enumerate(users, 1)},
        "messages": {n: {"player": p, "msg": text} for n, (p, text) in enumerate(lines, 1)},
    }


def inferred(game, *flags):
    result = CliRunner().invoke(command, ["infer", "-", "--json", *flags], input=json.dumps(game))
    return json.loads(result.stdout)["probabilities"]


def test_a_folder_of_games_is_read_with_changed_teams_and_skipped_leaders(tmp_path):
    (tmp_path / "friday.json").write_text(json.dumps(log(), indent=1))
    (tmp_path / "monday.json").write_text(json.dumps(log([("system", "quest failed!")])))
    game, broken = read_logs(tmp_path)
    id, record, _ = game
    assert (id, game.setup) == ("friday", Setup.of(6, ["merlin", "percival", "morgana"]))
    assert record.rounds == (
        Round("player-1", ("player-1", "player-3"), PLAYERS, 1),
        Round("player-3", PLAYERS[2:5]),
    )
    assert [(said.round, said.speaker) for said in game.remarks] == [
        (0, PLAYERS[1]),
        (1, PLAYERS[3]),
    ]
    assert isinstance(broken, InputError) and "Game monday: Message 1" in str(broken)


def test_inference_hears_the_talk_and_never_looks_at_who_holds_a_card():
    heard = inferred(log())
    assert heard == inferred(log(roles=ROLES[::-1]))
    assert heard != pytest.approx(inferred(log(), "--no-talk"), abs=1e-3)
