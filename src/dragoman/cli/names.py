from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragoman.cli._options import FILE, config_option, data_option
from dragoman.names.place import KINDS

if TYPE_CHECKING:
    from dragoman.names.own_list import OwnList


@click.group()
def names() -> None:
    """The Czech places that the line knows."""


@names.command("import")
@click.argument("file", type=FILE)
@click.option(
    "--kind", type=click.Choice(KINDS, case_sensitive=False), help="Where rows give none."
)
@click.option("--fame", type=click.IntRange(0, 3), default=0, help="3 is known to every visitor.")
@data_option
@config_option
def import_(
    file: Path, kind: str | None, fame: int, data: Path | None, config: Path | None
) -> None:
    """Add places from plain text, CSV, or a GTFS stops.txt or zip."""
    from dragoman.names.importing import read_names

    own, places = _own_list(data, config), read_names(file, kind, fame)
    added = own.add(places)
    click.echo(f"Read {len(places)} names, from {places[0].name!r} to {places[-1].name!r}.")
    click.echo(f"{added} are new in {own.path}. A running service takes them in a moment.")


@names.command("list")
@click.option("--all", "shipped", is_flag=True, help="The shipped places too.")
@data_option
@config_option
def list_(shipped: bool, data: Path | None, config: Path | None) -> None:
    """Print the imported places: name, kind, fame, and the Czech for to, in and from."""
    from dragoman.names.declension import DIRECTIONS
    from dragoman.names.places import Gazetteer

    own = _own_list(data, config)
    gazetteer = Gazetteer.load(own.path)
    for place in gazetteer.places if shipped else (gazetteer.get(p.name) or p for p in own.read()):
        click.echo(
            "\t".join([place.name, place.kind, str(place.fame), *map(place.form, DIRECTIONS)])
        )


@names.command()
@click.argument("name", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every imported place.")
@data_option
@config_option
def remove(name: tuple[str, ...], everything: bool, data: Path | None, config: Path | None) -> None:
    """Remove imported places."""
    if bool(name) == everything:
        raise click.UsageError("Give either names or --all.")
    own = _own_list(data, config)
    own.remove(name or [place.name for place in own.read()])


@names.command()
@click.argument("name", nargs=-1)
@click.option("--respell", is_flag=True, help="English spellings instead of phones.")
@data_option
@config_option
def lexicon(name: tuple[str, ...], respell: bool, data: Path | None, config: Path | None) -> None:
    """Print CMUdict-style pronunciations of the names given, or of every place."""
    from dragoman.names.places import Gazetteer, Place
    from dragoman.names.pronunciations import lexicon_entries, respellings

    gazetteer = Gazetteer.load(_own_list(data, config).path)
    for place in [gazetteer.get(one) or Place.by_rule(one) for one in name] or gazetteer.places:
        for line in respellings(place) if respell else lexicon_entries(place):
            click.echo(f"{place.name}\t{line}" if respell else line)


def _own_list(data: Path | None, config: Path | None) -> "OwnList":
    from dragoman.config import load_settings
    from dragoman.names.own_list import OwnList

    return OwnList(load_settings(config, {"data": data}).shared)
