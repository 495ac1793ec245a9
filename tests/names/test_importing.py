import zipfile

import pytest
from click.testing import CliRunner

from dragoman.cli import main
from dragoman.errors import DragomanError
from dragoman.names.importing import read_names
from dragoman.names.places import Gazetteer
from dragoman.names.sound_index import SoundIndex

STOPS = """stop_id,stop_name,stop_lat,location_type
U1Z1,"Beroun, sídliště",49.9,0
U2Z1,Kotlaska,50.1,
U2Z2,Kotlaska,50.1,0
U2E1,E1,50.1,2
"""


@pytest.fixture
def names(tmp_path):
    return lambda *arguments: CliRunner().invoke(
        main, ["names", *map(str, arguments), "--data", str(tmp_path / "data")]
    )


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "list.txt"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Dolní Žďárek\nBeroun, sídliště\n", "utf-8"),
        ("# Ours\r\n\r\n Dolní  Žďárek \r\nBeroun, sídliště", "utf-8-sig"),
        ("Název\nDolní Žďárek\nBeroun, sídliště\n", "utf-16"),
        ("Naše místa;\nKód;NÁZEV\n1;Dolní Žďárek\n;\n2;Beroun, sídliště\nCelkem;2\n", "cp1250"),
    ],
)
def test_lists_as_people_save_them(tmp_path, text, encoding):
    places = read_names(saved(tmp_path, text, encoding))
    assert [place.name for place in places] == ["Dolní Žďárek", "Beroun, sídliště"]


def test_a_list_in_capitals_gets_the_usual_ones(tmp_path):
    [place] = read_names(saved(tmp_path, "LHOTA POD LIBČANY\n"))
    assert place.form("in") == "v Lhotě pod Libčany"


def test_columns_give_details(tmp_path):
    text = "name;kind;population;english\nVelká Lhota;Town;12 500;Great Lhota\n"
    [place] = read_names(saved(tmp_path, text))
    assert (place.kind, place.fame, place.english) == ("town", 1, ("Great Lhota",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no names"),
        ("1,Lhota\n2,Lhotka\n", "several columns"),
        ("name,fame\nLhota,9\n", "line 2: the fame '9'"),
        ("name,kind\nLhota,pub\n", "line 2: the kind 'pub'"),
        ("Lhota\n12345\n", "line 2: '12345' is not a name"),
    ],
)
def test_a_bad_list_is_refused_with_the_reason(tmp_path, text, message):
    with pytest.raises(DragomanError, match=message):
        read_names(saved(tmp_path, text))


def test_a_gtfs_feed_reaches_the_gazetteer_and_the_sound_index(tmp_path, names):
    with zipfile.ZipFile(tmp_path / "feed.zip", "w") as feed:
        feed.writestr("gtfs/stops.txt", STOPS)
    assert names("import", tmp_path / "feed.zip").exit_code == 0
    assert names("list").stdout.splitlines() == [
        "Beroun, sídliště\tstop\t0\tdo Berouna, sídliště\tv Berouně, sídliště\tz Berouna, sídliště",
        "Kotlaska\tstop\t0\tna Kotlasku\tna Kotlasce\tz Kotlasky",
    ]
    gazetteer = Gazetteer.load(tmp_path / "data" / "names.tsv")
    [mention] = gazetteer.find("vystupte na kotlasce", "cs")
    assert (mention.place.name, mention.role) == ("Kotlaska", "in")
    assert SoundIndex(gazetteer.places).search("cot laska", 1)[0][0].name == "Kotlaska"


def test_a_zip_without_stops_is_refused(tmp_path, names):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
    assert "no stops.txt" in names("import", tmp_path / "book.xlsx").stderr


def test_importing_twice_and_removing(tmp_path, names):
    stops = saved(tmp_path, STOPS)
    names("import", stops)
    assert "0 are new" in names("import", stops).stdout
    assert "Not among the imported names: Brno" in names("remove", "Kotlaska", "Brno").stderr
    names("remove", "kotlaska")
    assert len(names("list").stdout.splitlines()) == 1
    names("remove", "--all")
    assert names("list").stdout == ""


def test_a_damaged_own_list_is_named(tmp_path):
    with pytest.raises(DragomanError, match=r"list\.txt is not a list written by"):
        Gazetteer.load(saved(tmp_path, "name\nLhota\n"))


def test_lexicon_prints_phones_or_respellings(names):
    assert names("lexicon", "Brno").stdout.startswith("BRNO  B ER1 N AO0\n")
    assert "Brno\tberno\n" in names("lexicon", "--respell", "Brno").stdout
