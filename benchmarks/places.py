"""Place names spelled right, and names invented, in synthetic speech through G.711.

A table has the columns `place`, `english` and `spoken`; the lines of a text file name no place.
DRAGOMAN_ASR__ENGINE chooses the recogniser, and DRAGOMAN_DATA a folder with imported names.
"""

import argparse
import statistics
import time
from pathlib import Path

from benchmarks.spoken_places import synthesise
from dragoman.asr.listener import Listener
from dragoman.audio.files import stream_audio
from dragoman.config import load_settings
from dragoman.vad.detector import SileroDetector
from dragoman.vad.utterances import find_utterances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("folder", type=Path, help="keeps the synthesised clips")
    arguments, recogniser = parser.parse_args(), Listener(load_settings())
    clips = synthesise(arguments.sentences, arguments.folder)
    right = wrong = unchallenged = asked = 0
    times_ms = []
    for clip in clips:
        utterances = list(find_utterances(stream_audio(clip.path), SileroDetector(), 2.5))
        started = time.process_time()
        transcripts = [recogniser.recognise(utterance.audio, "en") for utterance in utterances]
        times_ms.append((time.process_time() - started) * 1000)
        names = [
            (t.text[n.start : n.end], n.rival, t.confident) for t in transcripts for n in t.names
        ]
        others = [(rival, confident) for name, rival, confident in names if name != clip.place]
        right += any(bool(clip.place) and clip.place in heard.text for heard in transcripts)
        wrong += bool(others)
        unchallenged += (None, True) in others
        asked += any(rival and confident for _, rival, confident in names)
    print(
        f"{len(clips)} sentences: {right} with the right place, {wrong} with another "
        f"({unchallenged} of them with no question or doubt), {asked} asked which was meant; "
        f"median {statistics.median(times_ms):.0f} ms of CPU"
    )


if __name__ == "__main__":
    main()
