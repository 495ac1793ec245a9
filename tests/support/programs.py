"""The real programs that tests run."""

import os
import random
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from dragoman.config import load_settings
from dragoman.store.call_log import CallLog

DRAGOMAN = str(Path(sys.executable).with_name("dragoman"))
BUILT_IN = {"DRAGOMAN_MT__EN_CS": "builtin", "DRAGOMAN_MT__CS_EN": "builtin"}

# Each test process has a range of its own, and gives no port twice.
_FIRST_PORT = 10_000 + 4000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 5)
_PORTS = iter(random.SystemRandom().sample(range(_FIRST_PORT, _FIRST_PORT + 4000, 4), 1000))


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or pytest.skip(f"needs the program {name}")


def dragoman(*arguments, **variables):
    return subprocess.run(
        [DRAGOMAN, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | BUILT_IN | variables,
    )


def children(pid, pattern=""):
    listed = subprocess.run(["pgrep", "-P", str(pid), "-f", pattern], capture_output=True)
    return [int(child) for child in listed.stdout.split()]


def free_port():
    """Even, with the three after it free too (TLS, RTCP), and below the system's own range."""
    for port in _PORTS:
        try:
            for offset in range(4):
                for kind in (socket.SOCK_DGRAM, socket.SOCK_STREAM):
                    with socket.socket(type=kind) as probe:
                        probe.bind(("127.0.0.1", port + offset))
        except OSError:
            continue
        return port
    raise AssertionError("no port is free")


def eventually(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


@contextmanager
def daemon(command, log, ready):
    """Runs until the block ends, and is up once its log holds `ready`."""
    with (
        log.open("w") as output,
        subprocess.Popen([*map(str, command)], stdout=output, stderr=output) as process,
    ):
        try:
            eventually(lambda: ready in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            process.terminate()


def kamailio(config):
    options = ["-f", config, "-DD", "-E", "-Y", config.parent, "-m", "128"]
    return daemon([program("kamailio"), *options], config.with_suffix(".log"), "Listening on")


class Service:
    def __init__(self, data, variables, sip=None):
        self.data, self.variables = data, variables
        url, folder = (variables.get(f"DRAGOMAN_STORE__{name}") for name in ("URL", "FOLDER"))
        self.settings = load_settings(
            options={"data": data, "store.url": url, "store.folder": folder}
        )
        self.sip = sip or f"127.0.0.1:{free_port()}"
        self.web = f"127.0.0.1:{free_port()}"
        self.uri = f"sip:anyone@{self.sip}"
        self.log = data.with_suffix(".log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [DRAGOMAN, "serve", "--data", data, "--sip", self.sip, "--web", self.web],
                stdout=log,
                stderr=log,
                env=os.environ | BUILT_IN | variables,
            )

    def get(self, path):
        try:
            with urllib.request.urlopen(f"http://{self.web}{path}", timeout=30) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()
        except OSError:
            return None, ""

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.get("/healthz")[0] == 200

    def calls(self):
        return list(CallLog(self.settings).latest(100))

    def ended_call(self, suffix):
        """The call from a number that ends in `suffix`, and its turns."""

        def find():
            return [c for c in self.calls() if c[0].caller_suffix == suffix and c[0].end_reason]

        return eventually(find)[-1]


@contextmanager
def serving(data, sip=None, **variables):
    service = Service(data, variables, sip)
    try:
        eventually(service.is_healthy, 180)
        yield service
    finally:
        service.process.kill()
        service.process.wait()
