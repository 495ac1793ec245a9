import json
import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragoman.cli._options import FILE, config_option, data_option, refuse_to_overwrite

if TYPE_CHECKING:
    from dragoman.dialogue.dialogue import Answered

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("-o", "--output", type=FILE, help="Write the line's replies to this WAV file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one for each turn.")
@config_option
@data_option
def interpret(
    files: tuple[Path, ...],
    output: Path | None,
    as_json: bool,
    config: Path | None,
    data: Path | None,
) -> None:
    """Run the call's dialogue over recordings."""
    from dragoman.audio.files import WavWriter, check_audio, stream_audio
    from dragoman.audio.samples import joined
    from dragoman.config import load_settings
    from dragoman.dialogue.pipeline import Pipeline, load_voices
    from dragoman.dialogue.recording import interpret_recording

    settings = load_settings(config, {"data": data})
    refuse_to_overwrite(output, files)
    check_audio(files)
    pipeline, voices = Pipeline(settings, {}), load_voices(settings) if output else {}
    for model in (*pipeline.translator.models.values(), *(v.model for v in voices.values())):
        if model.note:
            log.info("%s", model)
    with ExitStack() as open_files:
        wav = open_files.enter_context(WavWriter(output)) if output else None
        for file in files:
            for answered in interpret_recording(stream_audio(file), settings, pipeline):
                click.echo(_as_json(file, answered) if as_json else _as_text(answered))
                if wav:
                    wav.write(joined(voices[s.language].speak(s.text) for s in answered.said))


def _as_json(file: Path, answered: "Answered") -> str:
    turn = answered.turn
    fields = {
        "file": str(file),
        "start": turn.start_s,
        "end": turn.end_s,
        "language": turn.language,
        "heard": turn.heard,
        "translation": turn.translation,
        "outcome": turn.outcome,
        "line_said": answered.own_words,
    }
    return json.dumps(fields, ensure_ascii=False)


def _as_text(answered: "Answered") -> str:
    own_words = f"({answered.own_words})" if answered.own_words else None
    return f"{answered.turn.heard}\n  → " + " ".join(
        filter(None, (answered.turn.translation, own_words))
    )
