from pathlib import Path

import click

from dragoman.cli._options import config_option, data_option
from dragoman.cli._store import open_store


@click.group()
def users() -> None:
    """The people who may use the console."""


@users.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["administrator", "reviewer"]),
    default="reviewer",
    show_default=True,
)
@config_option
@data_option
def add(name: str, role: str, config: Path | None, data: Path | None) -> None:
    """Add a person, and print a random password."""
    from dragoman.store import people

    click.echo(people.add(open_store(config, data, create=True), name, role))


@users.command()
@click.argument("name")
@config_option
@data_option
def remove(name: str, config: Path | None, data: Path | None) -> None:
    """Remove a person, who is signed out at once. Their edits keep their name."""
    from dragoman.store import people

    people.remove(open_store(config, data), name)


@users.command()
@click.argument("name")
@config_option
@data_option
def reset(name: str, config: Path | None, data: Path | None) -> None:
    """Sign a person out everywhere, and print a new random password."""
    from dragoman.store import people

    click.echo(people.set_password(open_store(config, data), name))


@users.command()
@click.argument("name")
@config_option
@data_option
def link(name: str, config: Path | None, data: Path | None) -> None:
    """Print a link that signs a person in once."""
    from dragoman.store import people

    click.echo(people.new_link(open_store(config, data), name))


@users.command("list")
@config_option
@data_option
def list_(config: Path | None, data: Path | None) -> None:
    """Print each person's name and role."""
    from dragoman.store import people

    for person in people.everybody(open_store(config, data)):
        click.echo(f"{person.name}\t{person.role}")
