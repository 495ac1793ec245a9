"""The commands of `eval` about where to cut speech."""

from importlib.util import find_spec
from pathlib import Path

import click

from dragoman.cli._options import FILE, FOLDER, LANGUAGE, config_option
from dragoman.errors import DragomanError
from dragoman.languages import Language

_POSITIVE = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.argument("test_set", type=FILE)
@click.option(
    "--reference",
    "references",
    type=FILE,
    multiple=True,
    help="With this, TEST_SET is a time-stamped transcript (.OStt).",
)
@click.option("--method", "names", multiple=True, help="May be repeated.  [default: all]")
@click.option("--rescore", multiple=True, metavar="METHOD", help="Try it with the boundary LM.")
@click.option("--join", type=_POSITIVE, default=5, help="Segments in a turn.")
@click.option("--language", type=LANGUAGE, default="en", help="Of the source.")
@click.option("--timeline", type=_POSITIVE, default=1, help="The turn to draw.")
@click.option("-o", "--output", type=FOLDER, help="Folder for JSON, pictures and SLTev's files.")
@config_option
def splits(
    test_set: Path,
    references: tuple[Path, ...],
    names: tuple[str, ...],
    rescore: tuple[str, ...],
    join: int,
    language: Language,
    timeline: int,
    output: Path | None,
    config: Path | None,
) -> None:
    """Compare splitting methods by quality, delay and flicker.

    TEST_SET is a table with the columns english and czech.
    """
    from tqdm import tqdm

    from dragoman.config import load_settings
    from dragoman.evaluation import spoken_turns
    from dragoman.evaluation.segment_files import read_references
    from dragoman.evaluation.split_report import SplitReport
    from dragoman.evaluation.splits import Comparison
    from dragoman.evaluation.timed_text import read_timed
    from dragoman.segmenter.methods import Methods

    if references:
        transcript = read_timed(test_set, is_output=False)
        wanted = read_references(references, test_set, transcript)
        sentences = spoken_turns.from_transcript(transcript, wanted)
    else:
        table = spoken_turns.read_sentences(test_set, language)
        sentences = spoken_turns.with_simulated_times(table, join)
    turns = spoken_turns.turns_of(list(sentences), join)
    if timeline > len(turns):
        raise click.BadParameter(f"there are {len(turns)} turns", param_hint="--timeline")
    if rescore and language != "en":
        raise click.BadParameter("the boundary LM is for Czech output", param_hint="--rescore")
    methods = Methods(settings := load_settings(config))
    comparison = Comparison(turns, language, methods)
    comparison.check([*names, *rescore])
    if output:
        output.mkdir(parents=True, exist_ok=True)
    chosen = dict.fromkeys(names or comparison.usable_methods())
    trials = [comparison.trial(name) for name in tqdm(chosen, "Methods", disable=None)]
    if rescore:
        from dragoman.evaluation.boundary_lm import Rescorer

        rescorer = Rescorer(settings, methods.translate)
        trials += [comparison.trial(name, rescorer) for name in dict.fromkeys(rescore)]
    report = SplitReport(comparison, trials)
    click.echo(report.text())
    if output:
        report.save(output, timeline - 1, settings.turns.segmenter)


@click.command(context_settings={"show_default": True})
@click.option(
    "--teacher",
    type=click.Choice(["alignment", "prefix", "interpreters"]),
    help="Learn this method's cuts of the corpus.",
)
@click.option("--sentences", type=_POSITIVE, default=5000, help="How many the teacher cuts.")
@click.option("--annotation", type=FILE, help="Learn the @ cuts of these English sentences.")
@click.option("-o", "--output", type=FILE, required=True, help="The model, FILE.npz.")
@config_option
def learn(
    teacher: str | None, sentences: int, annotation: Path | None, output: Path, config: Path | None
) -> None:
    """Train an online splitting method that imitates an offline one."""
    if bool(teacher) == bool(annotation):
        raise click.UsageError("give either --teacher or --annotation")
    if output.suffix != ".npz" or not output.parent.is_dir():
        raise click.BadParameter("must end in .npz, in a folder that exists", param_hint="--output")
    if not find_spec("torch"):
        raise DragomanError("training needs torch: run `make install`")
    from dragoman.config import load_settings
    from dragoman.evaluation.segment_files import read_segments
    from dragoman.mt.pairs import read_corpus
    from dragoman.segmenter.simple import read_annotation
    from dragoman.training.predictor import train_predictor
    from dragoman.training.teachers import taught_sentences

    if teacher:
        labelled = list(taught_sentences(teacher, read_corpus(), sentences, load_settings(config)))
    else:
        labelled = [read_annotation(line) for line in read_segments(annotation)]
    train_predictor(labelled, output)
    click.echo(f'To use it with a lookahead of two, set turns.segmenter to "{output.resolve()}:2".')


COMMANDS = (splits, learn)
