import sys
from typing import Literal

import click

from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES, Language


@click.command()
@click.option("--language", "--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--column", type=click.IntRange(1), help="Only this tab-separated column, from 1.")
@click.option(
    "--numbers",
    type=click.Choice(["convert", "keep", "remove"]),
    default="convert",
    show_default=True,
)
@click.option("--lc/--uc", "lowercase", default=True, help="Lower case (default) or upper case.")
@click.option("--hyphens/--nohyphens", " /--nohyp", help="Keep hyphens inside words.")
@click.option("--punct", is_flag=True, help="Keep punctuation, each mark as a word.")
@click.option(
    "--nonspeech/--nononspeech", default=True, help="Write 'uh' and 'er' as _EHM_HMM_ (default)."
)
@click.option("--keep-nonspeech", is_flag=True, help="Keep symbols such as _NOISE_.")
@click.option("--transcription", is_flag=True, help="Turn marks such as (laugh) into symbols.")
@click.option("--keepempty", "--keep-empty", is_flag=True, help="Keep lines that come out empty.")
def normalize(
    language: Language,
    column: int | None,
    numbers: Literal["convert", "keep", "remove"],
    lowercase: bool,
    hyphens: bool,
    punct: bool,
    nonspeech: bool,
    keep_nonspeech: bool,
    transcription: bool,
    keepempty: bool,
) -> None:
    """Write standard input as it would be spoken: lower case, words only."""
    from dragoman.text.lines import stream_lines
    from dragoman.text.normalize import Normalizer, Options

    options = Options(lowercase, numbers, hyphens, punct, nonspeech, keep_nonspeech, transcription)
    normalizer = Normalizer(language, options)
    at = (column or 1) - 1
    for number, line in enumerate(stream_lines(sys.stdin.buffer, "standard input"), start=1):
        cells = line.split("\t") if column else [line]
        if at < len(cells):
            cells[at] = " ".join(normalizer.words(cells[at]))
        elif line.strip():
            raise DragomanError(f"Line {number} has no column {column}: tabs separate columns.")
        if keepempty or (at < len(cells) and cells[at]):
            sys.stdout.buffer.write("\t".join(cells).encode() + b"\n")
