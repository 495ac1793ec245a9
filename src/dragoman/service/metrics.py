"""What Prometheus may ask of a node."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    start_http_server,
)

from dragoman.config import Address
from dragoman.errors import DragomanError
from dragoman.store.records import TurnRecord

_BUCKETS_S = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = ours = CollectorRegistry()
        ProcessCollector(registry=ours)
        self.taking_calls = Gauge("dragoman_taking_calls", "1 while there is room", registry=ours)
        self.faults = Gauge("dragoman_faults", "Those that /healthz names", registry=ours)
        self.active_calls = Gauge("dragoman_active_calls", "Calls in progress", registry=ours)
        self._calls = Counter("dragoman_calls", "Ended calls", ["reason"], registry=ours)
        self._turns = Counter("dragoman_turns", "Answers", ["language", "outcome"], registry=ours)
        self._delays = Histogram(
            "dragoman_delay_seconds",
            "From the last word heard to the answer",
            ["language"],
            buckets=_BUCKETS_S,
            registry=ours,
        )
        self._stages = Histogram(
            "dragoman_stage_seconds", "Work on a turn", ["stage"], buckets=_BUCKETS_S, registry=ours
        )

    def publish(self, address: Address) -> None:
        try:
            start_http_server(address.port, address.host, self._registry)
        except OSError as error:
            raise DragomanError(
                f"can't listen on {address} for metrics: {error.strerror}"
            ) from error

    def count_turn(self, turn: TurnRecord) -> None:
        self._turns.labels(turn.language, turn.outcome).inc()
        self._delays.labels(turn.language).observe(turn.delay_ms / 1000)
        for stage, spent_ms in turn.stage_ms.items():
            self._stages.labels(stage).observe(spent_ms / 1000)

    def count_ended_call(self, reason: str) -> None:
        self.active_calls.dec()
        self._calls.labels(reason).inc()
