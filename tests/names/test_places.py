import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.names.declension import DIRECTIONS
from dragoman.names.lists import read_travel_places
from dragoman.names.places import Gazetteer

GAZETTEER = Gazetteer.load()


def found(text, language):
    return [(text[m.start : m.end], m.place.name, m.role) for m in GAZETTEER.find(text, language)]


@pytest.mark.parametrize(
    ("text", "span", "name"),
    [
        ("how far is cesky krumlov", "cesky krumlov", "Český Krumlov"),
        ("TWO TICKETS TO PLZEŇ", "PLZEŇ", "Plzeň"),
        ("Where is the Charles Bridge?", "the Charles Bridge", "Karlův most"),
        ("we saw prague castle", "prague castle", "Pražský hrad"),
        ("Is the Prague metro safe?", "Prague", "Praha"),
        ("where is the old town square", "the old town square", "Staroměstské náměstí"),
        ("is saint georges basilica open", "saint georges basilica", "bazilika svatého Jiří"),
        ("a ticket to most please", "most", "Most"),
        ("I was born in Most.", "Most", "Most"),
        ("Is Aš far?", "Aš", "Aš"),
        ("a bus to bolatice", "bolatice", "Bolatice"),
        ("get off at I. P. Pavlova", "I. P. Pavlova", "I. P. Pavlova"),
    ],
)
def test_places_in_english(text, span, name):
    assert found(text, "en") == [(span, name, None)]


@pytest.mark.parametrize(
    "text",
    [
        "Most people go by train.",
        "the train is useful to most people",
        "as soon as you can",
        "I want to go to police",
        "Call the Police!",
        "where is the museum",
        "take me to the main station",
        "My name is Karolina.",
        "write to info@brno.cz",
        "",
    ],
)
def test_english_words_stay_words(text):
    assert found(text, "en") == []


@pytest.mark.parametrize(
    ("text", "span", "name", "role"),
    [
        ("Jedu do Kutné Hory.", "do Kutné Hory", "Kutná Hora", "to"),
        ("bydlím ve zlíně", "ve zlíně", "Zlín", "in"),
        ("vlak z ceskych budejovic", "z ceskych budejovic", "České Budějovice", "from"),
        ("Je to u Brna.", "Brna", "Brno", None),
        ("Sejdeme se u Prašné brány.", "u Prašné brány", "Prašná brána", "in"),
        ("Jeďte na náměstí Míru.", "na náměstí Míru", "Náměstí Míru", "to"),
        ("Čekám na náměstí Míru.", "na náměstí Míru", "Náměstí Míru", "in"),
        ("Přestupte na Florenci.", "na Florenci", "Florenc", "in"),
        ("Vystupte na zastávce Na Knížecí.", "Na Knížecí", "Na Knížecí", None),
        ("Vystupte na Andělu.", "na Andělu", "Anděl", "in"),
        ("do prahy", "do prahy", "Praha", "to"),
        ("vlak do mostu", "do mostu", "Most", "to"),
        ("příští stanice muzeum", "muzeum", "Muzeum", None),
    ],
)
def test_places_in_czech(text, span, name, role):
    assert found(text, "cs") == [(span, name, role)]


@pytest.mark.parametrize(
    "text",
    [
        "Most je zavřený.",
        "jeďte na most",
        "jedeme do muzea",
        "jeďte na hlavní nádraží",
        "jste anděl",
        "děti si hrají v písku",
        "Žiju v České republice.",
        "Jedu do Polska.",
        "Jedu do Vídně.",
        "Jsme v Evropské unii.",
        "To je pan Pavlov.",
    ],
)
def test_czech_words_stay_words(text):
    assert found(text, "cs") == []


def test_a_name_does_not_run_across_sentences():
    assert found("I like Prague. Castle tours are dear.", "en") == [("Prague", "Praha", None)]


def test_decomposed_accents_are_read():
    text = unicodedata.normalize("NFD", "Jedu do Plzně.")
    assert found(text, "cs") == [(text[5:-1], "Plzeň", "to")]


def test_every_listed_place_is_found_in_what_we_say_of_it():
    missed = [
        text
        for place in read_travel_places()
        for role in DIRECTIONS
        if place.name != place.name.lower()
        and not GAZETTEER.find(text := f"Tak {place.form(role)}.", "cs")
    ]
    assert missed == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(["na", "Na", "do", "the", "Kampě", "Brna", "Most", "Česká", ",", "."])
    ),
    st.sampled_from(["en", "cs"]),
)
def test_mentions_are_in_order_and_apart(words, language):
    text = " ".join(words)
    edges = [edge for m in GAZETTEER.find(text, language) for edge in (m.start, m.end)]
    assert edges == sorted(set(edges))
