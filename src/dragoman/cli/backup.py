from datetime import datetime
from pathlib import Path

import click

from dragoman.cli._options import FILE, config_option, data_option
from dragoman.cli._store import open_store


@click.command()
@click.argument("file", type=FILE, required=False)
@config_option
@data_option
def backup(file: Path | None, config: Path | None, data: Path | None) -> None:
    """Write calls, recordings, people, names and models to a tar FILE. Calls may go on."""
    from dragoman.store.backup import back_up

    file = file or Path(f"dragoman-{datetime.now():%Y%m%d-%H%M%S}.tar")
    back_up(open_store(config, data), file)
    click.echo(file)
