import sys
from pathlib import Path

import click

from dragoman.cli._options import LANGUAGE, config_option
from dragoman.languages import Language


@click.command()
@click.option("--method", help="Where to cut.  [default: the line's]")
@click.option("--language", type=LANGUAGE, default="en", help="Language of the input.")
@config_option
def segment(method: str | None, language: Language, config: Path | None) -> None:
    """Punctuate standard input, line for line, with @ between the units of translation."""
    from dragoman.config import load_settings
    from dragoman.segmenter.methods import load_segmenter
    from dragoman.segmenter.punctuation import punctuate
    from dragoman.segmenter.stream import text_of, units_of, words_in
    from dragoman.text.lines import stream_lines

    segmenter = load_segmenter(load_settings(config, {"turns.segmenter": method}))
    for line in stream_lines(sys.stdin.buffer, "standard input"):
        words = punctuate(words_in(line), language)
        click.echo(" @ ".join(map(text_of, units_of(words, segmenter.cuts(words, language)))))
