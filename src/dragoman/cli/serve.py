from pathlib import Path

import click

from dragoman.cli._options import config_option, data_option


@click.command()
@config_option
@data_option
@click.option("--sip", metavar="HOST:PORT", help="Where to take calls.  [default: 127.0.0.1:5060]")
@click.option(
    "--web", metavar="HOST:PORT", help="The console's address.  [default: 127.0.0.1:8080]"
)
def serve(config: Path | None, data: Path | None, sip: str | None, web: str | None) -> None:
    """Run the line. SIGTERM or Ctrl-C lets calls finish."""
    from dragoman.config import load_settings

    settings = load_settings(config, {"data": data, "sip.listen": sip, "web.listen": web})

    from dragoman.service import serve as service

    service.serve(settings, click.echo)
