"""The places that an operator has imported, kept in the data folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.names.lists import OWN_LIST, read_places, write_places
from dragoman.names.place import Place

MOST_NAMES = 200_000


class OwnList:
    def __init__(self, data: Path) -> None:
        self.path = data / OWN_LIST

    def read(self) -> list[Place]:
        return read_places(self.path) if self.path.exists() else []

    def add(self, places: Iterable[Place]) -> int:
        """Returns how many names are new. One that is there already takes the new details."""
        before = {place.name.lower(): place for place in self.read()}
        # Villages share names: the best known of them sets the fame.
        incoming = {place.name.lower(): place for place in sorted(places, key=lambda p: p.fame)}
        after = before | incoming
        if len(after) > MOST_NAMES:
            raise DragomanError(
                f"That would make {len(after):,} names; the limit is {MOST_NAMES:,}."
            )
        self._write(after.values())
        return len(after) - len(before)

    def remove(self, names: Sequence[str]) -> None:
        kept = {place.name.lower(): place for place in self.read()}
        if unknown := [name for name in names if name.lower() not in kept]:
            raise DragomanError(f"Not among the imported names: {', '.join(unknown)}.")
        for name in names:
            kept.pop(name.lower(), None)
        self._write(kept.values())

    def _write(self, places: Iterable[Place]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_places(self.path, sorted(places, key=lambda place: place.name))
