import pytest

from dragoman.names.declension import CASES
from dragoman.names.medicines import all_medicines, find_medicines


def test_english_spelling_gives_czech_forms():
    text = "I'm allergic to Penicillin."
    [mention] = find_medicines(text, "en")
    assert text[mention.start : mention.end] == "Penicillin"
    assert mention.medicine.form("gen") == "penicilinu"


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("s inzulínem", "insulin"),
        ("po paralenu", "Paralen"),
        ("bez kyseliny listové", "folic acid"),
        ("s Ozempicem", "Ozempic"),
    ],
)
def test_czech_case_forms_are_found(text, english):
    assert [m.medicine.english for m in find_medicines(text, "cs")] == [english]


def test_near_misses_and_class_words_are_not_found():
    assert find_medicines("warfarine, hydroxyzine, antibiotics or painkillers", "en") == []


def test_no_spelling_of_one_medicine_finds_another():
    for medicine in all_medicines():
        spellings = [(medicine.english, "en"), *((medicine.form(case), "cs") for case in CASES)]
        for spelling, language in spellings:
            assert [m.medicine for m in find_medicines(spelling, language)] == [medicine]
