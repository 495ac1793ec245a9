"""Reading text for language models from plain or compressed files."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.text.lines import stream_blocks
from dragoman.text.normalize import Normalizer

STANDARD_INPUT = Path("-")


def read_blocks(path: Path) -> Iterator[str]:
    from xopen import xopen  # A call never reads text, so it need not wait for this import.

    if path == STANDARD_INPUT:
        yield from stream_blocks(sys.stdin.buffer, "standard input")
        return
    with xopen(path, "rb", threads=0) as stream:
        try:
            yield from stream_blocks(stream, str(path))
        except DragomanError:
            raise
        except Exception as error:  # Each decompressor has an error class of its own.
            raise DragomanError(f"{path} is damaged or cut short: {error}") from error


def read_lines(*paths: Path) -> Iterator[str]:
    for path in paths:
        for block in read_blocks(path):
            yield from block.split("\n")


def sentences_of(lines: Iterable[str], language: Language) -> Iterator[list[str]]:
    """The normalised words of each line that has any."""
    return filter(None, map(Normalizer(language).words, lines))
