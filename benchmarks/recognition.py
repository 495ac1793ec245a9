"""Word error rate and time of our recogniser, or of stock faster-whisper base, through G.711.

Each folder holds recordings and a `manifest.tsv` with the columns `file` and `text`.
"""

import argparse
import csv
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import jiwer

from dragoman.asr.listener import Listener
from dragoman.asr.recogniser import transcribe_stream
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio
from dragoman.config import Settings, load_settings
from dragoman.text.normalize import normalize
from dragoman.vad.detector import make_detector


def transcriber(settings: Settings, stock: bool) -> Callable[[Audio], str]:
    if stock:
        from benchmarks.stock_line import StockRecogniser

        return StockRecogniser(settings, settings.asr.threads or 0).transcribe
    recogniser = Listener(settings)
    return lambda audio: transcribe_stream(
        [audio.samples], "en", recogniser, make_detector(settings.turns.vad)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--stock", action="store_true")
    parser.add_argument("--transcripts", type=Path, help="a folder to write what was heard to")
    arguments = parser.parse_args()
    transcribe = transcriber(load_settings(), arguments.stock)
    for folder in arguments.folders:
        with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
            rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
        heard, times_ms = [], []
        for row in rows:
            audio = through_g711(read_audio(folder / row["file"]))
            started = time.perf_counter()
            heard.append(transcribe(audio))
            times_ms.append((time.perf_counter() - started) * 1000)
        if arguments.transcripts:
            (arguments.transcripts / f"{folder.name}.txt").write_text("\n".join(heard) + "\n")
        references = [normalize(row["text"], "en") for row in rows]
        wer = 100 * jiwer.wer(references, [normalize(text, "en") for text in heard])
        median_ms = statistics.median(times_ms)
        print(
            f"{folder.name}: WER {wer:.1f}, median {median_ms:.0f} ms, {len(rows)} clips",
            flush=True,
        )


if __name__ == "__main__":
    main()
