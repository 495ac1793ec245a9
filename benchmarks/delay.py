"""From the last word to the first sound back, over real G.711 calls to both lines in one run.

The lines take the turns alternately, so whatever else the machine does falls on both alike.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio
from dragoman.config import load_settings
from dragoman.store.call_log import CallLog
from dragoman.telephony.phone import Reply, dialler
from dragoman.tts.loading import load_synthesiser

_OURS, _STOCK, _WEB = "127.0.0.1:15060", "127.0.0.1:15070", "127.0.0.1:18080"
_SENTENCES = Path(__file__).with_name("sentences.txt")


@contextmanager
def running(*command: str) -> Iterator[None]:
    # Left alone, faster-whisper starts four threads, which is slower on fewer cores.
    environment = os.environ | {"DRAGOMAN_ASR__THREADS": str(min(os.cpu_count() or 1, 4))}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as line:
        try:
            if not line.stdout or not line.stdout.readline():
                sys.exit(f"{command} did not start")
            yield
        finally:
            line.terminate()


async def converse(turns: list[Audio]) -> tuple[list[Reply], list[Reply]]:
    async with (
        dialler(_OURS) as ours,
        ours.call(["pcma"]) as our_phone,
        replace(ours, uri=f"sip:stock@{_STOCK}").call(["pcma"]) as stock_phone,
    ):
        await our_phone.hear_greeting()
        replies = [(await our_phone.say(turn), await stock_phone.say(turn)) for turn in turns]
    return [pair[0] for pair in replies], [pair[1] for pair in replies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="*", type=Path, help="default: synthetic sentences")
    turns = [read_audio(path) for path in parser.parse_args().recordings]
    if not turns:
        voice = load_synthesiser(load_settings(), "en")
        turns = [voice.speak(line) for line in _SENTENCES.read_text().splitlines()]
    dragoman = str(Path(sys.executable).with_name("dragoman"))
    with tempfile.TemporaryDirectory() as data:
        with (
            running(dragoman, "serve", "--data", data, "--sip", _OURS, "--web", _WEB),
            running(sys.executable, "-m", "benchmarks.stock_line", _STOCK),
        ):
            ours, stock = asyncio.run(converse(turns))
        [(_, logged)] = CallLog(Path(data)).latest(1)
    medians = [report("dragoman", ours), report("stock", stock)]
    print(f"ratio of medians: {medians[0] / medians[1]:.2f}")
    translated = [turn for turn in logged if turn.outcome == "translated"]
    print(f"{len(translated)} of {len(logged)} turns translated")
    if len(logged) == len(ours):
        pairs = zip(ours, logged, strict=True)
        report("dragoman, translated turns", [reply for reply, turn in pairs if turn in translated])
    for stage in translated[0].stage_ms if translated else ():
        print(f"  {stage}: {statistics.median(t.stage_ms[stage] for t in translated):.0f} ms")


def report(name: str, replies: list[Reply]) -> float:
    delays = [reply.delay_s * 1000 for reply in replies if reply.delay_s and reply.delay_s > 0]
    median, worst = np.percentile(delays, [50, 95])
    print(
        f"{name}: median {median:.0f} ms, p95 {worst:.0f} ms, {len(delays)} of {len(replies)} timed"
    )
    return float(median)


if __name__ == "__main__":
    main()
