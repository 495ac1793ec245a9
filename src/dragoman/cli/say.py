import itertools
import logging
from pathlib import Path

import click

from dragoman.cli._options import FILE, LANGUAGE, config_option
from dragoman.errors import DragomanError
from dragoman.languages import Language

log = logging.getLogger(__name__)


@click.command()
@click.argument("text")
@click.option("-o", "--output", type=FILE, required=True, help="The WAV file to write.")
@click.option("--language", type=LANGUAGE, default="cs", help="Language of the text.")
@config_option
def say(text: str, output: Path, language: Language, config: Path | None) -> None:
    """Speak a text in the line's voice."""
    from dragoman.audio.files import WavWriter
    from dragoman.config import load_settings
    from dragoman.tts.loading import load_synthesiser

    synthesiser = load_synthesiser(load_settings(config), language)
    if synthesiser.model.note:
        log.info("%s", synthesiser.model)
    sentences = synthesiser.sentences(text)
    if (first := next(sentences, None)) is None:
        raise DragomanError("the text has no words to say")
    with WavWriter(output) as wav:
        for sentence in itertools.chain([first], sentences):
            wav.write(sentence)
