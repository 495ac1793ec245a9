"""The corpus's sentences as the offline splitting methods cut them."""

import random
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from dragoman.config import Settings
from dragoman.languages import LANGUAGES
from dragoman.mt.loading import load_translator
from dragoman.mt.memory import PhraseMemory
from dragoman.mt.pairs import CORPUS_SLOT, Pair
from dragoman.mt.sentences import split_sentences
from dragoman.segmenter.methods import Methods
from dragoman.segmenter.stable_prefix import RememberingTranslate, Translate, stable_prefixes
from dragoman.segmenter.stream import Word, text_of, words_in

_LEAST_WORDS = 6
_PREFIXES_PER_SENTENCE = 3


def _sample(pairs: Sequence[Pair], count: int) -> list[Pair]:
    usable = [
        pair
        for pair in pairs
        if len(pair.english.split()) >= _LEAST_WORDS and not CORPUS_SLOT.search(pair.english)
    ]
    random.Random(0).shuffle(usable)
    single = (
        pair
        for pair in usable
        if not pair.is_development
        and all(len(split_sentences(pair.side(side), side)) == 1 for side in LANGUAGES)
    )
    return [pair for _, pair in zip(range(count), single, strict=False)]


def _model_alone(settings: Settings) -> Translate:
    """The phrase memory would answer with the corpus's own Czech."""
    translator = load_translator(settings, ["en"])
    translator.memory = PhraseMemory()
    return RememberingTranslate(translator)


def taught_sentences(
    teacher: str, pairs: Sequence[Pair], count: int, settings: Settings
) -> Iterator[tuple[list[Word], list[int]]]:
    """The interpreters are two: the corpus's Czech and the translation model."""
    methods, sample = Methods(settings), _sample(pairs, count)
    outputs = [[pair.czech for pair in sample]]
    if teacher != "alignment":
        methods.translate = _model_alone(settings)
    if teacher == "interpreters":
        outputs.append(methods.translate([pair.english for pair in sample], "en"))
    for pair, *czech in zip(tqdm(sample, disable=None), *outputs, strict=True):
        words = words_in(pair.english)
        yield words, methods.taught_cuts(teacher, words, czech, "en")


def prefix_pairs(pairs: Sequence[Pair], count: int, settings: Settings) -> list[Pair]:
    """Unfinished sentences, up to three from each of `count` pairs (Ryšlink 2022, 4.7.2)."""
    rng, translate, prefixes = random.Random(0), _model_alone(settings), []
    for pair in tqdm(_sample(pairs, count), "Finding prefixes", disable=None):
        words = words_in(pair.english)
        stable = list(stable_prefixes(translate, words, "en").items())
        for at, czech in rng.sample(stable, min(len(stable), _PREFIXES_PER_SENTENCE)):
            prefixes.append(Pair(text_of(words[:at]), czech))
    return prefixes
