"""Refits `place_weights.json` on synthetic speech, and prints cross-validated figures.

FOLDER keeps the synthesised clips. Further recordings that name no place may follow it.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.spoken_places import Clip, synthesise
from dragoman.asr.domain import load_domain
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.hearing import HeardWord, text_of, words_of
from dragoman.asr.whisper.place_choice import WEIGHTS_FILE, choose, shortlist, with_acoustics
from dragoman.asr.whisper.place_proposals import Candidate, PlaceProposer
from dragoman.audio.files import read_audio
from dragoman.config import load_settings
from dragoman.models.cache import ModelCache
from dragoman.text.normalize import normalize
from dragoman.training.place_weights import Case, fit

_FOLDS = 5


def labelled(clip: Clip, words: Sequence[HeardWord], candidates: Sequence[Candidate]) -> Case:
    """Right is the place that was said, on a span that leaves the rest closest to the sentence."""
    wanted = normalize(clip.text, "en")
    errors = {
        at: Levenshtein.distance(
            normalize(f"{text_of(words[: c.start])} {clip.place} {text_of(words[c.end :])}", "en"),
            wanted,
        )
        for at, c in enumerate(candidates)
        if c.place.name == clip.place
    }
    least = min(errors.values(), default=0)
    return Case(
        candidates, [errors.get(at) == least for at in range(len(candidates))], bool(clip.place)
    )


def fit_both(clips: list[Clip], recogniser: WhisperRecogniser, proposer: PlaceProposer) -> None:
    def listen(path: Path):
        opening = recogniser.whisper.open(read_audio(path).samples, "en")
        return opening.hearing, recogniser.search(opening)

    proposed = []
    for clip in clips:
        hearing, beams = listen(clip.path)
        readings = [words_of(beam, hearing.vocabulary) for beam in beams]
        candidates = proposer.propose(readings) if beams[0].finished else []
        proposed.append(labelled(clip, readings[0], candidates))
    before, listened = fit(proposed), []
    for clip, case in zip(clips, proposed, strict=True):
        words = []
        if few := shortlist(case.candidates, before):
            # Heard again, since the encodings of all the clips would not fit in memory.
            hearing, beams = listen(clip.path)
            words = words_of(beams[0], hearing.vocabulary)
            few = with_acoustics(few, hearing, beams[0], words)
        listened.append(labelled(clip, words, few))
    weights = {"before_listening": before, "after_listening": fit(listened)}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")
    report(clips, proposed, listened)


def report(clips: list[Clip], proposed: list[Case], listened: list[Case]) -> None:
    right = invented = 0
    for fold in range(_FOLDS):
        weights = fit([case for at, case in enumerate(listened) if at % _FOLDS != fold])
        for clip, case in zip(clips[fold::_FOLDS], listened[fold::_FOLDS], strict=True):
            if case.candidates and (choice := choose(case.candidates, weights)):
                right += choice.text == clip.place
                invented += clip.place is None
    named = sum(bool(clip.place) for clip in clips)
    for stage, cases in (("proposed", proposed), ("shortlisted", listened)):
        print(f"the right place is {stage} in {sum(any(c.right) for c in cases)} of {named}")
    print(f"right in {right} of {named}; invented in {invented} of {len(clips) - named}")


def development_clips(folder: Path, further: list[Path]) -> list[Clip]:
    return [
        *synthesise(Path(__file__).with_name("places-spoken.tsv"), folder / "spoken"),
        *synthesise(Path(__file__).with_name("places-absent.txt"), folder / "absent"),
        *(Clip(path, "", None) for path in further),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("further", nargs="*", type=Path)
    arguments, settings = parser.parse_args(), load_settings()
    domain = load_domain(settings)
    recogniser = WhisperRecogniser(settings.asr, ModelCache(settings.cache), domain)
    fit_both(
        development_clips(arguments.folder, arguments.further),
        recogniser,
        PlaceProposer(domain),
    )


if __name__ == "__main__":
    main()
