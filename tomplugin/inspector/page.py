"""Assembles the page: its markup, scripts, styles and data in one file that loads nothing."""

import json
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from tomplugin.inspector.export import export
from tomplugin.tracker import Tracker

_SCRIPTS = (
    *("vendor/dagre.min.js", "beliefs.js", "claims.js", "mistakes.js"),
    *("elements.js", "drawing.js", "minds.js", "summary.js", "lines.js", "page.js"),
)


def page(source: Tracker | Mapping[str, Any] | Any, viewer: str | None = None) -> str:
    """Return the HTML page for a tracker, or for a LangGraph state with its agents' prompts.

    With `viewer`, the page holds nothing beyond that person's view, and can be given to them.
    """
    tracker = source if isinstance(source, Tracker) else Tracker.from_state(source)
    view = tracker.view() if viewer is None else tracker.view(viewer)
    data = export(tracker, view)
    if tracker is not source:
        from tomplugin.inspector.turns import turns

        data.update(turns(source, view))
    scripts = [_script(name) for name in _SCRIPTS]
    digests = (b64encode(sha256(script.encode()).digest()).decode() for script in scripts)
    return Template(_asset("page.html")).substitute(
        hashes=" ".join(f"'sha256-{digest}'" for digest in digests),
        style=_asset("page.css"),
        # With no "<" in it, no text can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )


def _script(name: str) -> str:
    """Return a script. A library's licence goes with it into every page."""
    if not name.startswith("vendor/"):
        return _asset(name)
    return f"/*\n{_asset(name.replace('.min.js', '.LICENSE'))}*/\n{_asset(name)}"


def _asset(name: str) -> str:
    return files("tomplugin.inspector").joinpath("assets", name).read_text(encoding="utf-8")
