"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
LANGUAGE = click.Choice(LANGUAGES, case_sensitive=False)

config_option = click.option("--config", type=FILE, help="Settings file (TOML).")
data_option = click.option("--data", type=FOLDER, help="Folder of the call log and recordings.")


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    if (
        output
        and output.exists()
        and any(file.exists() and output.samefile(file) for file in inputs)
    ):
        raise DragomanError(f"{output} is an input too; choose another name for the output")
