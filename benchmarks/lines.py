"""Our line and the stock one, running on loopback, and what is said to them."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from dragoman.audio.samples import Audio
from dragoman.config import load_settings
from dragoman.languages import Language
from dragoman.store.call_log import CallLog
from dragoman.telephony.phone import Reply
from dragoman.tts.loading import load_synthesiser

OURS, STOCK, _WEB = "127.0.0.1:15060", "127.0.0.1:15070", "127.0.0.1:18080"


@contextmanager
def _running(*command: str, **variables: str) -> Iterator[subprocess.Popen]:
    # Left alone, faster-whisper starts four threads, which is slower on fewer cores.
    threads = {"DRAGOMAN_ASR__THREADS": str(min(os.cpu_count() or 1, 4))}
    environment = os.environ | threads | variables
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as line:
        try:
            if not line.stdout or not line.stdout.readline():
                sys.exit(f"{command} did not start")
            yield line
        finally:
            line.terminate()


def our_line(data: str, **variables: str):
    dragoman = str(Path(sys.executable).with_name("dragoman"))
    return _running(dragoman, "serve", "--data", data, "--sip", OURS, "--web", _WEB, **variables)


def stock_line(language: Language = "en"):
    return _running(sys.executable, "-m", "benchmarks.stock_line", STOCK, language)


def sentences(language: Language) -> list[Audio]:
    voice = load_synthesiser(load_settings(), language)
    lines = Path(__file__).with_name("sentences.txt" if language == "en" else "sentences-cs.txt")
    return [voice.speak(line) for line in lines.read_text(encoding="utf-8").splitlines()]


def logged_turns(data: str) -> list:
    calls = CallLog(load_settings(options={"data": data})).latest(10_000)
    return [turn for _, turns in calls for turn in turns]


def percentiles(replies: list[Reply]) -> tuple[float, float, int]:
    """The median and the 95th in milliseconds, and of how many replies."""
    delays = [reply.delay_s * 1000 for reply in replies if reply.delay_s and reply.delay_s > 0]
    return *np.percentile(delays or [np.nan], [50, 95]).tolist(), len(delays)
