"""Postgres and Chroma on loopback: those that `.ci/run` starts, and ones that a test may stop."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest


def setting(name):
    if not (value := os.environ.get(name)):
        pytest.skip(f"{name} is not set: see .ci/services")
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(port, process, seconds=180):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise AssertionError(f"{process.args[0]} did not start")


@contextmanager
def new_database():
    """Give the URL of a database with empty checkpoint tables, in the shared Postgres."""
    server, name = setting("TOMPLUGIN_TEST_POSTGRES"), f"test_{uuid4().hex}"
    import psycopg

    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield _with_tables(f"{server.rpartition('/')[0]}/{name}")
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _with_tables(url):
    from langgraph.checkpoint.postgres import PostgresSaver

    with PostgresSaver.from_conn_string(url) as saver:
        saver.setup()
    return url


class OwnPostgres:
    """A cluster of one test's own."""

    def __enter__(self):
        self._programs = Path(setting("TOMPLUGIN_TEST_POSTGRES_BIN"))
        self._home, self._port = tempfile.mkdtemp(prefix="tomplugin-postgres-"), free_port()
        self._user = "postgres" if os.getuid() == 0 else None  # It does not run as root.
        if self._user:
            shutil.chown(self._home, self._user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
        self.start()
        self.url = _with_tables(f"postgresql://postgres@127.0.0.1:{self._port}/postgres")
        return self

    def __exit__(self, *_):
        if Path(self._home, "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._home)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", "server.log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode", "immediate")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._home, *arguments]
        subprocess.run(command, user=self._user, cwd=self._home, check=True)


class OwnChroma:
    """A Chroma server of one test's own."""

    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        command = [Path(sys.executable).with_name("chroma"), "run", "--path", self._folder]
        self._process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(self._port)],
            env=os.environ | {"ANONYMIZED_TELEMETRY": "False"},
            stdout=subprocess.DEVNULL,
        )
        wait_for(self._port, self._process)

    def crash(self):
        self._process.kill()
        self._process.wait()
