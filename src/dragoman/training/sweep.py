"""Choosing a recipe's thresholds and the acoustic scale on speech (Cífka 2016, 2.3.3 and 3.2.1)."""

import logging
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from itertools import product
from pathlib import Path
from typing import Literal

import sacrebleu

from dragoman.asr.domain import load_domain
from dragoman.asr.kaldi.decoder import Decoder
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import read_model
from dragoman.lm_bootstrap.build import build
from dragoman.lm_bootstrap.recipe import Recipe
from dragoman.models.cache import ModelCache
from dragoman.mt.loading import load_translator
from dragoman.segmenter.punctuation import with_marks
from dragoman.text.normalize import normalize
from dragoman.training.sweep_speech import Recording, hear, passing_cache, word_error_rate

log = logging.getLogger(__name__)

Measure = Literal["wer", "bleu"]
Limit = Literal["max_perplexity", "max_cross_entropy_difference"]


@dataclass(frozen=True)
class Grid:
    """`selections` are values of `limit`. Without any, the recipe's own selection stays."""

    limit: Limit
    selections: Sequence[float]
    prunings: Sequence[float]
    acoustic_scales: Sequence[float]


@dataclass(frozen=True)
class Trial:
    selection: float | None
    prune: float
    acoustic_scale: float
    ngrams: int
    wer: float
    bleu: float | None


@dataclass(frozen=True)
class Outcome:
    """Each model at the configured acoustic scale, then the best of them at each scale."""

    models: list[Trial]
    scales: list[Trial]
    best: Trial


def sweep(
    recipe: Recipe,
    recordings: Sequence[Recording],
    grid: Grid,
    measure: Measure,
    settings: Settings,
    output: Path,
) -> Outcome:
    """Leaves the best model in `output`, beside `sweep.tsv`."""
    if recipe.language != "en":
        raise DragomanError(
            "a sweep needs a recipe for English, as the kaldi engine knows no other"
        )
    if grid.selections and not any(corpus.select for corpus in recipe.corpus):
        raise DragomanError("no corpus of the recipe has a `select` table to vary")
    untranslated = [recording.path for recording in recordings if not recording.translation]
    if measure == "bleu" and untranslated:
        raise DragomanError(f"BLEU needs translations, and {untranslated[0].name} has none")
    scores = hear(recordings, settings, ModelCache(output / "steps"))
    translator = None if untranslated else load_translator(settings, ["en"])
    references = [normalize(recording.translation, "cs") for recording in recordings]

    def built(selection: float | None, prune: float) -> Path:
        return build(_varied(recipe, grid.limit, selection, prune), output, output / "steps")

    def trials(selection: float | None, prune: float, scales: Sequence[float]) -> list[Trial]:
        asr = settings.asr.model_copy(update={"lm": built(selection, prune)})
        domain = load_domain(settings.model_copy(update={"asr": asr}))
        ngrams, results = sum(read_model(domain.arpa).counts), []
        with passing_cache() as graphs:
            for scale in scales:
                kaldi = asr.kaldi.model_copy(update={"acoustic_scale": scale})
                decoder = Decoder(kaldi, graphs, domain)
                heard, bleu = [decoder.decode(each).text for each in scores], None
                if translator:
                    said = translator.translate([with_marks(text, "en") for text in heard], "en")
                    czech = [normalize(translation.text, "cs") for translation in said]
                    bleu = sacrebleu.corpus_bleu(czech, [references], tokenize="none").score
                wer = word_error_rate(recordings, heard)
                results.append(Trial(selection, prune, scale, ngrams, wer, bleu))
                log.info("%s", results[-1])
        return results

    def loss(trial: Trial) -> tuple[float, float, int, float]:
        """Of equals: fewer word errors, the smaller model, the scale nearest the usual one."""
        error = trial.wer if measure == "wer" else -(trial.bleu or 0)
        return error, trial.wer, trial.ngrams, abs(trial.acoustic_scale - usual)

    usual = settings.asr.kaldi.acoustic_scale
    selections: list[float | None] = [*grid.selections] or [None]
    thresholds = product(selections, grid.prunings or [recipe.prune])
    models = [trial for each in thresholds for trial in trials(*each, [usual])]
    leader = min(models, key=loss)
    # This also builds the leader last, which leaves it in the output folder.
    others = trials(leader.selection, leader.prune, sorted(set(grid.acoustic_scales) - {usual}))
    _write_table(output / "sweep.tsv", [*models, *others])
    scales = sorted([leader, *others], key=lambda trial: trial.acoustic_scale)
    return Outcome(models, scales, min(scales, key=loss))


def _varied(recipe: Recipe, limit: Limit, selection: float | None, prune: float) -> Recipe:
    corpora = [
        corpus.model_copy(update={"select": corpus.select.model_copy(update={limit: selection})})
        if corpus.select and selection is not None
        else corpus
        for corpus in recipe.corpus
    ]
    return recipe.model_copy(update={"corpus": corpora, "prune": prune})


def _write_table(path: Path, trials: Sequence[Trial]) -> None:
    rows = [
        [field.name for field in fields(Trial)],
        *(["" if cell is None else f"{cell:.10g}" for cell in astuple(trial)] for trial in trials),
    ]
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
