"""The commands of `eval` that take any system's output."""

from dataclasses import asdict
from pathlib import Path

import click

from dragoman.cli._options import FILE, config_option, refuse_to_overwrite

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_references_option = click.option(
    "--reference",
    "references",
    type=FILE,
    multiple=True,
    required=True,
    help="One segment a line. May be repeated.",
)


@click.command(context_settings={"show_default": True})
@click.option("--reference", type=FILE, help="A translation, one segment a line.")
@click.option("--source", type=FILE, help="The original, one segment a line.")
@click.option(
    "--method",
    type=click.Choice(["ensemble", "similarity", "mwer", "llm"], case_sensitive=False),
    default="ensemble",
)
@click.option(
    "--measure",
    type=click.Choice(["sentence", "bertscore"], case_sensitive=False),
    default="sentence",
    help="Compare spans by their sentence vectors, or by BERTScore.",
)
@click.option("--model", help="For llm: a hub name, a folder, or a model of the endpoint.")
@click.option("--endpoint", metavar="URL", help="For llm: a server of OpenAI's chat completions.")
@click.option("--api-key", envvar="LLM_API_KEY", show_envvar=True, help="For the endpoint.")
@config_option
def resegment(
    reference: Path | None,
    source: Path | None,
    method: str,
    measure: str,
    model: str | None,
    endpoint: str | None,
    api_key: str | None,
    config: Path | None,
) -> None:
    """Cut standard input into one line for each line of the reference, or of the source."""
    from dragoman.config import load_settings
    from dragoman.evaluation.resegment import llm, methods
    from dragoman.evaluation.segment_files import read_segments, require_equal_lengths
    from dragoman.models.cache import ModelCache

    if not (reference or source):
        raise click.UsageError("give --reference, --source or both")
    if (method == "llm") != bool(model) or (endpoint and not model):
        raise click.UsageError("--method llm needs a --model, and other methods take none")
    files = {str(path): read_segments(path) for path in (reference, source) if path}
    require_equal_lengths(files)
    output, cache = " ".join(read_segments(None)), ModelCache(load_settings(config).cache)
    chat = None
    if model:
        chat = llm.endpoint_chat(endpoint, model, api_key) if endpoint else llm.local_chat(model)
    texts = (files[str(path)] if path else None for path in (reference, source))
    for line in methods.resegment(output, next(texts), next(texts), method, cache, measure, chat):
        click.echo(line)


@click.command()
@_references_option
@click.option("--ratings", type=FILE, help="People's ratings of the segments, to correlate with.")
@click.option("--bertscore", is_flag=True, help="Add BERTScore, which loads an encoder.")
@click.option("--segments", "segments_file", type=FILE, help="Write each segment's scores here.")
@_json_option
@config_option
def score(
    references: tuple[Path, ...],
    ratings: Path | None,
    bertscore: bool,
    segments_file: Path | None,
    as_json: bool,
    config: Path | None,
) -> None:
    """Score standard input, line for line, against references."""
    from dragoman.config import load_settings
    from dragoman.evaluation import tables
    from dragoman.evaluation.ratings import read_ratings
    from dragoman.evaluation.segment_files import read_references, read_segments
    from dragoman.evaluation.text_report import TextReport
    from dragoman.models.cache import ModelCache

    refuse_to_overwrite(segments_file, [*references, *filter(None, [ratings])])
    outputs = read_segments(None)
    advice = "; `dragoman eval resegment` cuts an output to fit its reference"
    wanted = read_references(references, "standard input", outputs, advice)
    rated = read_ratings(ratings, len(outputs)) if ratings else None
    cache = ModelCache(load_settings(config).cache) if bertscore else None
    report = TextReport(outputs, wanted, rated, cache)
    click.echo(tables.as_json(report.figures) if as_json else report.text())
    if segments_file:
        segments_file.write_text(report.segment_table(), "utf-8")


@click.command()
@click.argument("output", type=FILE)
@click.option("--transcript", type=FILE, required=True, help="The time-stamped source (.OStt).")
@_references_option
@click.option(
    "--mode",
    type=click.Choice(["captions", "speech"], case_sensitive=False),
    default="captions",
    show_default=True,
    help="Speech is final, so only complete lines count.",
)
@_json_option
def delay(
    output: Path, transcript: Path, references: tuple[Path, ...], mode: str, as_json: bool
) -> None:
    """SLTev's delay and flicker of a time-stamped OUTPUT (.slt)."""
    from dragoman.evaluation import delay as measures
    from dragoman.evaluation import tables
    from dragoman.evaluation.segment_files import read_references
    from dragoman.evaluation.timed_text import read_timed

    shown, spoken = read_timed(output, is_output=True), read_timed(transcript, is_output=False)
    wanted = read_references(references, transcript, spoken)
    if mode == "speech":
        shown = [segment[-1:] for segment in shown]
    late, changes = measures.delay(shown, spoken, wanted), measures.flicker(shown)
    rows = {
        "delay of a reference word, cs": late.per_word,
        "delay in all, cs": late.total,
        "reference words missed": late.missed_words,
        "words revised": changes.revisions,
        "revised in a segment": changes.per_segment,
        "revised for each final word": changes.per_word,
    }
    if as_json:
        click.echo(tables.as_json({"delay": asdict(late), "flicker": asdict(changes)}))
    else:
        cells = ([name, f"{round(value, 3):.12g}"] for name, value in rows.items())
        click.echo(tables.markdown([["Measure", mode], *cells]))


COMMANDS = (resegment, score, delay)
