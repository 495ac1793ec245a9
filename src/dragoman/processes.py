"""The service's child processes."""

import logging
import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.process import BaseProcess

SPAWN = multiprocessing.get_context("spawn")


def configure_logging() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dragoman").setLevel(logging.INFO)


def start_child(target: Callable[..., None], *arguments: object) -> BaseProcess:
    child = SPAWN.Process(target=_run, args=(target, *arguments))
    child.start()
    return child


def stop_child(child: BaseProcess) -> None:
    child.kill()
    child.join()


def _run(target: Callable[..., None], *arguments: object) -> None:
    # A terminal and systemd signal the whole group, but calls in progress still need the children.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    configure_logging()
    target(*arguments)
