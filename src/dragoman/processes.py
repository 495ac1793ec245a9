"""The service's processes and their logs."""

import json
import logging
import multiprocessing
import signal
from collections.abc import Callable
from datetime import UTC, datetime
from multiprocessing.process import BaseProcess

SPAWN = multiprocessing.get_context("spawn")


class _JsonLines(logging.Formatter):
    """A message's named arguments become fields. Of an exception, only the kind is told."""

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "source": record.name,
            "message": record.getMessage(),
            **(record.args if isinstance(record.args, dict) else {}),
        }
        if record.exc_info:
            fields["error"] = getattr(record.exc_info[0], "__name__", None)
        return json.dumps(fields, ensure_ascii=False, default=str)


def configure_logging(as_json: bool = False) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dragoman").setLevel(logging.INFO)
    if as_json:
        logging.root.handlers[0].setFormatter(_JsonLines())


def start_child(target: Callable[..., None], *arguments: object) -> BaseProcess:
    as_json = any(isinstance(handler.formatter, _JsonLines) for handler in logging.root.handlers)
    child = SPAWN.Process(target=_run, args=(as_json, target, *arguments))
    child.start()
    return child


def stop_child(child: BaseProcess) -> None:
    child.kill()
    child.join()


def _run(as_json: bool, target: Callable[..., None], *arguments: object) -> None:
    # A terminal and systemd signal the whole group, but calls in progress still need the children.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    configure_logging(as_json)
    target(*arguments)
