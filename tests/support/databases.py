"""A database for a stored tracker, with a way in that goes around the tracker."""

import sqlite3
from contextlib import ExitStack, closing
from uuid import uuid4

from support.servers import setting

from tomplugin import Tracker


class Home(ExitStack):
    def __init__(self, kind, folder):
        super().__init__()
        self.kind, self.folder, self.where = kind, folder, str(folder / "team.db")
        if kind == "postgres":
            schema, url = f"test_{uuid4().hex}", setting("TOMPLUGIN_TEST_POSTGRES")
            self.where = f"{url}?options=-csearch_path%3D{schema}"
            self.run(f"CREATE SCHEMA {schema}")
            self.callback(self.run, f"DROP SCHEMA {schema} CASCADE")

    def open(self, participants=("Ana", "Ben", "Cleo"), **options):
        return self.enter_context(Tracker.open(self.where, participants, **options))

    def connect(self):
        if self.kind == "sqlite":
            return sqlite3.connect(self.where, isolation_level=None)
        import psycopg

        return psycopg.connect(self.where, autocommit=True)

    def run(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def everything(self):
        """Return all the rows as text, or for SQLite every byte of its files."""
        if self.kind == "postgres":
            return str(self.run("SELECT * FROM tomplugin_log"))
        return "".join(path.read_text("latin-1") for path in self.folder.glob("team.db*"))
