from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragoman.cli._options import FILE, FOLDER
from dragoman.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.mt.pairs import Pair

_POSITIVE = click.IntRange(min=1)
_pairs_option = click.option(
    "--pairs", "own", type=FILE, multiple=True, help="A table of your own English and Czech pairs."
)


@click.group()
def mt() -> None:
    """Build a travel model for translation."""


@mt.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=FOLDER, required=True, help="Folder for the finished model.")
@_pairs_option
@click.option("--steps", type=_POSITIVE, default=6000, help="In all, a checkpoint's included.")
@click.option(
    "--checkpoint", type=FILE, help="Resumed if it exists.  [default: OUTPUT/checkpoint.pt]"
)
@click.option(
    "--start-from", metavar="MODEL", help='"builtin" or a trained folder, to train on from.'
)
@click.option(
    "--prefixes",
    type=click.IntRange(min=0),
    default=0,
    help="Train on the unfinished beginnings of this many sentences too.",
)
@click.option("--pieces", type=click.IntRange(min=300), default=8000, help="Vocabulary size.")
@click.option("--width", type=click.IntRange(64, 1024), default=256, help="A multiple of 64.")
@click.option("--encoder-layers", type=_POSITIVE, default=4)
@click.option("--decoder-layers", type=_POSITIVE, default=2)
def train(
    output: Path,
    own: tuple[Path, ...],
    steps: int,
    checkpoint: Path | None,
    start_from: str | None,
    prefixes: int,
    **shape: int,
) -> None:
    """Train on the corpus and your own pairs, on a GPU if there is one, and calibrate the gate."""
    from dragoman.mt.pairs import read_corpus, read_pairs

    if shape["width"] % 64:
        raise click.BadParameter("must be a multiple of 64", param_hint="--width")
    own_pairs = [pair for path in own for pair in read_pairs(path)]
    if not find_spec("torch"):
        raise DragomanError("training needs torch: run `make install`")
    from dragoman.training.translation.network import Shape
    from dragoman.training.translation.recipe import train_model

    checkpoint = checkpoint or output / "checkpoint.pt"
    start = _trained_model(start_from) if start_from else Shape(**shape)
    corpus = read_corpus()
    unfinished = _prefix_pairs([*corpus, *own_pairs], prefixes, start_from) if prefixes else []
    train_model(corpus, own_pairs, output, checkpoint, steps, start, unfinished)
    click.echo(f'To use it, set mt.en_cs and mt.cs_en to "{output.resolve()}".')


@mt.command()
@click.argument("folder", type=FOLDER)
@_pairs_option
def calibrate(folder: Path, own: tuple[Path, ...]) -> None:
    """Redo the lexicon and the confidence gate of the trained model in FOLDER."""
    from dragoman.mt.pairs import read_corpus, read_pairs
    from dragoman.training.translation import calibration

    calibration.calibrate(
        _trained_model(str(folder)),
        read_corpus() + [pair for path in own for pair in read_pairs(path)],
    )


def _prefix_pairs(pairs: "list[Pair]", count: int, model: str | None) -> "list[Pair]":
    from dragoman.config import load_settings
    from dragoman.training.teachers import prefix_pairs

    settings = load_settings(options={"mt.en_cs": model or "builtin"})
    prefixes = prefix_pairs(pairs, count, settings)
    click.echo(f"Found {len(prefixes)} prefixes with a stable translation", err=True)
    return prefixes


def _trained_model(name: str) -> Path:
    from dragoman.mt.loading import BUILT_IN

    folder = BUILT_IN if name == "builtin" else Path(name)
    if not (folder / "pieces.model").is_file():
        raise DragomanError(f"{folder} holds no model of `dragoman mt train`")
    return folder
