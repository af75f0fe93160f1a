"""A game in a file, so that it can be resumed."""

import json
from pathlib import Path

from tomplugin.avalon.game import Game
from tomplugin.errors import StorageError, TomError
from tomplugin.storage.atomic import write_atomically


def save_game(game: Game, path: Path) -> None:
    """Replace the file whole or not at all."""
    try:
        write_atomically(path, [json.dumps(game.dump()).encode()])
    except OSError as error:
        raise StorageError(f"Cannot save {path}: {error.strerror}.") from None


def load_game(path: Path) -> Game:
    try:
        return Game.restore(json.loads(path.read_bytes()))
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from None
    except TomError as error:
        raise StorageError(f"Cannot resume {path}: {error}") from None
    except (ValueError, RecursionError):
        raise StorageError(f"Cannot resume {path}: It is not JSON.") from None
