from pathlib import Path

import click

from dragoman.cli._options import config_option, data_option
from dragoman.errors import DragomanError


@click.command()
@click.option("--models", "models_only", is_flag=True, help="Only fetch and try the models.")
@config_option
@data_option
def doctor(models_only: bool, config: Path | None, data: Path | None) -> None:
    """Fetch missing models, try each part, and say what to mend."""
    from dragoman.config import load_settings
    from dragoman.service.checks import machine_checks, model_checks

    settings = load_settings(config, {"data": data})
    faults = 0
    for check in [*model_checks(settings), *([] if models_only else machine_checks(settings))]:
        try:
            click.echo(f"ok    {check()}")
        except (DragomanError, OSError) as error:
            click.echo(f"FAIL  {error}")
            faults += 1
    if faults:
        raise DragomanError(f"{faults} check(s) failed")
