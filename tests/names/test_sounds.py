import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.names.czech_phones import czech_phones, english_phones
from dragoman.names.english_reading import read_aloud
from dragoman.names.places import Gazetteer, Place
from dragoman.names.pronunciations import VOWELS, lexicon_entries, pronunciations, respellings
from dragoman.names.sound_distance import ALPHABET, GAP, SUBSTITUTION, as_codes, distances
from dragoman.names.sound_index import SoundIndex

GAZETTEER = Gazetteer.load()
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"


@pytest.fixture(scope="module")
def index():
    return SoundIndex(GAZETTEER.places)


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("Děčín", "ďečín"),
        ("Cheb", "xep"),
        ("Vsetín", "fseťín"),
        ("Svitavy", "svitavi"),
        ("Kbely", "gbeli"),
        ("Třebíč", "tŘebíč"),
        ("Mělník", "mňelňík"),
        ("Bělá", "bjelá"),
        ("Olomouc", "olomOc"),
        ("Újezd", "újest"),
    ],
)
def test_czech_spelling_to_phones(word, phones):
    assert czech_phones(word) == phones


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("cár", "T S AA R"),
        ("ťapka", "CH AH P K AH"),
        ("ďábel", "JH AA B EH L"),
        ("řád", "ZH AA T"),
        ("křáp", "K SH AA P"),
        ("auto", "AW T AO"),
        ("euro", "AE UW R AO"),
        ("Brno", "B ER N AO"),
    ],
)
def test_czech_phones_map_to_english_ones(word, phones):
    assert " ".join(english_phones(czech_phones(word))) == phones


@pytest.mark.parametrize(
    ("word", "phones"),
    [("lednice", "L EH D N AY S"), ("bridge", "B R IH JH"), ("castle", "K AE S AH L")],
)
def test_an_english_reader(word, phones):
    assert " ".join(read_aloud(word)) == phones


def test_lexicon_entries_are_numbered_and_stressed():
    entries = list(lexicon_entries(GAZETTEER.get("Praha")))
    assert entries[0] == "PRAHA  P R AH1 HH AH0"
    assert entries[-1] == f"PRAHA({len(entries) - 1})  P R AA1 G"


def test_respellings():
    assert {"decheen", "decin"} <= set(respellings(GAZETTEER.get("Děčín")))
    assert "terminal one" in respellings(GAZETTEER.get("Terminál 1"))
    assert "dvacateho osmeho rijna" in respellings(GAZETTEER.get("28. října"))
    assert "charles bridge" in respellings(GAZETTEER.get("Karlův most"))


def test_every_place_has_cmudict_phones_and_plain_respellings():
    for place in GAZETTEER.places:
        phones = {phone for way in pronunciations(place) for word in way for phone in word}
        assert phones
        assert phones <= VOWELS | set(CONSONANTS.split())
        assert re.fullmatch("[a-z ,]+", ",".join(respellings(place)))


def test_most_misheard_names_come_first(index):
    with Path(__file__).with_name("misheard.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    right = [p.name == row["name"] for row in rows for p, _ in index.search(row["heard"], 1)]
    assert sum(right) / len(rows) >= 0.85


def test_fame_decides_between_names_that_sound_the_same():
    index = SoundIndex([Place("Lýsa"), Place("Lísa", fame=2)])
    assert [place.name for place, _ in index.search("leesa", 5)] == ["Lísa", "Lýsa"]


def test_the_span_of_a_name_is_found(index):
    best = index.search_spans(["one", "ticket", "to", "Devoker", "Soccer,", "please"])[0]
    assert (best.start, best.end, best.place.name) == (3, 5, "Divoká Šárka")


@pytest.mark.parametrize("heard", ["", "?!", "東京", "la " * 500])
def test_what_cannot_be_a_name_finds_nothing(index, heard):
    assert index.search(heard, 5) == []


def test_an_empty_index_finds_nothing():
    assert SoundIndex([]).search("burr no", 5) == []


def plain_distance(heard, key):
    heard, key = heard.encode(), key.encode()
    row = [sum(GAP[sound] for sound in key[:n]) for n in range(len(key) + 1)]
    for sound in heard:
        above, row = row, [row[0] + GAP[sound]]
        for n, other in enumerate(key):
            swapped = above[n] + SUBSTITUTION[sound, other]
            row.append(min(swapped, above[n + 1] + GAP[sound], row[n] + GAP[other]))
    return row[-1]


KEYS = st.text(ALPHABET, min_size=1, max_size=9)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(KEYS, st.lists(KEYS, min_size=1, max_size=4))
def test_distances_agree_with_the_textbook_algorithm(heard, keys):
    expected = [plain_distance(heard, key) for key in keys]
    assert distances(heard, as_codes(keys)) == pytest.approx(expected, abs=1e-4)
