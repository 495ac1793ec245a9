"""The segmenters, by the names that settings and commands use.

`NAME:K` is the online form of a method, with a lookahead of K words.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.loading import BUILT_IN as BUILT_IN_TRANSLATION
from dragoman.mt.loading import load_translator
from dragoman.segmenter import grammar
from dragoman.segmenter.alignment import Aligner
from dragoman.segmenter.clauses import ClauseSegmenter
from dragoman.segmenter.predictor import LOOKAHEADS, Predictor
from dragoman.segmenter.sentences import Rule, WithinSentences
from dragoman.segmenter.simple import AfterWords, is_before_silence, is_punctuated
from dragoman.segmenter.stable_prefix import RememberingTranslate, Translate, stable_prefixes
from dragoman.segmenter.stream import Segmenter, Word, text_of
from dragoman.segmenter.tagger import BUILT_IN

ANNOTATION = "annotation"
_PLAIN: dict[str, Segmenter] = {
    "turn": AfterWords(lambda _: False),
    "sentence": WithinSentences(lambda *_: (), lookahead=1),
    "clauses": ClauseSegmenter(),
    "punctuation": AfterWords(is_punctuated),
    "silence": AfterWords(is_before_silence),
    "word": AfterWords(lambda _: True),
}
_GRAMMAR = {"pos": grammar.pos_cuts, "chunks": grammar.chunk_cuts}
TEACHERS = ("alignment", "prefix", "interpreters")
OFFLINE = (*_GRAMMAR, *TEACHERS, ANNOTATION)
ONLINE = (*_PLAIN, *(f"{name}:{k}" for name in (*_GRAMMAR, *TEACHERS) for k in LOOKAHEADS))


class Methods:
    """Loads what a method needs when it is first asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def translate(self) -> Translate:
        return RememberingTranslate(load_translator(self._settings))

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(Lexicon.load(BUILT_IN_TRANSLATION))

    def get(self, name: str) -> Segmenter:
        if name in _PLAIN:
            return _PLAIN[name]
        if name in _GRAMMAR:
            return WithinSentences(_in_english(_GRAMMAR[name]), None)
        if name in TEACHERS:
            return WithinSentences(partial(self._by_own_translation, name), None)
        method, _, digits = name.rpartition(":")
        if digits not in map(str, LOOKAHEADS) or not (name in ONLINE or method.endswith(".npz")):
            raise DragomanError(
                f"there is no segmenter {name!r}; choose from {', '.join([*_PLAIN, *OFFLINE])}; or "
                f"put :1 to :5 after {', '.join([*_GRAMMAR, *TEACHERS])} or a trained FILE.npz"
            )
        lookahead = int(digits)
        if method in _GRAMMAR:
            cuts = partial(grammar.sequential_cuts, _GRAMMAR[method], lookahead)
        else:
            file = BUILT_IN / f"{method}.npz" if method in TEACHERS else Path(method).expanduser()
            cuts = partial(Predictor(file).cuts, lookahead)
        return WithinSentences(_in_english(cuts), lookahead)

    def taught_cuts(
        self, teacher: str, words: Sequence[Word], translations: Sequence[str], language: Language
    ) -> list[int]:
        """The cuts of one sentence, given what one or more interpreters made of it."""
        if teacher == "alignment":
            return self.aligner.uncrossed_cuts(words, translations[0], language)
        if teacher == "interpreters":
            return self.aligner.agreed_cuts(words, translations, language)
        return list(stable_prefixes(self.translate, words, language))

    def _by_own_translation(
        self, teacher: str, words: Sequence[Word], language: Language
    ) -> list[int]:
        own = self.translate([text_of(words)], language)
        return self.taught_cuts(teacher, words, own, language)


def needs_english(name: str) -> bool:
    return name in _GRAMMAR or ":" in name


def _in_english(cuts: Callable[[Sequence[Word]], list[int]]) -> Rule:
    """There are no parts of speech for Czech, so its sentences stay whole."""
    grammar.english_tagger()
    return lambda words, language: cuts(words) if language == "en" else ()


def load_segmenter(settings: Settings) -> Segmenter:
    """The live line's."""
    if (name := settings.turns.segmenter) in OFFLINE:
        online = "a model of `dragoman eval learn`" if name == ANNOTATION else f'"{name}:2"'
        raise DragomanError(
            f"turns.segmenter: {name!r} needs the whole turn, so it can't run on the line; "
            f"use an online form, such as {online}"
        )
    return Methods(settings).get(name)
