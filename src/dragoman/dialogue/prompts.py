"""The line's own sentences, synthesised once for each voice."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dragoman.audio.samples import Audio, from_pcm16, silence, to_pcm16
from dragoman.config import CallSettings
from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES, Language
from dragoman.models.cache import ModelCache
from dragoman.text.tables import read_text
from dragoman.tts.voice import Synthesiser


class Prompt(NamedTuple):
    text: str
    audio: Audio


Prompts = Mapping[tuple[str, Language], Prompt]


def prompt_texts(settings: CallSettings) -> dict[Language, dict[str, str]]:
    shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    texts = {language: shipped[language] for language in LANGUAGES}
    if settings.prompts:
        _reword(texts, settings.prompts)
    digits = ", ".join(re.findall(r"\d", (settings.helpline or "").replace("+", "00")))
    for table in texts.values():
        table["helpline"] = table["helpline"].replace("{helpline}", digits) if digits else ""
    return texts


def _reword(texts: dict[Language, dict[str, str]], path: Path) -> None:
    try:
        own = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DragomanError(f"{path} is not valid TOML: {error}") from error
    for language, table in own.items():
        if language not in LANGUAGES or not isinstance(table, dict):
            raise DragomanError(f"{path}: prompts go under [en] or [cs], and {language!r} does not")
        for name, text in table.items():
            if name not in texts[language]:
                raise DragomanError(f"{path}: there is no prompt {name!r} under [{language}]")
            if not (isinstance(text, str) and any(map(str.isalpha, text))):
                raise DragomanError(f"{path}: the prompt {name!r} must be words in quotes")
            texts[language][name] = text


def load_prompts(
    settings: CallSettings, voices: Mapping[Language, Synthesiser], cache: ModelCache
) -> Prompts:
    """Those of a language without a voice are text alone."""
    return {
        (name, language): Prompt(
            text, _recorded(text, voices[language], cache) if language in voices else silence(0)
        )
        for language, texts in prompt_texts(settings).items()
        for name, text in texts.items()
        if text
    }


def _recorded(text: str, voice: Synthesiser, cache: ModelCache) -> Audio:
    def record(folder: Path) -> None:
        (folder / "speech.pcm").write_bytes(to_pcm16(voice.speak(text).samples))

    folder = cache.derive("prompt", [voice.model.name, text], record)
    return Audio(from_pcm16((folder / "speech.pcm").read_bytes()))
