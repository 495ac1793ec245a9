"""SLTev's time-stamped files. Times are in centiseconds.

A transcript's line is `P|C START END text`, and a system's `P|C SHOWN START END text`. The partial
lines (P) of a segment come before its complete one (C).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.text.tables import read_text

_TIME = re.compile(r"\d{1,12}(?:\.\d+)?")


@dataclass(frozen=True)
class Stamped:
    """`text` stands for the speech from `start` to `end`."""

    start: float
    end: float
    text: str
    shown: float | None = None


Segment = Sequence[Stamped]


def read_timed(path: Path, is_output: bool) -> list[Segment]:
    form = "P|C SHOWN START END text" if is_output else "P|C START END text"
    count = 3 if is_output else 2
    segments: list[Segment] = []
    partial: list[Stamped] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (fields := line.split()):
            continue
        where = f"{path}, line {number}"
        kind, stamps, words = fields[0].upper(), fields[1 : count + 1], fields[count + 1 :]
        if kind not in ("P", "C") or len(stamps) < count or not all(map(_TIME.fullmatch, stamps)):
            raise DragomanError(f"{where}: expected `{form}`, with times in centiseconds")
        *shown, start, end = map(float, stamps)
        if end < start:
            raise DragomanError(f"{where}: it ends at {end:g}, before its start at {start:g}")
        if shown and shown[0] < start:
            raise DragomanError(f"{where}: it is shown at {shown[0]:g}, before its speech begins")
        if not (words or is_output):
            raise DragomanError(f"{where}: there is no text after the times")
        if not is_output and segments and start < segments[-1][-1].start:
            raise DragomanError(f"{where}: it starts before the segment above it")
        partial.append(Stamped(start, end, " ".join(words), *shown))
        if kind == "C":
            segments.append(partial)
            partial = []
    if partial:
        raise DragomanError(f"{path} ends with partial lines (P) and no complete one (C)")
    if not any(segment[-1].text for segment in segments):
        raise DragomanError(f"{path} holds no text, so there is nothing to evaluate")
    return segments


def write_timed(path: Path, segments: Sequence[Segment]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for segment in segments:
            for number, line in enumerate(segment, 1):
                times = (f"{t:.0f}" for t in (line.shown, line.start, line.end) if t is not None)
                print("C" if number == len(segment) else "P", *times, line.text, file=file)
