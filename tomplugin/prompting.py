"""Loads the prompts, which live one to a file in `prompts/` and ship inside the wheel."""

from functools import cache
from pathlib import Path
from string import Template

_PACKAGE = Path(__file__).parent


@cache
def _template(name: str) -> Template:
    installed = _PACKAGE / "prompts"
    folder = installed if installed.is_dir() else _PACKAGE.parent / "prompts"
    return Template((folder / f"{name}.txt").read_text(encoding="utf-8").strip())


def prompt(name: str, /, **values: object) -> str:
    """Return `prompts/<name>.txt` with each `$placeholder` filled. Values are never expanded."""
    return _template(name).substitute(values)
