"""Word error rates of the kaldi engine with each model of `language_model.py experiment`.

Each model is pruned alike, so that the largest graph fits in memory, and no places are listed.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from dragoman.asr.domain import Domain
from dragoman.asr.kaldi.decoder import Decoder
from dragoman.asr.kaldi.letters import Scores, greedy_text
from dragoman.config import KaldiSettings, load_settings
from dragoman.lm_bootstrap.arpa import read_model, write_model
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.lm_bootstrap.prune import prune
from dragoman.models.cache import ModelCache
from dragoman.names.places import Gazetteer
from dragoman.training.sweep_speech import (
    Recording,
    hear,
    passing_cache,
    read_manifest,
    word_error_rate,
)

MODELS = (
    "difference-0",
    "random-as-difference-0",
    "whole-pool",
    "travel-corpus",
    "mixture",
)
PRUNING = 1e-7


def rows(models: Path, sets: Sequence[tuple[list[Recording], list[Scores]]]) -> Iterator[str]:
    def row(name: str, transcribe) -> str:
        rates = (word_error_rate(said, list(map(transcribe, heard))) for said, heard in sets)
        return f"{name:26}" + "".join(f"{rate:8.1f}" for rate in rates)

    yield row("greedy", greedy_text)
    for name in MODELS:
        model = prune(read_model(models / name / "lm.arpa"), PRUNING)
        with passing_cache() as cache:
            write_model(model, arpa := cache.root / "lm.arpa")
            domain = Domain(LanguageModel(model), arpa, name, Gazetteer([]))
            decode = Decoder(KaldiSettings(n_best=1), cache, domain).decode
        yield row(name, lambda scores, decode=decode: decode(scores).text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="the output folder of the experiment")
    parser.add_argument("manifests", nargs="+", type=Path, help="one column of results for each")
    arguments = parser.parse_args()
    settings, kept = load_settings(), ModelCache(arguments.models / "steps")
    speech = map(read_manifest, arguments.manifests)
    for line in rows(arguments.models, [(said, hear(said, settings, kept)) for said in speech]):
        print(line, flush=True)


if __name__ == "__main__":
    main()
