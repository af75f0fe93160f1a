"""Logged games with their true roles, split once and for all by a hash of each id."""

from pathlib import Path
from typing import Literal, NamedTuple
from zlib import crc32

from tomplugin.avalon.logs import LoggedGame, read_logs
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role

Part = Literal["train", "tune", "test"]
_SITE_NAMES = {"LOYAL FOLLOWER": Role.SERVANT, "EVIL MINION": Role.MINION, "ASSASSIN": Role.MINION}


class Labelled(NamedTuple):
    """A public record, and the role of each seat. The Assassin counts as a minion."""

    record: Record
    roles: tuple[Role, ...]
    part: Part


def labelled_games(path: Path) -> list[Labelled]:
    """Every game: 72% to train on, 8% to tune on, and 20% that fitting never looks at."""
    return [_labelled(game) for game in read_logs(path) if isinstance(game, LoggedGame)]


def _labelled(game: LoggedGame) -> Labelled:
    dealt = {seat["name"]: seat["role"] for seat in game.outcome["roles"]}
    roles = [_SITE_NAMES.get(dealt[name]) or Role[dealt[name]] for name in game.record.players]
    lot = crc32(str(game.id).encode()) % 100
    part: Part = "test" if lot < 20 else "tune" if lot < 28 else "train"
    return Labelled(game.record, tuple(roles), part)
