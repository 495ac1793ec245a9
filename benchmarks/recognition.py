"""Error rates and time of our recogniser, or of stock faster-whisper, through G.711.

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
from dragoman.languages import LANGUAGES, Language
from dragoman.text.normalize import normalize
from dragoman.vad.detector import make_detector


def transcriber(settings: Settings, stock: bool, language: Language) -> Callable[[Audio], str]:
    if stock:
        from benchmarks.stock_line import StockRecogniser

        return StockRecogniser(settings, settings.asr.threads or 0, language).transcribe
    recogniser = Listener(settings)
    return lambda audio: transcribe_stream(
        [audio.samples], language, recogniser, make_detector(settings.turns.vad)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--stock", action="store_true")
    parser.add_argument("--transcripts", type=Path, help="a folder to write what was heard to")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--every", type=int, default=1, help="3 takes every third recording")
    parser.add_argument("--skip", type=int, default=0)
    arguments = parser.parse_args()
    language = arguments.language
    transcribe = transcriber(load_settings(), arguments.stock, language)
    for folder in arguments.folders:
        with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
            rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
        rows = rows[arguments.skip :: arguments.every]
        heard, times_ms = [], []
        for row in rows:
            audio = through_g711(read_audio(folder / row["file"]))
            started = time.process_time()
            heard.append(transcribe(audio))
            times_ms.append((time.process_time() - started) * 1000)
        if arguments.transcripts:
            (arguments.transcripts / f"{folder.name}.txt").write_text("\n".join(heard) + "\n")
        references = [normalize(row["text"], language) for row in rows]
        texts = [normalize(text, language) for text in heard]
        wer, cer = (100 * rate(references, texts) for rate in (jiwer.wer, jiwer.cer))
        print(
            f"{folder.name}: WER {wer:.1f}, CER {cer:.1f}, "
            f"median {statistics.median(times_ms):.0f} ms of CPU, {len(rows)} clips",
            flush=True,
        )


if __name__ == "__main__":
    main()
