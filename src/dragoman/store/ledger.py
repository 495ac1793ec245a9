"""The erasures so far, as empty files outside the database, so that they outlast a restore."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from dragoman.store.records import CallRecord

FOLDER = "erasures"


class Ledger:
    def __init__(self, shared: Path) -> None:
        self._folder = shared / FOLDER

    def note_words(self, call_id: str) -> None:
        """The caller's own erasure. The number stays, for the limit on calls a day."""
        self._note(f"{call_id}.words")

    def note_call(self, call_id: str) -> None:
        self._note(f"{call_id}.call")

    def note_caller(self, caller_hash: str) -> None:
        """For calls that began before now, wherever they may turn up."""
        self._note(f"{caller_hash}.caller/{datetime.now(UTC).timestamp()}")

    def covers(self, call_id: str) -> bool:
        return self.covers_number_of(call_id) or (self._folder / f"{call_id}.words").exists()

    def covers_number_of(self, call_id: str) -> bool:
        return (self._folder / f"{call_id}.call").exists()

    def covers_caller(self, call: CallRecord) -> bool:
        erasures = (self._folder / f"{call.caller_hash}.caller").glob("*")
        return any(float(erasure.name) >= call.started_at.timestamp() for erasure in erasures)

    def named(self, *kinds: str) -> Iterator[str]:
        return (path.stem for kind in kinds for path in self._folder.glob(f"*.{kind}"))

    def _note(self, name: str) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
