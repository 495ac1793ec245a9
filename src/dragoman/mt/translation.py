"""What the translator hands back."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    """`text` is the best candidate even when it is not `confident`; `doubts` then say why."""

    text: str
    confident: bool
    confidence: float
    doubts: tuple[str, ...] = ()


def joined(parts: Sequence[Translation]) -> Translation:
    """A line is spoken whole or not at all, so it is as doubtful as its worst sentence."""
    return Translation(
        " ".join(part.text for part in parts if part.text),
        all(part.confident for part in parts),
        min((part.confidence for part in parts), default=1.0),
        tuple(dict.fromkeys(doubt for part in parts for doubt in part.doubts)),
    )
