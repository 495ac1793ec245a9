"""The segmenters, by the names that settings and commands use."""

from collections.abc import Callable

from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.segmenter.clauses import ClauseSegmenter
from dragoman.segmenter.stream import Segmenter

METHODS: dict[str, Callable[[Settings], Segmenter]] = {"clauses": lambda _: ClauseSegmenter()}


def load_segmenter(settings: Settings) -> Segmenter:
    if (name := settings.turns.segmenter) not in METHODS:
        raise DragomanError(f"there is no segmenter {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name](settings)
