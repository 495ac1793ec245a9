import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.names.declension import CASES, all_forms, decline
from dragoman.names.lists import read_travel_places
from dragoman.names.places import Place, base_form


@pytest.mark.parametrize(
    "forms",
    [
        "Horní Lhota, Horní Lhoty, Horní Lhotě, Horní Lhotu, Horní Lhotě, Horní Lhotou",
        "Nová Ves, Nové Vsi, Nové Vsi, Novou Ves, Nové Vsi, Novou Vsí",
        "Petrův Dvůr, Petrova Dvora, Petrovu Dvoru, Petrův Dvůr, Petrově Dvoře, Petrovým Dvorem",
        "Zbožice, Zbožic, Zbožicím, Zbožice, Zbožicích, Zbožicemi",
        "Vídeň, Vídně, Vídni, Vídeň, Vídni, Vídní",
        "New York, New Yorku, New Yorku, New York, New Yorku, New Yorkem",
        "Paralen, Paralenu, Paralenu, Paralen, Paralenu, Paralenem",
    ],
)
def test_names_that_no_list_holds_decline_by_rule(forms):
    expected = forms.split(", ")
    assert [decline(expected[0], case) for case in CASES] == expected


def test_a_fixed_tail_stays():
    assert decline("Bělá nad Svitavou", "loc") == "Bělé nad Svitavou"
    assert decline("náměstí Jana Nováka", "ins") == "náměstím Jana Nováka"


@pytest.mark.parametrize("name", ["Sydney", "Miami", "Bordeaux", "Los Angeles", "Na Hůrce", "IKEA"])
def test_indeclinable_names_are_left_alone(name):
    assert set(all_forms(name)) == {name}


def test_rules_alone_give_nine_in_ten_listed_forms():
    right = [
        guess == listed
        for place in read_travel_places()
        for guess, listed in zip(all_forms(place.name)[1:], place.forms[1:], strict=True)
    ]
    assert sum(right) / len(right) >= 0.9


def test_rules_hold_for_other_municipalities(shared_data):
    listed = {place.name for place in read_travel_places()}
    with (shared_data / "text/places/municipalities.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["name"] not in listed]
    right = [
        form in row["forms"].split(";")
        for row in rows
        if ";" in row["forms"]
        for form in all_forms(row["name"])[1:5]
    ]
    assert sum(right) / len(right) >= 0.9


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("Zbýšov", "do Zbýšova, ve Zbýšově, ze Zbýšova"),
        ("Vídeň", "do Vídně, ve Vídni, z Vídně"),
        ("Tylovo nábřeží", "na Tylovo nábřeží, na Tylově nábřeží, z Tylova nábřeží"),
        ("Kamenná věž", "ke Kamenné věži, u Kamenné věže, od Kamenné věže"),
    ],
)
def test_prepositions_by_rule(name, phrases):
    place = Place.by_rule(name)
    assert [place.form(role) for role in ("to", "in", "from")] == phrases.split(", ")


def test_a_name_that_opens_with_a_preposition_hangs_on_a_noun():
    stop = Place("Na Knížecí", kind="stop")
    assert stop.form("to") == "na zastávku Na Knížecí"
    assert stop.form("in") == "Na Knížecí"


@pytest.mark.parametrize(
    ("preposition", "declined", "name"),
    [
        ("v", "Horní Lhotě", "Horní Lhota"),
        ("do", "Zbožic", "Zbožice"),
        ("ve", "Starém Jičínku", "Starý Jičínek"),
        ("z", "Kozlova nad Ohří", "Kozlov nad Ohří"),
        ("do", "Sydney", "Sydney"),
    ],
)
def test_base_form(preposition, declined, name):
    assert base_form(declined, preposition) == name


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aáeěiíoůyýchkmnňrstvKP1 -,.", max_size=14))
def test_any_name_declines_and_keeps_its_nominative(name):
    assert decline(name, "nom") == name
    assert Place.by_rule(name).form("to")
    assert len(base_form(name, "v").split()) <= len(name.split())
