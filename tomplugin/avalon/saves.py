"""A game in a file, so that it can be resumed."""

import json
import tempfile
from pathlib import Path

from tomplugin.avalon.game import Game
from tomplugin.errors import StorageError, TomError


def save_game(game: Game, path: Path) -> None:
    """Replace the file whole or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".tomplugin-") as folder:
            draft = Path(folder, "game.json")
            draft.write_text(json.dumps(game.dump()), encoding="utf-8")
            draft.replace(path)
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
