from pathlib import Path

import click

from dragoman.cli._options import config_option, data_option
from dragoman.cli._store import private_settings


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard the calls that are there now.")
@config_option
@data_option
def restore(file: Path, replace: bool, config: Path | None, data: Path | None) -> None:
    """Bring back a backup, less what has been erased since. Stop every node first."""
    from dragoman.store.backup import restore

    settings = private_settings(config, data)
    restore(settings, file, replace)
    click.echo(f"Restored {file} to {settings.shared}.")
