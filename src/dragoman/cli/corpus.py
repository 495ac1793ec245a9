from pathlib import Path

import click

from dragoman.cli._options import FILE, FOLDER, LANGUAGE, config_option, data_option
from dragoman.cli._store import COMMAND_LINE, open_store
from dragoman.languages import Language


@click.group()
def corpus() -> None:
    """The speech corpus that reviewed calls make."""


@corpus.command()
@click.option("--format", "form", required=True, type=click.Choice(["kaldi", "lhotse", "tsv"]))
@click.option("--unreviewed", is_flag=True, help="Other turns too, as the line heard them.")
@click.option("--language", type=LANGUAGE, help="[default: both]")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="A new folder."
)
@config_option
@data_option
def export(
    form: str,
    unreviewed: bool,
    language: Language | None,
    output: Path,
    config: Path | None,
    data: Path | None,
) -> None:
    """Write the recordings and their transcripts, split into train, dev and test by call."""
    from dragoman.store import exporting, people
    from dragoman.store.corpus import utterances

    store = open_store(config, data)
    count = exporting.export(utterances(store, language, unreviewed), form, output)
    people.log_access(store, COMMAND_LINE, f"exported the corpus as {form}")
    click.echo(f"Wrote {count} recordings to {output}.")
    if not (count or unreviewed):
        click.echo("No turn has been reviewed; --unreviewed takes the others.", err=True)


@corpus.command("import")
@click.argument("table", type=FILE)
@click.option("--language", type=LANGUAGE, default="en", help="Where rows give none.")
@click.option("--audio", type=FOLDER, help="Where the files are.  [default: beside TABLE]")
@click.option("--dry-run", is_flag=True, help="Only print what the table says.")
@config_option
@data_option
def import_(
    table: Path,
    language: Language,
    audio: Path | None,
    dry_run: bool,
    config: Path | None,
    data: Path | None,
) -> None:
    """Add recordings. TABLE has the columns file and text.

    It may also have translation, language, and call or speaker.
    """
    from dragoman.store.importing import add_entries, read_entries

    entries = read_entries(table, language, audio)
    if dry_run:
        for entry in entries:
            texts = (entry.edit.transcript, entry.edit.translation)
            click.echo("\t".join([entry.path.name, entry.call_id[:8], entry.language, *texts]))
        return
    added = add_entries(open_store(config, data, create=True), entries, COMMAND_LINE)
    click.echo(f"Read {len(entries)} recordings; {added} are new or changed.")
