"""The line's own sentences, synthesised once for each voice."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dragoman.audio.samples import Audio
from dragoman.models.cache import ModelCache
from dragoman.tts.voice import Synthesiser

Prompts = Mapping[str, Audio]


def prompt_texts() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def load_prompts(synthesiser: Synthesiser, cache: ModelCache) -> Prompts:
    texts = prompt_texts()[synthesiser.language]

    def record(folder: Path) -> None:
        for name, text in texts.items():
            np.save(folder / name, synthesiser.speak(text).samples)

    folder = cache.derive("prompts", [synthesiser.model.name, texts], record)
    return {name: Audio(np.load(folder / f"{name}.npy")) for name in texts}
