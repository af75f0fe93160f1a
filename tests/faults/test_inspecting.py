import pytest
from support.graphs import SECRET, whisper
from support.workers import app, note, saver_at, send

from tomplugin.cli.main import main


@pytest.fixture
def inspect(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(["inspect", *arguments, "--output", "-"])
        return exit.value.code, *capsys.readouterr()

    return run


def test_a_thread_in_postgres_can_be_inspected(postgres, inspect):
    with saver_at(postgres) as saver:
        send(app(saver), "t", {"messages": [whisper(), *note(1)["messages"]]})
        send(app(saver), "other", note(2))
    whole, hers = (inspect(postgres, "--thread", "t", *more)[1] for more in ([], ["--as=Cleo"]))
    sought = [f"code is {SECRET}", "Reply 0 to note 1", "note 2"]
    assert [text in whole for text in sought] == [True, True, False]
    assert [text in hers for text in sought] == [False, True, False]


def test_a_database_that_is_not_there_is_one_line_with_no_password(postgres, inspect):
    status, page, error = inspect(f"{postgres.replace('@', ':hunter2@')}_gone", "--thread", "t")
    assert (status, page, error.count("\n")) == (1, "", 1)
    assert "Postgres" in error
    assert "hunter2" not in error
