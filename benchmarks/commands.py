"""Wall time of warm commands, the best of three; and `interpret`'s memory on a long recording."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.lines import our_line, sentences
from dragoman.audio.files import WavWriter
from dragoman.audio.samples import silence

_DRAGOMAN = Path(sys.executable).with_name("dragoman")


def run(*arguments: str, text: str = "") -> tuple[float, float]:
    """Seconds, and the most megabytes."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(
        [_DRAGOMAN, *arguments], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, text=True
    )
    with process.stdin as pipe:
        pipe.write(text)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"dragoman {arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def start(data: str) -> float:
    started = time.perf_counter()
    with our_line(data):
        return time.perf_counter() - started


def recording(path: str, minutes: int) -> str:
    """A sentence a minute."""
    speech = sentences("en")
    with WavWriter(Path(path)) as wav:
        for minute in range(minutes):
            wav.write(said := speech[minute % len(speech)])
            wav.write(silence(60 - said.duration_s if minutes > 1 else 0))
    return path


def main() -> None:
    line = "Is the blue train to Brno late again"
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] == ["--long"]:
            for minutes in (6, 60):
                figures = run("interpret", recording(f"{folder}/long.wav", minutes))
                print("interpret, {} minutes: {:.0f} s, {:.0f} MB".format(minutes, *figures))
            return
        clip = recording(f"{folder}/one.wav", 1)
        for command in (
            "--help",
            "translate",
            "segment",
            f"transcribe {clip}",
            f"interpret {clip}",
        ):
            best_s = min(run(*command.split(), text=line)[0] for _ in range(3))
            print(f"{command.split()[0]}: {best_s:.2f} s", flush=True)
        print(f"serve, until it takes calls: {min(start(folder) for _ in range(3)):.1f} s")


if __name__ == "__main__":
    main()
