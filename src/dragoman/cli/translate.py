import io
import json
import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import click

from dragoman.cli._options import LANGUAGE, config_option, data_option
from dragoman.errors import DragomanError
from dragoman.languages import Language

log = logging.getLogger(__name__)


@click.command()
@click.option("--from", "source", type=LANGUAGE, default="en", help="Language of the input.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, with the gate's verdict.")
@click.option("--feminine", is_flag=True, help="The speaker is a woman (for Czech output).")
@config_option
@data_option
def translate(
    source: Language, as_json: bool, feminine: bool, config: Path | None, data: Path | None
) -> None:
    """Translate standard input, line for line."""
    from dataclasses import asdict

    from dragoman.config import load_settings
    from dragoman.mt.loading import load_translator
    from dragoman.segmenter.punctuation import with_marks

    translator = load_translator(load_settings(config, {"data": data}), [source])
    if translator.models[source].note:
        log.info("%s", translator.models[source])
    number = 0
    for lines in _lines_as_they_come():
        marked = [with_marks(line, source) for line in lines]
        for translation in translator.translate(marked, source, feminine=feminine):
            number += 1
            if as_json:
                click.echo(json.dumps(asdict(translation), ensure_ascii=False))
            else:
                click.echo(translation.text)
            if not translation.confident:
                log.warning(
                    "warning: line %d is doubtful: %s", number, "; ".join(translation.doubts)
                )


def _lines_as_they_come() -> Iterator[list[str]]:
    """All whole lines that are waiting: a batch from a file, a single one from a keyboard."""
    unfinished: list[bytes] = []
    while block := cast(io.BufferedReader, sys.stdin.buffer).read1(1 << 15):
        whole, newline, rest = block.rpartition(b"\n")
        if newline:
            yield _decoded(b"".join([*unfinished, whole, newline]))
            unfinished.clear()
        unfinished.append(rest)
    yield _decoded(b"".join(unfinished))


def _decoded(block: bytes) -> list[str]:
    try:
        return [line.decode("utf-8-sig") for line in block.splitlines()]
    except UnicodeDecodeError as error:
        raise DragomanError(f"the input is not UTF-8 text: {error}") from error
