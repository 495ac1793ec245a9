"""Reading an operator's list of places: plain text, CSV, or a GTFS stops.txt or zip."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from dragoman.errors import DragomanError
from dragoman.names.declension import LINKING_WORDS
from dragoman.names.letters import folded_words
from dragoman.names.lists import fame_of_population
from dragoman.names.place import KINDS, Place
from dragoman.text.tables import Row, decode, parse_rows

MOST_BYTES = 50_000_000
LONGEST_NAME = 100
_MOST_TITLE_ROWS = 20
# Headings as `folded_words` gives them. Of several columns of names, the earliest here wins.
_NAME_HEADINGS = (
    *("stop name", "name", "names", "place name", "place", "places", "nazev", "jmeno"),
    *("nazev zastavky", "nazev obce", "nazev ulice", "zastavka", "obec", "ulice"),
)
_OTHER_HEADINGS = {
    "kind": "kind",
    "fame": "fame",
    "english": "english",
    "population": "population",
    "pocet obyvatel": "population",
    "location type": "location_type",
}
# GTFS lists a station's entrances, corridors and boarding areas among its stops.
_NOT_A_STOP = ("2", "3", "4")


def read_names(path: Path, kind: str | None = None, fame: int = 0) -> list[Place]:
    """`kind` and `fame` serve for the rows that give none."""
    text = _text_of(path)
    rows = parse_rows(text, str(path))
    header = next((n for n, row in enumerate(rows[:_MOST_TITLE_ROWS]) if _columns(row)), None)
    if header is None:
        columns, rows = {"name": 0}, _plain_list(text, rows, path)
    else:
        is_gtfs = "stop name" in _headings(rows[header])
        kind = kind or ("stop" if is_gtfs else None)
        columns = _columns(rows[header])
        if len(rows[header][1]) == 1:
            rows = parse_rows(text, str(path), "\t")
        rows = [row for row in rows[header + 1 :] if _columns(row) != columns]
    places = list(_places(rows, columns, Place("", kind or "place", fame), path))
    if not places:
        raise DragomanError(f"{path} holds no names.")
    return _with_usual_capitals(places)


def _text_of(path: Path) -> str:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as feed, feed.open(_stops_file(feed, path)) as stops:
                data = stops.read(MOST_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise DragomanError(f"{path} can't be unpacked: {error}") from error
    if len(data) > MOST_BYTES:
        raise DragomanError(f"{path} holds more than {MOST_BYTES // 10**6} MB of names.")
    return decode(data, str(path))


def _stops_file(feed: zipfile.ZipFile, path: Path) -> str:
    for member in feed.namelist():
        if PurePosixPath(member).name.lower() == "stops.txt":
            return member
    raise DragomanError(f"{path} is not a GTFS feed: it has no stops.txt. Save a workbook as CSV.")


def _headings(row: Row) -> list[str]:
    return [" ".join(folded_words(cell)) for cell in row[1]]


def _columns(row: Row) -> dict[str, int]:
    """Empty unless the row is a header."""
    headings = _headings(row)
    name = next((heading for heading in _NAME_HEADINGS if heading in headings), None)
    if name is None:
        return {}
    others = {_OTHER_HEADINGS[h]: at for at, h in enumerate(headings) if h in _OTHER_HEADINGS}
    return {"name": headings.index(name), **others}


def _plain_list(text: str, rows: list[Row], path: Path) -> list[Row]:
    if all(sum(map(bool, cells)) == 1 for _, cells in rows):
        return [(line, [max(cells)]) for line, cells in rows]
    # A stop's name may hold a comma, but then a space follows it: "Beroun, nádraží".
    if re.search(r"[\t;]|,\S", text):
        raise DragomanError(
            f"{path} has several columns, and none is headed 'name' or 'stop_name'. "
            "Add that heading, or give one name a line."
        )
    return parse_rows(text, str(path), "\t")


def _places(rows: list[Row], columns: dict[str, int], usual: Place, path: Path) -> Iterator[Place]:
    for line, cells in rows:
        row = {key: " ".join(cells[at].split()) for key, at in columns.items() if at < len(cells)}
        is_remark = cells[0].startswith("#") or cells[0].lower().rstrip(":") in ("total", "celkem")
        is_stop = not row.get("location_type", "").startswith(_NOT_A_STOP)
        if row.get("name") and is_stop and not is_remark:
            yield _place(row, usual, f"{path}, line {line}")


def _place(row: dict[str, str], usual: Place, where: str) -> Place:
    name, kind = row["name"], row.get("kind", "").lower() or usual.kind
    if len(name) > LONGEST_NAME or not any(map(str.isalpha, name)):
        raise DragomanError(
            f"{where}: {name[:30]!r} is not a name, which has letters and at most "
            f"{LONGEST_NAME} characters."
        )
    if kind not in KINDS:
        raise DragomanError(f"{where}: the kind {kind!r} is none of {', '.join(KINDS)}.")
    english = tuple(filter(None, map(str.strip, row.get("english", "").split(";"))))
    return Place(name, kind, _fame(row, usual.fame, where), english)


def _fame(row: dict[str, str], usual: int, where: str) -> int:
    if fame := row.get("fame"):
        if not re.fullmatch(r"[0-3](?:[.,]0+)?", fame):
            raise DragomanError(f"{where}: the fame {fame!r} is not 0, 1, 2 or 3.")
        return int(fame[0])
    if population := row.get("population"):
        whole = re.fullmatch(r"([0-9]{1,9}(?:[ .,'][0-9]{3}){0,3})(?:[.,]00?)?", population)
        if whole is None:
            raise DragomanError(f"{where}: the population {population!r} is not a whole number.")
        return max(usual, fame_of_population(int(re.sub(r"\D", "", whole[1]))))
    return usual


def _with_usual_capitals(places: list[Place]) -> list[Place]:
    """In a list written all in one case. Elsewhere capitals mean an acronym, as in IKEM."""
    names = "".join(place.name for place in places)
    if not (names.isupper() or names.islower()):
        return places
    linking = re.compile(rf"(?<= )(?:{'|'.join(LINKING_WORDS)})(?= )", re.IGNORECASE)
    return [replace(p, name=linking.sub(lambda w: w[0].lower(), p.name.title())) for p in places]
