"""Synthetic speech for sentences with place names and without."""

import csv
import itertools
from dataclasses import dataclass
from pathlib import Path

import soundfile

from dragoman.audio.channel import TELEPHONE_RATE_HZ, through_g711
from dragoman.audio.samples import joined, silence
from dragoman.config import load_settings
from dragoman.tts.loading import load_synthesiser

_VOICES = ("piper:en_US-john-medium", "piper:en_US-ljspeech-medium")


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    place: str | None


def synthesise(source: Path, folder: Path) -> list[Clip]:
    """From a table with `place`, `english` and `spoken`, or from lines that name no place.

    Clips that the folder already holds are kept, since the voices never say a thing twice alike.
    """
    lines = source.read_text(encoding="utf-8").splitlines()
    if source.suffix == ".tsv":
        table = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = [(row["spoken"], row["english"], row["place"]) for row in table]
    else:
        rows = [(line, line, None) for line in lines]
    voices = [load_synthesiser(load_settings(options={"tts.en": name}), "en") for name in _VOICES]
    folder.mkdir(parents=True, exist_ok=True)
    clips = []
    for number, ((spoken, text, place), voice) in enumerate(zip(rows, itertools.cycle(voices))):
        clips.append(Clip(folder / f"{number:03}.flac", text, place))
        if not clips[-1].path.exists():
            speech = through_g711(joined([silence(0.3), voice.speak(spoken)]))
            soundfile.write(
                clips[-1].path, speech.resampled(TELEPHONE_RATE_HZ).samples, TELEPHONE_RATE_HZ
            )
    return clips
