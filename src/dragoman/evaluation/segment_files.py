"""Files with one segment a line."""

import sys
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.text.tables import decode, read_text


def read_segments(path: Path | None) -> list[str]:
    """None is standard input. An empty line is an empty segment."""
    name = str(path or "standard input")
    text = read_text(path) if path else decode(sys.stdin.buffer.read(), name)
    if not text.strip():
        raise DragomanError(f"{name} is empty, so there is nothing to evaluate")
    return [" ".join(line.split()) for line in text.removesuffix("\n").split("\n")]


def require_equal_lengths(files: Mapping[str, Sized], advice: str = "") -> None:
    if len({len(segments) for segments in files.values()}) > 1:
        counts = ", ".join(f"{name} has {len(segments)}" for name, segments in files.items())
        raise DragomanError(f"the numbers of segments differ: {counts}{advice}")


def read_references(
    paths: Sequence[Path], other: object, segments: Sized, advice: str = ""
) -> list[tuple[str, ...]]:
    """Those of each of the `other` file's segments."""
    files = {str(path): read_segments(path) for path in paths}
    for path, lines in files.items():
        # An editor may leave empty lines at the end.
        while len(lines) > len(segments) and not lines[-1]:
            lines.pop()
        if "" in lines:
            raise DragomanError(f"{path}, line {lines.index('') + 1}: the reference is empty")
    require_equal_lengths({str(other): segments, **files}, advice)
    return list(zip(*files.values(), strict=True))
