"""What the line's process tells the console's about itself."""

import pickle
import time
from dataclasses import dataclass

from dragoman.models.cache import ModelChoice
from dragoman.processes import SPAWN

_STALE_AFTER_S = 3
_MOST_BYTES = 1 << 15


@dataclass(frozen=True)
class Report:
    taking_calls: bool = False
    faults: tuple[str, ...] = ()
    models: tuple[ModelChoice, ...] = ()


class LineStatus:
    """Shared between processes without a lock, which a killed process could leave held."""

    def __init__(self, sip_uri: str) -> None:
        self.sip_uri = sip_uri
        self._buffers = [SPAWN.RawArray("c", _MOST_BYTES) for _ in range(2)]
        self._current = SPAWN.RawValue("i", 0)
        self._fresh_until = SPAWN.RawValue("d", 0)
        self._written: Report | None = None
        self.beat(Report())

    def beat(self, report: Report) -> None:
        """The line calls it several times a second, so one that hangs shows."""
        if report != self._written:
            spare = 1 - self._current.value
            self._buffers[spare].raw = pickle.dumps(report)
            self._current.value, self._written = spare, report
        self._fresh_until.value = time.time() + _STALE_AFTER_S

    def read(self) -> Report:
        report: Report = pickle.loads(self._buffers[self._current.value].raw)
        if time.time() < self._fresh_until.value:
            return report
        return Report(False, ("the line does not respond",), report.models)
