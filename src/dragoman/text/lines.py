"""Text too long to hold in memory, in blocks of whole lines."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from dragoman.errors import DragomanError
from dragoman.text.tables import encoding_of

BLOCK_BYTES = 1 << 19


def stream_blocks(stream: IO[bytes], name: str) -> Iterator[str]:
    """The first block tells the encoding; later bytes that break it become U+FFFD."""
    data = stream.read(BLOCK_BYTES)
    sample = data if len(data) < BLOCK_BYTES else _whole_characters(data)
    codec = codecs.getincrementaldecoder(encoding_of(sample, name))(errors="replace")
    decoder = io.IncrementalNewlineDecoder(codec, translate=True)
    rest = ""
    while data:
        block, line_end, rest = (rest + decoder.decode(data)).rpartition("\n")
        if line_end:
            yield block
        elif len(rest) > BLOCK_BYTES:
            raise DragomanError(f"{name} has a line of over {BLOCK_BYTES} characters.")
        data = stream.read(BLOCK_BYTES)
    if rest := rest + decoder.decode(b"", final=True):
        yield rest.removesuffix("\n")


def stream_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    for block in stream_blocks(stream, name):
        yield from block.split("\n")


def _whole_characters(data: bytes) -> bytes:
    """Cut at an even place, for UTF-16, and after an ASCII byte, for UTF-8."""
    return data[: next((end for end in range(len(data), 0, -2) if data[end - 1] < 128), None)]
