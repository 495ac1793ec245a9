import sys
from pathlib import Path

import click

from dragoman.cli._options import LANGUAGE, config_option
from dragoman.languages import Language


@click.command()
@click.option("--method", help="Where to cut; see docs/segmentation.md.  [default: the line's]")
@click.option("--language", type=LANGUAGE, default="en", help="Language of the input.")
@config_option
def segment(method: str | None, language: Language, config: Path | None) -> None:
    """Punctuate standard input, line for line, with @ between the units of translation."""
    from dragoman.config import load_settings
    from dragoman.segmenter.methods import ANNOTATION, Methods
    from dragoman.segmenter.punctuation import punctuate
    from dragoman.segmenter.simple import read_annotation
    from dragoman.segmenter.stream import text_of, units_of, words_in
    from dragoman.text.lines import stream_lines

    settings = load_settings(config)
    method = method or settings.turns.segmenter
    segmenter = None if method == ANNOTATION else Methods(settings).get(method)
    for line in stream_lines(sys.stdin.buffer, "standard input"):
        words, marked = (words_in(line), []) if segmenter else read_annotation(line)
        words = punctuate(words, language)
        cuts = segmenter.cuts(words, language) if segmenter else marked
        click.echo(" @ ".join(map(text_of, units_of(words, cuts))))
