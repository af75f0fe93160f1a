"""A database that fails names the cause, and loses nothing."""

from contextlib import closing
from pathlib import Path

import pytest
from support.servers import OwnPostgres, free_port

from benchmarks.database import survival
from tomplugin import Tracker
from tomplugin.errors import StorageError


def say(tracker, number, length=1):
    tracker.say("Ana", str(number) * length, id=str(number), facts=[])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_killed_writers_lose_and_double_nothing(home):
    result = survival(home.where, "default", kills=16)
    assert result.acknowledged >= 4 and result[1:] == (0, 0, 0)


def test_a_locked_log_can_be_read_and_takes_the_write_later(home):
    tracker, holder = home.open(wait=0.1), home.open()

    def hold():
        assert home.open(wait=0.1).view().text() == ""
        with pytest.raises(StorageError, match="locked"):
            say(tracker, 1)

    holder._write(hold)
    say(tracker, 1)
    assert holder.view().text() == "Ana: 1"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE tomplugin_log SET body = replace(body, 'Ben', 'Bob')", "damaged at row 2"),
        ("UPDATE tomplugin_log SET body = '[' WHERE number = 3", "damaged at row 3"),
        ("DELETE FROM tomplugin_log WHERE number = 3", "damaged at row 4"),
        ("DELETE FROM tomplugin_log WHERE number = 1", "damaged.*header"),
        ("ALTER TABLE tomplugin_log DROP COLUMN checksum", "damaged"),
        ("""UPDATE tomplugin_log SET body = replace(body, 'at":2', 'at":3')""", "newer version"),
    ],
)
def test_rows_that_cannot_be_trusted_are_refused_and_left_alone(home, statement, cause):
    tracker = home.open()
    say(tracker, 1)
    say(tracker, 2)
    home.run(statement)
    before = home.run("SELECT * FROM tomplugin_log")
    with pytest.raises(StorageError, match=cause):
        home.open(["Dev"])
    assert home.run("SELECT * FROM tomplugin_log") == before


def test_a_newer_writer_stops_an_older_one(home):
    old, new = home.open(), home.open()
    say(new, 1)
    home.run("""UPDATE tomplugin_log SET body = '{"format":3}' WHERE number = 3""")
    for use in (old.view, lambda: say(old, 2), lambda: old.erase(everything=True)):
        with pytest.raises(StorageError, match="newer version"):
            use()


def test_a_full_file_keeps_what_was_acknowledged(sqlite):
    tracker = sqlite.open()
    say(tracker, 1)
    connection = tracker._journal.database._connected()
    connection.execute("PRAGMA max_page_count = 4")
    with pytest.raises(StorageError, match="full"):
        say(tracker, 2, 100_000)
    assert tracker.view().text() == "Ana: 1"
    connection.execute("PRAGMA max_page_count = 1000")
    say(tracker, 2, 100_000)
    assert len(sqlite.open().view().events()) == 2


@pytest.mark.parametrize("state", ["53100", "XX001", "25006"])
def test_postgres_names_the_cause_of_a_refused_write(postgres, state):
    tracker = postgres.open()
    postgres.run(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$BEGIN RAISE SQLSTATE '{state}'; END$$; "
        "CREATE TRIGGER refuse BEFORE INSERT ON tomplugin_log EXECUTE FUNCTION refuse()"
    )
    cause = {"53100": "full", "XX001": "damaged", "25006": "read-only"}[state]
    with pytest.raises(StorageError, match=cause):
        say(tracker, 1)
    postgres.run("DROP TRIGGER refuse ON tomplugin_log")
    say(tracker, 1)
    assert postgres.open().view().text() == "Ana: 1"


@pytest.mark.parametrize("spoil", ["header", "pages", "end"])
def test_a_damaged_file_is_refused_and_left_alone(sqlite, spoil):
    with sqlite.open() as tracker:
        for number in range(10):
            say(tracker, number, 900)
    path = Path(sqlite.where)
    data = path.read_bytes()
    spoilt = {
        "header": b"Just some notes." + data[16:],
        "pages": data[:8192] + b"\xff" * 4096 + data[12288:],
        "end": data[:-6000],
    }
    path.write_bytes(spoilt[spoil])
    with pytest.raises(StorageError, match="damaged"):
        sqlite.open()
    assert path.read_bytes() == spoilt[spoil]


def test_a_file_that_is_not_there_is_not_written_to(sqlite, tmp_path):
    tracker = sqlite.open()
    Path(sqlite.where).unlink()
    with pytest.raises(StorageError, match="No such file"):
        say(tracker, 1)
    for where in (tmp_path / "no" / "team.db", tmp_path):
        with pytest.raises(StorageError, match=r"(?i)cannot (be )?open"):
            Tracker.open(where)


def test_a_log_that_was_restored_from_a_backup_is_followed(sqlite, tmp_path):
    tracker = sqlite.open()
    say(tracker, 1)
    sqlite.run("CREATE TABLE backup AS SELECT * FROM tomplugin_log")
    say(tracker, 2)
    sqlite.run("DELETE FROM tomplugin_log")
    sqlite.run("INSERT INTO tomplugin_log SELECT * FROM backup")
    say(tracker, 3)
    assert sqlite.open().view().text() == tracker.view().text() == "Ana: 1\nAna: 3"


def test_a_tracker_outlives_a_crash_of_postgres():
    with OwnPostgres() as server, Tracker.open(server.url, ["Ana"]) as tracker:
        idle = Tracker.open(server.url)
        say(tracker, 1)

        def crash_before_the_commit():
            say(tracker, 2)
            server.crash()

        with pytest.raises(StorageError, match=r"down.*same id"):
            tracker._write(crash_before_the_commit)
        for use in (tracker.view, lambda: say(tracker, 2)):
            with pytest.raises(StorageError, match="down"):
                use()
        server.start()
        say(tracker, 2)
        with closing(idle):
            assert idle.view().text() == "Ana: 1\nAna: 2"


def test_no_error_shows_a_password():
    pytest.importorskip("psycopg")
    for password in ("hunter2", "hunter2%zz"):
        with pytest.raises(StorageError) as error:
            Tracker.open(f"postgresql://me:{password}@127.0.0.1:{free_port()}/db")
        assert "hunter2" not in str(error.value) and error.value.__cause__ is None
