"""Adds to the manual's site its front page, the README, and a reference for the names in api.md."""

import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

DOCS = Path(__file__).parent
ROW = re.compile(r"^\| `(tomplugin\S*)` \|(.*)", re.M)
PUBLIC = {
    module: re.findall(r"`(\w+)`", names)
    for module, names in ROW.findall((DOCS / "api.md").read_text("utf-8"))
}


class Docstrings(griffe.Extension):
    """Fences the examples in docstrings, and finds the docstrings of wrapped methods."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            example = re.compile(r"^>>> .*(\n.+)*", re.M)
            obj.docstring.value = example.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)

    def on_class_members(self, *, cls, **_):
        if cls.name == "SharedRecorder":  # Each of these wraps the method that it inherits.
            for name in [name for name, member in cls.members.items() if not member.docstring]:
                cls.del_member(name)


def path_of(module, name):
    """Return a name's path. `inspector.page` is both a function and the module that holds it."""
    return (
        f"{module}.page.page"
        if (module, name) == ("tomplugin.inspector", "page")
        else f"{module}.{name}"
    )


def on_config(config):
    config.nav.append({"API reference": [f"reference/{module}.md" for module in PUBLIC]})


def on_files(files, config):
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    readme = re.sub(r"\]\((?!https?:|#)", "](../", readme).replace("](../docs/", "](")
    files.append(File.generated(config, "index.md", content=readme))
    for module, names in PUBLIC.items():
        entries = "".join(f"\n::: {path_of(module, name)}\n" for name in names)
        files.append(
            File.generated(config, f"reference/{module}.md", content=f"# {module}\n{entries}")
        )


def on_page_markdown(markdown, page, **_):
    """Link the list to the reference. Unlink the files outside docs/, which the tests check."""
    if page.file.src_uri == "api.md":
        markdown = ROW.sub(r"| [`\1`](reference/\1.md) |\2", markdown)
    outside = re.escape("../" * (page.file.src_uri.count("/") + 1))
    return re.sub(rf"\[([^\]]+)\]\({outside}[^)]+\)", r"\1", markdown)
