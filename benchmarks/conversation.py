"""The figures of docs/conversation.md: the dialogue over recordings, all through G.711.

    python -m benchmarks.conversation DATA [FIGURE...] [--every N] [--skip N]

DATA holds `speech/` and `checks/`. `--every 3` takes every third recording.
"""

import argparse
import re
import statistics
from functools import cached_property
from pathlib import Path

import jiwer
import numpy as np

from benchmarks.translation import is_right, read_table, share
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio, joined, silence
from dragoman.config import load_settings
from dragoman.dialogue.pipeline import Pipeline
from dragoman.dialogue.recording import interpret_recording
from dragoman.text.normalize import normalize
from dragoman.tts.loading import load_synthesiser

_SENTENCES = Path(__file__).with_name("sentences.txt")


class Bench:
    def __init__(self, options):
        self.speech, self.checks = options.data / "speech", options.data / "checks"
        self.sample = slice(options.skip, None, options.every)
        self.settings = load_settings()
        self.pipeline = Pipeline(self.settings, {})
        self._chance = np.random.default_rng(0)

    @cached_property
    def voice(self):
        return load_synthesiser(self.settings, "en")

    def turns(self, audio):
        stream = [through_g711(audio).samples]
        return [answer.turn for answer in interpret_recording(stream, self.settings, self.pipeline)]

    def clips(self, name):
        rows = read_table(self.speech / name / "manifest.tsv")[self.sample]
        return [(row["text"], read_audio(self.speech / name / row["file"])) for row in rows]

    def in_noise(self, speech, name, under_db):
        """With a second of the noise before it and two after."""
        samples = joined([silence(1), speech, silence(2)]).samples
        noise = read_audio(self.speech / "noise" / f"{name}.flac").samples
        noise = np.resize(np.roll(noise, self._chance.integers(len(noise))), len(samples))
        gain = speech.trimmed(30).samples.std() / noise.std() * 10 ** (-under_db / 20)
        return Audio((samples + noise * gain).astype(np.float32))


def language(bench):
    """Each clip as a first turn; then a third of them as one call, in random order."""
    sets = {"en-everyday": "en", "en-nonnative": "en", "cs-dialogue": "cs"}
    clips = {name: [audio for _, audio in bench.clips(name)] for name in sets}
    for name, spoken in sets.items():
        found = [turns[0].language if (turns := bench.turns(c)) else None for c in clips[name]]
        right = share(language == spoken for language in filter(None, found))
        print(f"{name} ({len(found)}): {right} right; {found.count(None)} gave no turn", flush=True)
    mixed = [(sets[name], clip) for name in sets for clip in clips[name][::3]]
    mixed = [mixed[at] for at in np.random.default_rng(0).permutation(len(mixed))]
    ends_s = np.cumsum([clip.duration_s + 2 for _, clip in mixed])
    turns = bench.turns(joined(part for _, clip in mixed for part in (clip, silence(2))))
    right = (t.language == mixed[np.searchsorted(ends_s, t.end_s)][0] for t in turns)
    print(f"later in a call ({len(turns)} turns of {len(mixed)} clips): {share(right)} right")


def noise(bench):
    for name in ("street", "babble"):
        clips = bench.clips("en-everyday")
        heard = [bench.turns(bench.in_noise(audio, name, 10)) for _, audio in clips]
        wer = jiwer.wer(
            [normalize(text, "en") for text, _ in clips],
            [normalize(" ".join(turn.heard for turn in turns), "en") for turns in heard],
        )
        one = share(len(turns) == 1 for turns in heard)
        print(
            f"{name} at 10 dB ({len(clips)}): {one} give one turn; WER {100 * wer:.1f}", flush=True
        )


def pauses(bench):
    counts = []
    for line in _SENTENCES.read_text().splitlines():
        if halves := re.fullmatch(r"(.+ (?:to|the|since)) (.+)", line):
            first, second = (bench.voice.speak(half).trimmed() for half in halves.groups())
            counts.append(len(bench.turns(joined([first, silence(0.7), second]))))
    print(f"a pause of 700 ms ({len(counts)}): {share(n == 1 for n in counts)} give one turn")


def calls(bench):
    """A turn is whole if one of ours covers it to within 0.3 s of its end."""
    rows, whole = read_table(bench.speech / "en-calls" / "turns.tsv"), []
    for file in dict.fromkeys(row["file"] for row in rows):
        turns = bench.turns(read_audio(bench.speech / "en-calls" / file))
        for row in (row for row in rows if row["file"] == file):
            start_s, end_s = float(row["start"]), float(row["end"])
            first = next((t for t in turns if t.end_s > start_s and t.start_s < end_s), None)
            whole.append(first is not None and first.end_s >= end_s - 0.3)
            if not whole[-1]:
                print(f"  {row}: {first and (first.start_s, first.end_s, first.heard)}")
    print(f"calls ({len(whole)} turns): {share(not flag for flag in whole)} cut short or missed")


def critical(bench):
    verdicts = []
    for row in read_table(bench.checks / "critical.tsv")[bench.sample]:
        turns = bench.turns(bench.in_noise(bench.voice.speak(row["english"]), "cafe", 15))
        if spoken := " ".join(turn.translation for turn in turns if turn.translation):
            verdicts.append("right" if is_right(row, spoken) else "wrong")
            if verdicts[-1] == "wrong":
                print(f"  {row['english']} | {' '.join(turn.heard for turn in turns)} | {spoken}")
        else:
            verdicts.append(str(turns[0].outcome) if turns else "no turn")
    shares = (f"{share(v == kind for v in verdicts)} {kind}" for kind in sorted(set(verdicts)))
    print(f"critical in a cafe ({len(verdicts)}):", ", ".join(shares))


def long_turns(bench):
    """The engines' time after the last word."""
    lines = _SENTENCES.read_text().splitlines()
    spoken = [bench.voice.speak(line) for line in lines]
    for count in (1, 14):
        runs = (joined((spoken * 2)[end - count : end]) for end in range(20, 40, 4))
        turns = [bench.turns(run)[-1] for run in runs]
        length_s = statistics.median(turn.end_s - turn.start_s for turn in turns)
        spent_ms = statistics.median(sum(turn.stage_ms.values()) for turn in turns)
        print(f"turns of {length_s:.0f} s: {spent_ms:.0f} ms of work after the last word")


def main():
    figures = {f.__name__: f for f in (language, noise, pauses, calls, critical, long_turns)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("figures", nargs="*", help=f"of {', '.join(figures)}")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--skip", type=int, default=0)
    options = parser.parse_args()
    bench = Bench(options)
    for name in options.figures or figures:
        figures[name](bench)


if __name__ == "__main__":
    main()
