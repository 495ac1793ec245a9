"""Text too long to hold in memory, in blocks of whole lines."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from dragoman.errors import DragomanError
from dragoman.text.tables import encoding_of

BLOCK_CHARACTERS = 1 << 19
_SAMPLE_BYTES = 1 << 16


def stream_blocks(stream: BinaryIO, name: str) -> Iterator[str]:
    """The start of the stream tells its encoding. No block ends in the middle of a line."""
    buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
    sample = buffered.peek(_SAMPLE_BYTES)
    if len(sample) > _SAMPLE_BYTES // 32:
        # Cut between characters: at an even place, after a byte that is a character in UTF-8.
        ends = range(len(sample) // 2 * 2, 0, -2)
        sample = sample[: next((end for end in ends if sample[end - 1] < 128), len(sample))]
    text = io.TextIOWrapper(buffered, encoding_of(sample, name), errors="replace")
    while block := text.read(BLOCK_CHARACTERS):
        rest = text.readline(BLOCK_CHARACTERS)
        if len(rest) == BLOCK_CHARACTERS:
            raise DragomanError(f"{name} has a line of over {BLOCK_CHARACTERS} characters.")
        yield (block + rest).removesuffix("\n")


def stream_lines(stream: BinaryIO, name: str) -> Iterator[str]:
    for block in stream_blocks(stream, name):
        yield from block.split("\n")
