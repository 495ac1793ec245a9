"""The three lists of places: the travel list, GeoNames' towns and an operator's own."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from dragoman.errors import DragomanError
from dragoman.names.declension import Family
from dragoman.names.paradigms import Forms
from dragoman.names.place import Place
from dragoman.names.word_lists import FOLDER, read_list, write_list

GEONAMES = FOLDER / "geonames.tsv"
OWN_LIST = "names.tsv"


def read_travel_places() -> list[Place]:
    return [
        Place(name, kind, int(fame), _split(english), Forms(name, *forms), cast(Family, family))
        for name, kind, fame, *forms, family, english in read_list(FOLDER / "places.tsv")
    ]


def read_places(path: Path) -> list[Place]:
    """A list of names that decline by rule."""
    try:
        return [
            Place(name, kind, "0123".index(fame), _split(";".join(english)))
            for name, kind, fame, *english in read_list(path)
        ]
    except ValueError as error:
        raise DragomanError(
            f"{path} is not a list written by `dragoman names import`: each line needs a name, "
            "a kind and a fame of 0 to 3, in UTF-8 with tabs between. Move it away and import it."
        ) from error


def write_places(path: Path, places: Iterable[Place]) -> None:
    rows = ((place.name, place.kind, place.fame, ";".join(place.english)) for place in places)
    write_list(path, "name kind fame english", rows)


def fame_of_population(inhabitants: int) -> int:
    return 2 if inhabitants >= 50_000 else 1 if inhabitants >= 4_000 else 0


def _split(english: str) -> tuple[str, ...]:
    return tuple(english.split(";")) if english else ()
