from importlib.util import find_spec
from pathlib import Path

import click

from dragoman.cli import _eval_splits, _eval_text
from dragoman.cli._options import FILE, FOLDER, LANGUAGE, data_option
from dragoman.errors import DragomanError
from dragoman.languages import Language

_DEFAULTS = "default"


@click.group(commands=[*_eval_text.COMMANDS, *_eval_splits.COMMANDS])
def eval() -> None:
    """Measure quality and delay, of this system or of any other."""
    if not all(map(find_spec, ("matplotlib", "sacrebleu", "sacremoses"))):
        raise DragomanError("evaluation needs the `eval` extra: run `make install`")


@eval.command()
@click.argument("test_set", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--config",
    "configs",
    type=FILE,
    multiple=True,
    help=f'Settings to try, or "{_DEFAULTS}". Give several, and the first is the baseline.',
)
@click.option("--language", type=LANGUAGE, default="en", help="Where the table does not say.")
@click.option("--telephone", is_flag=True, help="Pass the recordings through G.711 first.")
@click.option("--limit", type=click.IntRange(min=1), help="Use the first N recordings only.")
@click.option("-o", "--output", type=FOLDER, help="Folder for report.html and results.json.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the tables.")
@data_option
def run(
    test_set: Path | None,
    configs: tuple[Path, ...],
    language: Language,
    telephone: bool,
    limit: int | None,
    output: Path | None,
    as_json: bool,
    data: Path | None,
) -> None:
    """Score the line on recordings.

    TEST_SET is a table of recordings, or its folder. Without it, the corpus's test split is used.
    """
    from dragoman.config import load_settings
    from dragoman.evaluation.recordings import corpus_test_split, find_manifest, read_manifest
    from dragoman.evaluation.report import Report
    from dragoman.evaluation.run import System
    from dragoman.segmenter.methods import load_segmenter

    settings = {
        str(path): load_settings(None if str(path) == _DEFAULTS else path, {"data": data})
        for path in configs or [Path(_DEFAULTS)]
    }
    for each in settings.values():
        load_segmenter(each)
    if test_set:
        recordings = read_manifest(find_manifest(test_set), language, split="test")
    else:
        recordings = corpus_test_split(next(iter(settings.values())))
    if output:
        output.mkdir(parents=True, exist_ok=True)
    report = Report(
        [System(each, telephone).run(name, recordings[:limit]) for name, each in settings.items()]
    )
    click.echo(report.json() if as_json else report.text())
    if output:
        (output / "results.json").write_text(report.json(), "utf-8")
        (output / "report.html").write_text(report.html(), "utf-8")
