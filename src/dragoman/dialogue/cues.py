"""The words that the line acts on, and does not just translate."""

import re
import tomllib
from functools import cache
from pathlib import Path

from dragoman.languages import Language


@cache
def _pattern(name: str, language: Language) -> re.Pattern[str]:
    cues = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return re.compile(rf"\b(?:{'|'.join(cues[language][name])})\b")


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower().replace("’", "'")))


def has_cue(name: str, text: str, language: Language) -> bool:
    return bool(_pattern(name, language).search(_plain(text)))


def opens_with_cue(name: str, text: str, language: Language) -> bool:
    return bool(_pattern(name, language).match(_plain(text)))


def is_only_cue(name: str, text: str, language: Language) -> bool:
    """Fillers aside."""
    words = " ".join(_pattern("filler", language).sub("", _plain(text)).split())
    return bool(words) and not _pattern(name, language).sub("", words).strip()
