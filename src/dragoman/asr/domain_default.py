"""The default language models: one side of the corpus, backed by that language's common words."""

import logging
import random
import re
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq

from dragoman.asr.domain import MEDICINE, PERSON, PLACE
from dragoman.corpus_files import corpus_files
from dragoman.languages import LANGUAGES, Language
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.interpolate import interpolate, with_common_vocabulary
from dragoman.lm_bootstrap.ngrams import SPECIAL_WORDS, Level, Ngrams
from dragoman.lm_bootstrap.texts import sentences_of
from dragoman.names.medicines import find_medicines
from dragoman.names.places import Gazetteer
from dragoman.text.normalize import Normalizer

log = logging.getLogger(__name__)

_ORDER = 3
# How many common words, and their weight. Czech has many forms of each, which Whisper misspells.
_COMMON_WORDS = {"en": (30_000, 0.15), "cs": (200_000, 0.4)}
_SLOT = re.compile(r"\{([A-Z]+)\d?(?::(\w+))?\}")
_CLASSES = {"PLACE": PLACE, "MED": MEDICINE, "NAME": PERSON}
_CZECH_PREPOSITIONS = {"to": ("do", "do", "na", "k"), "in": ("v", "ve", "na"), "from": ("z", "ze")}


def write_default_model(language: Language, arpa: Path) -> None:
    log.info("Building the language model (%s)", language)
    places = Gazetteer.load()
    corpus = estimate(sentences_of(_corpus_lines(language, places), language), _ORDER)
    parts = with_common_vocabulary([corpus, _common_words(language, places)])
    _, weight = _COMMON_WORDS[language]
    write_model(interpolate(parts, [1 - weight, weight]), arpa)


def _corpus_lines(language: Language, places: Gazetteer) -> Iterator[str]:
    chance = random.Random(0)
    for path in corpus_files():
        for line in path.read_text(encoding="utf-8").splitlines():
            text = line.partition("\t")[2 * LANGUAGES.index(language)]
            text = with_classes(text, places) if language == "en" else text
            yield _SLOT.sub(lambda slot: _filling(slot[1], slot[2], chance), text)


def with_classes(text: str, places: Gazetteer) -> str:
    for medicine in reversed(find_medicines(text, "en")):
        text = f"{text[: medicine.start]}{MEDICINE}{text[medicine.end :]}"
    for place in reversed(places.find(text, "en")):
        # A mention takes in its article, which the model must learn to expect before a name.
        article = "the " if text[place.start : place.end].lower().startswith("the ") else ""
        text = f"{text[: place.start]}{article}{PLACE}{text[place.end :]}"
    return text


def _filling(slot: str, role: str | None, chance: random.Random) -> str:
    if role in _CZECH_PREPOSITIONS:
        return f"{chance.choice(_CZECH_PREPOSITIONS[role])} {_CLASSES[slot]}"
    if slot == "N":
        number = int(10 ** chance.triangular(0, 4, 1))
        return str(round(number, -1) if number > 100 and chance.random() < 0.7 else number)
    if slot == "TIME":
        minutes = chance.choice([0, 0, 15, 30, 30, 45, chance.randrange(5, 60, 5)])
        return f"{chance.randint(1, 12)}:{minutes:02}"
    if slot == "CODE":
        letters = chance.choices(string.ascii_lowercase, k=chance.choice([0, 0, 2]))
        return " ".join(letters + chance.choices(string.digits, k=chance.randint(3, 6)))
    return _CLASSES[slot]


def _common_words(language: Language, places: Gazetteer) -> Ngrams:
    """Unigrams alone. English names are left to their classes."""
    frequencies = wordfreq.get_frequency_dict(language)
    normalizer, is_english = Normalizer(language), language == "en"
    words = [
        word
        for word in wordfreq.top_n_list(language, _COMMON_WORDS[language][0], ascii_only=is_english)
        if normalizer.words(with_classes(word, places) if is_english else word) == [word]
    ]
    # <unk> is as likely as the rarest word, and a sentence has about seven words.
    counts = np.array([frequencies[words[-1]], 0, 1 / 7, *map(frequencies.get, words)])
    unigrams = Level.of(np.arange(len(counts)), counts / counts.sum())
    nothing = Level.of(np.arange(0), np.zeros(0))
    return Ngrams([*SPECIAL_WORDS, *words], [unigrams] + [nothing] * (_ORDER - 1))
