import json
import logging
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import click

from dragoman.cli._options import FILE, config_option, data_option, refuse_to_overwrite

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
    from dragoman.audio.samples import silence
    from dragoman.config import load_settings
    from dragoman.dialogue.pipeline import load_pipeline
    from dragoman.dialogue.prompts import Prompts, load_prompts, prompt_texts
    from dragoman.dialogue.recording import interpret_recording
    from dragoman.models.cache import ModelCache
    from dragoman.tts.loading import load_synthesiser

    settings = load_settings(config, {"data": data})
    refuse_to_overwrite(output, files)
    check_audio(files)
    pipeline = load_pipeline(settings, speaks=bool(output))
    for model in pipeline.models:
        if model.note:
            log.info("%s", model)
    prompts: Prompts = defaultdict(lambda: silence(0))
    if output:
        prompts = load_prompts(load_synthesiser(settings, "en"), ModelCache(settings.cache))
    with ExitStack() as open_files:
        write = open_files.enter_context(WavWriter(output)).write if output else lambda _: None
        for file in files:
            for turn in interpret_recording(stream_audio(file), settings, pipeline, prompts, write):
                if as_json:
                    fields = {
                        "file": str(file),
                        "start": turn.start_s,
                        "end": turn.end_s,
                        "language": turn.language,
                        "heard": turn.heard,
                        "translation": turn.translation,
                        "outcome": turn.outcome,
                    }
                    click.echo(json.dumps(fields, ensure_ascii=False))
                else:
                    places = " or ".join(reading.place for reading in turn.readings)
                    prompt = prompt_texts()["en"].get(str(turn.outcome))
                    reply = turn.translation or (
                        f"({places}? {prompt})" if places else f"({prompt})"
                    )
                    click.echo(f"{turn.heard}\n  → {reply}")
