"""The public names are those in docs/api.md. released.txt holds 0.1's, and is never regenerated."""

import ast
import re
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path
from pkgutil import resolve_name

import pytest

ROOT = Path(__file__).parents[2]
RELEASED = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
ROWS = re.findall(r"^\| `(tomplugin\S*)` \|(.*)", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
PUBLIC = {module: set(re.findall(r"`(\w+)`", names)) for module, names in ROWS}
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def breaks(old, new):
    """Return the parameters for which a call that fits `old` may not fit `new`."""
    before, after = signature(old).parameters, signature(new).parameters
    broken = [
        name
        for name, added in after.items()
        if name not in before and added.default is added.empty and added.kind not in VARIADIC
    ]
    for place, (name, was) in enumerate(before.items()):
        if was.kind in VARIADIC:
            kept = any(one.kind == was.kind for one in after.values())
        elif (now := after.get(name)) is None:
            kept = False
        else:
            in_place = now.kind == was.kind and list(after).index(name) == place
            default = was.default in (was.empty, ..., now.default)
            optional = was.default is was.empty or now.default is not now.empty
            kept = (was.kind == was.KEYWORD_ONLY or in_place) and default and optional
        if not kept:
            broken.append(name)
    return broken


def test_only_optional_arguments_may_be_added():
    def old(a, b=1, *, c=2): ...

    assert breaks(old, lambda a, b=1, d=0, *, e=0, c=2: 0) == []
    assert breaks(old, lambda a, d=0, b=1, *, c=3, e: 0) == ["e", "b", "c"]
    assert breaks(old, lambda a, *, b=1: 0) == ["b", "c"]


@pytest.mark.parametrize("module", sorted({line.partition(":")[0] for line in RELEASED}))
def test_released_names_and_calls_still_work(module):
    for line in RELEASED:
        if line.startswith(f"{module}:"):
            path, _, parameters = line.partition("(")
            found = resolve_name(path)
            assert re.split("[:.]", path.removeprefix(module))[1] in PUBLIC[module]
            if parameters:
                assert breaks(eval(f"lambda {parameters[:-1]}: 0"), found) == [], line


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_module_exports_what_the_list_says(name):
    module = import_module(name)
    assert [one for one in PUBLIC[name] if not hasattr(module, one)] == []
    assert set(getattr(module, "__all__", PUBLIC[name])) == PUBLIC[name]


def test_the_manual_examples_and_graphs_import_only_public_names():
    sources = [path.read_text("utf-8") for path in ROOT.glob("examples/*.py")]
    sources += [path.read_text("utf-8") for path in ROOT.glob("graphs/*.py")]
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        sources += re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    imported = {
        (node.module, alias.name)
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tomplugin")
        for alias in node.names
    }
    assert imported
    assert [(m, name) for m, name in imported if name not in PUBLIC.get(m, ())] == []
