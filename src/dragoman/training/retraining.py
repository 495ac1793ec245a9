"""Mixes the reviewed text into the language models, and measures what that gains."""

import logging
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

from dragoman.asr.domain import Domain, configured_domain, load_domain, retrained_domain
from dragoman.asr.domain_default import with_classes
from dragoman.asr.listener import Listener
from dragoman.asr.recogniser import Recogniser
from dragoman.asr.terms import Term, write_terms
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.audio.files import read_audio
from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES, Language
from dragoman.lm_bootstrap.arpa import read_model, write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.interpolate import interpolate, tune_weights, with_common_vocabulary
from dragoman.models.cache import ModelCache
from dragoman.store import trained
from dragoman.store.corpus import Utterance, utterances
from dragoman.store.database import Store
from dragoman.store.review import spoken_words, word_errors
from dragoman.training.term_learning import learn_terms

log = logging.getLogger(__name__)

# The twin of a model that has not seen the held-back calls.
_TWIN = "held-back"
_LEAST_TO_TUNE_ON = 100
_MOST_RECORDINGS = 150
# The reviewed text's weight. Untuned, it is half when the text has so many words.
_LEAST_WEIGHT, _MOST_WEIGHT, _WORDS_FOR_HALF = 0.02, 0.5, 50_000


def retrain(store: Store, author: str) -> list[str]:
    """A new model for each language that has reviewed text. None serves until it is promoted."""
    names = []
    with trained.sole_run(store):
        for language in LANGUAGES:
            corpus = [u for u in utterances(store, language) if spoken_words(u.text, language)]
            if not corpus:
                continue
            names.append(name := trained.begin(store, language, author))
            try:
                figures = _Run(store, name, language).make(corpus)
                trained.finish(store, name, {said.call_id for said in corpus}, figures)
            except (DragomanError, OSError) as error:
                trained.fail(store, name, str(error))
                raise
    if not names:
        raise DragomanError("there is nothing to learn from: review some turns first")
    return names


class _Run:
    """Each run starts from the configured model, so what has left the corpus is not carried on."""

    def __init__(self, store: Store, name: str, language: Language) -> None:
        self._store, self._name, self._language = store, name, language
        self._settings = store.settings
        self._cache = ModelCache(store.settings.cache)
        self._folder = trained.folder_of(store, name)
        self._is_kaldi = language == "en" and store.settings.asr.engine == "kaldi"
        self._base = configured_domain(store.settings, language)
        self._base_ngrams = read_model(self._base.arpa)

    def make(self, corpus: Sequence[Utterance]) -> dict[str, object]:
        train = [said for said in corpus if said.split == "train"]
        tuning = [said for said in corpus if said.split == "dev"]
        tuning = tuning if train and len(tuning) >= _LEAST_TO_TUNE_ON else []
        held_back = [u for u in corpus if u.split == "test" or (u.split == "dev" and not tuning)]
        weight = self._weight(train if tuning else corpus, tuning)
        self._tell(0.05, "Mixing the reviewed text into the model")
        model = self._build(corpus, weight, self._folder)
        figures: dict[str, object] = {
            "turns": len(corpus),
            "weight": weight,
            "terms": [term.text for term in model.terms],
        }
        if self._is_kaldi:
            self._tell(0.15, "Building the decoding graph")
            self._recogniser(model)
        if held_back:
            self._tell(0.3, "Building the same without the held-back calls")
            twin = self._build(train, weight, self._folder / _TWIN)
            figures |= self._measure(self._twin_in_use(), twin, held_back)
        return figures

    def _build(self, corpus: Sequence[Utterance], weight: float, folder: Path) -> Domain:
        folder.mkdir(exist_ok=True)
        terms = learn_terms(corpus, self._base.gazetteer, self._speller if self._is_kaldi else None)
        mixture = self._base_ngrams
        if corpus:
            own = estimate(self._sentences(corpus, terms), self._base.lm.order)
            mixture = interpolate(with_common_vocabulary([mixture, own]), [1 - weight, weight])
        write_model(mixture, folder / "lm.arpa")
        write_terms(folder, terms)
        return retrained_domain(self._settings, self._language, folder)

    def _sentences(
        self, corpus: Sequence[Utterance], terms: Sequence[Term] = ()
    ) -> list[list[str]]:
        """With places and medicines as their classes, but for places that had to be taught."""
        taught, sentences = {term.text.lower() for term in terms}, []
        for said in corpus:
            plain = spoken_words(said.text, self._language)
            if self._language == "en":
                classed = spoken_words(with_classes(said.text, self._base.gazetteer), "en")
                sentences.append(plain if taught & (set(plain) - set(classed)) else classed)
            else:
                sentences.append(plain)
        return sentences

    def _weight(self, corpus: Sequence[Utterance], tuning: Sequence[Utterance]) -> float:
        sentences = self._sentences(corpus)
        if tuning:
            parts = [self._base_ngrams, estimate(sentences, self._base.lm.order)]
            weight = tune_weights(with_common_vocabulary(parts), self._sentences(tuning))[1]
        else:
            words = sum(map(len, sentences))
            weight = words / (words + _WORDS_FOR_HALF)
        return min(max(weight, _LEAST_WEIGHT), _MOST_WEIGHT)

    def _twin_in_use(self) -> Domain:
        """The model in use may have learned from the very calls that are held back."""
        serving = load_domain(self._settings, self._language)
        if serving.folder and (twin := serving.folder / _TWIN).is_dir():
            return retrained_domain(self._settings, self._language, twin)
        return serving

    def _measure(
        self, before: Domain, after: Domain, held_back: Sequence[Utterance]
    ) -> dict[str, object]:
        sentences = self._sentences(held_back)
        recorded = [said for said in held_back if said.audio and said.audio.is_file()]
        recorded = recorded[:: len(recorded) // (_MOST_RECORDINGS + 1) + 1]
        rates = []
        for side, domain in enumerate((before, after) if recorded else ()):
            recogniser, counts = self._recogniser(domain), []
            for done, said in enumerate(recorded, start=side * len(recorded)):
                share = done / (2 * len(recorded))
                self._tell(0.4 + 0.6 * share, "Recognising the held-back calls", done % 20 == 0)
                if said.audio:
                    heard = recogniser.recognise(read_audio(said.audio), said.language).text
                    counts.append(word_errors(said.text, heard, said.language))
            errors, words = map(sum, zip(*counts, strict=True))
            rates.append(100 * errors / words)
        return {
            "held_back": len(held_back),
            "recordings": len(recorded),
            "perplexity": [d.lm.perplexity(sentences).with_unknown for d in (before, after)],
            "wer": rates,
        }

    def _recogniser(self, domain: Domain) -> Recogniser:
        if self._language == "cs":
            return WhisperRecogniser(self._settings.asr, self._cache, domain)
        return Listener(self._settings, english=domain)

    @cached_property
    def _speller(self) -> Callable[[Utterance], str]:
        from dragoman.asr.kaldi.acoustic import AcousticModel
        from dragoman.asr.kaldi.letters import greedy_text

        asr = self._settings.asr
        model = AcousticModel(asr.kaldi.model, self._cache, asr.threads)

        @cache
        def spell(said: Utterance) -> str:
            if not (said.audio and said.audio.is_file()):
                return ""
            return greedy_text(model.hear(read_audio(said.audio)))

        return spell

    def _tell(self, progress: float, step: str, aloud: bool = True) -> None:
        trained.report(self._store, self._name, progress=progress, note=step)
        if aloud:
            log.info("%s, %.0f%%: %s", self._name, 100 * progress, step)
