"""Reads a scenario from YAML or JSON, and says where a bad one is wrong."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import ValidationError

from tomplugin.agents.chat.scenario import Alteration, Happening, Persona, Scenario, ScriptStep
from tomplugin.errors import InputError
from tomplugin.reading.formats import read_text

_KEYS = [
    key
    for part in (Scenario, Persona, ScriptStep, Alteration, Happening)
    for key in part.model_fields
]
_NODES = 200_000
"""With every alias written out, since a few lines of aliases can stand for billions."""


def load_scenario(source: str | os.PathLike[str] | Mapping[str, Any] | Scenario) -> Scenario:
    """Return the scenario in a file or a mapping. `-` is standard input."""
    if isinstance(source, Scenario):
        return source
    root: yaml.Node | None = None
    if isinstance(source, Mapping):
        name, data = "The scenario", dict(source)
    else:
        name = os.fspath(source)
        root, data = _parsed(read_text(name), name)
    try:
        return Scenario.model_validate(data)
    except ValidationError as error:
        raise InputError(_explained(error, name, root)) from None


def _parsed(text: str, name: str) -> tuple[yaml.Node | None, Any]:
    with suppress(ValueError, RecursionError):  # JSON has tabs and escapes that PyYAML misreads.
        if isinstance(data := json.loads(text, object_pairs_hook=_without_repeats), dict):
            return None, data
    try:
        # Every scalar stays text, so "No" is a reply and 007 keeps its zeros.
        root = yaml.compose(text, yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{name} is not a scenario: it needs `people:` and a list of them.")
        _check_nodes(root, name)
        return root, yaml.BaseLoader("").construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "Indent with spaces, and quote any text that holds a colon or starts with a quote."
        if "\xa0" in text:
            hint = "It holds no-break spaces, as from a web page. Replace them with plain ones."
        raise InputError(f"{name}{line}: not YAML: {error.problem}. {hint}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{name} is not YAML: it has control codes, or nests too deep.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("A key is given twice, and reading this as YAML will say where.")
    return dict(pairs)


def _check_nodes(root: yaml.Node, name: str) -> None:
    waiting = [root]
    for _ in range(_NODES):
        if not waiting:
            return
        node = waiting.pop()
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if str(key.value) in keys:
                    line = key.start_mark.line + 1
                    raise InputError(f"{name}, line {line}: `{key.value}` is given twice.")
                keys.add(str(key.value))
                waiting.append(value)
            node.value = [pair for pair in node.value if not _is_left_blank(*pair)]
    raise InputError(f"{name} has more than {_NODES:,} values, with its aliases written out.")


def _is_left_blank(key: yaml.Node, node: yaml.Node) -> bool:
    """Whether a key is as good as absent. It is not if that would make a whisper public."""
    if key.value not in _KEYS or key.value in ("to", "secret", "channel"):
        return False
    is_bare = isinstance(node, yaml.ScalarNode) and node.style is None
    return is_bare and node.value in ("", "~", "null")


def _explained(error: ValidationError, name: str, root: yaml.Node | None) -> str:
    problems = error.errors()
    problem = next((one for one in problems if one["type"] == "extra_forbidden"), problems[0])
    path, cause = problem["loc"], problem["msg"].removeprefix("Value error, ").rstrip(".") + "."
    if problem["type"] == "extra_forbidden":
        known = [key for key in _KEYS if key != path[-1]]
        near = get_close_matches(str(path[-1]).lower(), known, n=1)
        hint = f"Did you mean `{near[0]}`?" if near else "Quote any text with a colon or comma."
        cause = f"There is no such key here. {hint}"
    elif problem["type"] == "string_type":
        cause = "Expected text. Quote any text that holds a colon."
    elif problem["type"] == "tuple_type":
        cause = "Expected a list."
    line = f", line {_line(root, path)}" if root and path else ""
    key = next((f" `{part}`:" for part in reversed(path) if isinstance(part, str)), "")
    return f"{name}{line}:{key[:80]} {cause.replace('?.', '?')}"


def _line(node: yaml.Node, path: tuple[int | str, ...]) -> int:
    for part in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
        elif isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == part), node)
    return int(node.start_mark.line) + 1
