"""A real PostgreSQL server on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.programs import free_port


class Postgres:
    def __init__(self, folder, programs):
        self._folder, self._programs, self._port = folder, programs, free_port()
        self.url = f"postgresql://dragoman@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "dragoman", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        options = f"-p {self._port} -k {self._folder} -h 127.0.0.1 -F"
        self._run("pg_ctl", "start", "-o", options, "-l", self._folder / "log")

    def stop(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-m", "immediate")

    def _run(self, name, *arguments):
        command = [self._programs / name, "-D", self._folder / "data", *arguments]
        owner = self._folder.stat().st_uid
        subprocess.run(command, user=owner, cwd=self._folder, check=True, capture_output=True)


@contextmanager
def postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    if not found:
        pytest.skip("needs a PostgreSQL server's programs")
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(folder, "nobody")
        server = Postgres(Path(folder), Path(found).resolve().parent)
        server.start()
        try:
            yield server
        finally:
            server.stop()
