import json

import pytest
from typer import Typer
from typer.testing import CliRunner

from tomplugin.cli.eval import command

STORY = (
    "Ana entered the hall. Ben entered the hall. The key is in the box. "
    "Ben exited the hall. Ana moved the key to the bag."
)


@pytest.fixture
def case():
    return {
        "id": "key",
        "text": STORY,
        "questions": [
            {"question": "Where is the key really?", "answer": "The Bag", "group": "reality"},
            {
                "question": "Where will Ben look for the key?",
                "choices": ["bag", "box"],
                "answer": "box",
                "group": "false belief",
            },
        ],
    }


@pytest.fixture
def write(tmp_path):
    def writing(name, *rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return writing


@pytest.fixture
def run():
    """Run `tomplugin eval`, letting its errors through."""
    app = Typer()
    app.command()(command)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def reports(run):
    return lambda *words: json.loads(run(*words, "--json").stdout)["reports"]
