from pathlib import Path

import click

from dragoman.cli._options import FILE, LANGUAGE, config_option
from dragoman.languages import Language


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--language", type=LANGUAGE, default="en", help="Language of the speech.")
@click.option("--engine", help="The recogniser.  [default: whisper]")
@config_option
def transcribe(
    files: tuple[Path, ...], language: Language, engine: str | None, config: Path | None
) -> None:
    """Print one line of text for each recording; empty for no speech."""
    from dragoman.asr.listener import Listener
    from dragoman.asr.recogniser import transcribe_stream
    from dragoman.audio.files import check_audio, stream_audio
    from dragoman.config import load_settings
    from dragoman.vad.detector import make_detector

    settings = load_settings(config, {"asr.engine": engine})
    check_audio(files)
    recogniser = Listener(settings)
    for file in files:
        detector = make_detector(settings.turns.vad)
        click.echo(transcribe_stream(stream_audio(file), language, recogniser, detector))
