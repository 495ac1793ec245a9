"""Options that several commands share."""

from pathlib import Path

import click

from dragoman.languages import LANGUAGES

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
LANGUAGE = click.Choice(LANGUAGES, case_sensitive=False)

config_option = click.option("--config", type=FILE, help="Settings file (TOML).")
data_option = click.option("--data", type=FOLDER, help="Folder of the call log and recordings.")
