import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from dragoman.cli._options import config_option, data_option
from dragoman.cli._store import COMMAND_LINE, open_store
from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES, Language

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_files = click.argument("files", nargs=-1, required=True, type=_FILE)
_language = click.option(
    "--language", type=click.Choice(LANGUAGES), default="en", show_default=True
)


@click.group()
def lm() -> None:
    """Build and measure n-gram language models."""


@lm.command()
@click.option("--like", "seed", required=True, type=_FILE, help="Sentences of the wanted kind.")
@click.option("--max-perplexity", type=click.FloatRange(0, min_open=True), help="Try 80.")
@click.option("--max-cross-entropy-difference", type=float, help="In bits a word. Try 0.")
@click.option("--min-words", type=click.IntRange(1), help="[default: 3]")
@click.option("--max-words", type=click.IntRange(1), help="[default: 34]")
@click.option("--max-unknown-share", type=click.FloatRange(0), help="[default: 0.4]")
@click.option("--workers", type=click.IntRange(1), help="[default: one a core]")
@_language
@_files
def select(
    seed: Path, workers: int | None, language: Language, files: tuple[Path, ...], **limits: Any
) -> None:
    """Print the lines of FILES, plain or compressed, that are like the seed."""
    from dragoman.lm_bootstrap import select as selection
    from dragoman.lm_bootstrap.texts import STANDARD_INPUT, read_blocks, read_lines, sentences_of

    by_difference = limits["max_cross_entropy_difference"] is not None
    if limits["max_perplexity"] is None and not by_difference:
        raise click.UsageError("Give --max-perplexity, --max-cross-entropy-difference or both.")
    if by_difference and not all(path != STANDARD_INPUT and path.is_file() for path in files):
        raise click.UsageError(
            "Cross-entropy difference reads the text twice: give files, not pipes."
        )
    selector = selection.Selector(
        list(sentences_of(read_lines(seed), language)),
        selection.Limits(**{name: value for name, value in limits.items() if value is not None}),
        language,
        pool=read_lines(*files),
    )
    blocks = (block for path in files for block in read_blocks(path))
    sys.stdout.buffer.writelines(map(str.encode, selection.select(selector, blocks, workers)))


@lm.command()
@click.argument("recipe", type=_FILE)
@click.option("-o", "--output", required=True, type=_FOLDER, help="Gets lm.arpa and lm.json.")
@click.option("--cache", type=_FOLDER, help="Keeps each step's result. [default: OUTPUT/steps]")
def build(recipe: Path, output: Path, cache: Path | None) -> None:
    """Build the model that a TOML recipe describes, and print its path."""
    from dragoman.lm_bootstrap.build import build
    from dragoman.lm_bootstrap.recipe import load_recipe

    print(build(load_recipe(recipe), output, cache or output / "steps"))


@lm.command()
@click.argument("model", type=click.Path(exists=True, path_type=Path))
@_files
@_language
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def perplexity(model: Path, files: tuple[Path, ...], language: Language, as_json: bool) -> None:
    """Measure MODEL, an ARPA file or a folder from `lm build`, on the lines of FILES."""
    from dragoman.lm_bootstrap.model import LanguageModel
    from dragoman.lm_bootstrap.texts import read_lines, sentences_of

    loaded = LanguageModel.load(model / "lm.arpa" if model.is_dir() else model)
    result = loaded.perplexity(sentences_of(read_lines(*files), language))
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print(
            f"perplexity {result.with_unknown:.2f}, "
            f"or {result.without_unknown:.2f} without unknown words "
            f"({result.unknown_words} of {result.words} words in {result.sentences} sentences)"
        )


@lm.command()
@click.argument("recipe", type=_FILE)
@click.argument("manifest", type=_FILE)
@click.option("-o", "--output", required=True, type=_FOLDER, help="Gets the best model and plots.")
@click.option("--max-perplexity", multiple=True, type=click.FloatRange(0, min_open=True))
@click.option("--max-cross-entropy-difference", multiple=True, type=float)
@click.option("--prune", multiple=True, type=click.FloatRange(0))
@click.option(
    "--acoustic-scale",
    multiple=True,
    type=click.FloatRange(0.1, 5),
    default=(0.4, 0.55, 0.7, 0.9, 1.2),
    show_default=True,
)
@click.option("--tune-on", type=click.Choice(["wer", "bleu"]), default="wer", show_default=True)
@config_option
def sweep(
    recipe: Path,
    manifest: Path,
    output: Path,
    max_perplexity: tuple[float, ...],
    max_cross_entropy_difference: tuple[float, ...],
    prune: tuple[float, ...],
    acoustic_scale: tuple[float, ...],
    tune_on: Literal["wer", "bleu"],
    config: Path | None,
) -> None:
    """Tune RECIPE and the kaldi engine on the recordings that MANIFEST lists.

    Repeat an option for each value to try. MANIFEST is a table with the columns file, text and,
    for BLEU, translation.
    """
    from dragoman.config import load_settings
    from dragoman.lm_bootstrap.recipe import load_recipe

    try:
        from dragoman.training import sweep as tuning
        from dragoman.training.sweep_plots import plot
        from dragoman.training.sweep_speech import read_manifest
    except ModuleNotFoundError as error:
        raise DragomanError(f"a sweep needs {error.name}: install dragoman[train]") from error

    if max_perplexity and max_cross_entropy_difference:
        raise click.UsageError("Vary --max-perplexity or --max-cross-entropy-difference, not both.")
    limit: tuning.Limit = "max_perplexity" if max_perplexity else "max_cross_entropy_difference"
    grid = tuning.Grid(limit, max_perplexity or max_cross_entropy_difference, prune, acoustic_scale)
    outcome = tuning.sweep(
        load_recipe(recipe), read_manifest(manifest), grid, tune_on, load_settings(config), output
    )
    plot(outcome, limit, tune_on, output)
    for name, value in asdict(outcome.best).items():
        if value is not None:
            print(f"{limit if name == 'selection' else name} = {value:g}")


@lm.command()
@click.option("--promote", is_flag=True, help="Put the new models to use at once.")
@config_option
@data_option
def retrain(promote: bool, config: Path | None, data: Path | None) -> None:
    """Mix the reviewed text into the language models, and measure them on held-back calls."""
    from dragoman.store import trained
    from dragoman.training.retraining import retrain

    store = open_store(config, data)
    os.nice(10)
    names = retrain(store, COMMAND_LINE)
    for model in reversed([model for model in trained.history(store) if model.name in names]):
        figures = model.figures
        print(f"{model.name}: {figures['turns']} turns, {len(figures['terms'])} new terms")
        for key, label in (("perplexity", "perplexity"), ("wer", "WER, %")):
            change = " -> ".join(f"{figure:.1f}" for figure in figures.get(key, []))
            print(f"  {label}: {change or 'no held-back calls yet'}")
        if promote:
            trained.promote(store, model.name)
        print("  in use" if promote else f"  to use it: dragoman lm promote {model.name}")


@lm.command()
@click.argument("name")
@config_option
@data_option
def promote(name: str, config: Path | None, data: Path | None) -> None:
    """Put a retrained model to use. A running service takes it in a moment."""
    from dragoman.store import trained

    trained.promote(open_store(config, data), name)


@lm.command()
@_language
@config_option
@data_option
def rollback(language: Language, config: Path | None, data: Path | None) -> None:
    """Go back to the model that served before the last promotion."""
    from dragoman.store import trained

    store = open_store(config, data)
    if not (model := trained.in_use(store).get(language)):
        raise DragomanError("no retrained model is in use for that language")
    trained.roll_back(store, model.name)
