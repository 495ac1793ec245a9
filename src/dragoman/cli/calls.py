import json
from pathlib import Path

import click

from dragoman.cli._options import config_option, data_option
from dragoman.errors import DragomanError


@click.command()
@click.option(
    "--last", type=click.IntRange(1, 10**9), default=10, show_default=True, help="How many calls."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one for each call.")
@config_option
@data_option
def calls(last: int, as_json: bool, config: Path | None, data: Path | None) -> None:
    """Print the call log."""
    from dragoman.config import load_settings
    from dragoman.store.call_log import CallLog
    from dragoman.store.database import has_database

    settings = load_settings(config, {"data": data})
    if not has_database(settings):
        raise DragomanError(f"there is no call log in {settings.data}")
    for call, turns in CallLog(settings).latest(last):
        if as_json:
            fields = call.model_dump(mode="json") | {"turns": [t.model_dump() for t in turns]}
            click.echo(json.dumps(fields, ensure_ascii=False))
            continue
        caller = f" from …{call.caller_suffix}" if call.caller_suffix else ""
        started = f"{call.started_at.astimezone():%Y-%m-%d %H:%M:%S}"
        click.echo(f"{started} call {call.id[:8]}{caller}: {call.end_reason or 'in progress'}")
        for turn in turns:
            click.echo(f"  {turn.number}. {turn.outcome} after {turn.delay_ms:.0f} ms")
            click.echo(f"     {turn.heard or '(not recorded)'}")
            if turn.translation:
                click.echo(f"     → {turn.translation}")
