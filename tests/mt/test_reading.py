import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.mt.sentences import split_clauses, split_sentences, tidy


@pytest.mark.parametrize(
    ("heard", "clean"),
    [
        ("Uh, I I need um a taxi", "I need a taxi"),
        ("where is the er", "where is the er"),
        ("I DONT HAVE CODE AB12", "i don't have code AB12"),
        ("Where Is The Train Station", "where is the train station"),
        ("one one two", "one one two"),
        ("write to um@example.com", "write to um@example.com"),
    ],
)
def test_hesitations_and_idle_capitals_go(heard, clean):
    assert tidy(heard, "en") == clean


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["No.", "It is at 7 p.m. today!", "Is St. Vitus open?"]),
        ("en", ["It costs 2.50.", "See www.cd.cz."]),
        ("cs", ["Přijďte 5. května.", "Je to ve 2. patře, č. 14."]),
    ],
)
def test_sentences_are_told_from_abbreviations(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


def test_a_long_sentence_is_cut_between_its_main_clauses():
    first, second = (
        "Late last night my wife and I lost our bags,",
        "and now we can't pay the hotel.",
    )
    assert split_clauses(f"{first} {second}", "en") == [first, second]


@settings(derandomize=True, deadline=None)
@given(st.text("ab Z.?!,5", max_size=300))
def test_splitting_loses_no_word(text):
    kept = "".join(split_sentences(text, "en"))
    assert [c for c in kept if c.isalnum()] == [c for c in text if c.isalnum()]


@pytest.mark.parametrize(
    ("text", "slotted", "items"),
    [
        ("2 tickets for €20.50", "two tickets for {n1} euros", ["20,50"]),
        ("500mg of ibuprofen", "{n1} milligrams of {med1}", ["500", "ibuprofen"]),
        ("at 3pm or 18:30", "at {time1} or {time2}", ["3 odpoledne", "18:30"]),
        ("on 3 March", "on third march", []),
        ("call +420 602 123 456", "call {code1}", ["+420 602 123 456"]),
        ("room two oh six", "room {code1}", ["2 0 6"]),
        ("mail Jo.B@brno.cz, seat 14A", "mail {code1}, seat {n1}", ["Jo.B@brno.cz", "14A"]),
        ("it is jo dot b at gmail dot com", "it is {code1}", ["jo.b@gmail.com"]),
        ("spelled S-M-I-T-H", "spelled {code1}", ["S-M-I-T-H"]),
        (
            "take 1/2 a tablet 10-15 min later",
            "take half a tablet {n1} to {n2} minutes later",
            ["10", "15"],
        ),
        ("I am Mrs Green", "i am mrs {name1}", ["Green"]),
        ("my name is john smith", "my name is {name1}", ["John Smith"]),
        ("my name is misspelled", "my name is misspelled", []),
        ("to Charles Bridge on Monday", "to {place1} on monday", ["Karlův most"]),
        ("We go to Horní Lhotka", "we go to {place1}", ["Horní Lhotka"]),
        ("a tiket to the resturant", "a ticket to the restaurant", []),
        ("she has a shunt", "she has a shunt", []),
    ],
)
def test_english_items(reader, text, slotted, items):
    result = reader.read(text, "en", respell=True).slotted()
    assert result.text == slotted
    assert [item.render("nom") for row in result.items.values() for item in row] == items


@pytest.mark.parametrize(
    ("text", "slotted", "filled"),
    [
        ("Jeďte do Kutné Hory", "jeďte {place1}:to", "Kutná Hora"),
        ("Je to na Karlově mostě", "je to {place1}:in", "Charles Bridge"),
        ("Stojí 1 250,50 Kč", "stojí {n1} korun", "1250.50"),
    ],
)
def test_czech_items(reader, text, slotted, filled):
    result = reader.read(text, "cs", respell=True).slotted()
    (label,) = result.items
    assert (result.text, result.fill(f"{{{label}}}", "en")) == (slotted, filled)


def test_places_take_their_case_and_preposition(reader):
    slotted = reader.read("from Zlín to Florenc via Kolín", "en", respell=True).slotted()
    czech = "{place1}:from {place2}:to a k {place3}:dat."
    assert slotted.fill(czech, "cs") == "ze Zlína na Florenc a ke Kolínu."
    assert slotted.keeps_slots(czech)
    assert not slotted.keeps_slots("{place1}:from {place2}:to {place2}:to")


def test_a_number_said_in_words_comes_back_in_words(reader):
    slotted = reader.read("before twenty-five minutes", "en", respell=True).slotted(in_words=False)
    assert slotted.fill("do {n1} minut.", "cs") == "do dvaceti pěti minut."


def test_a_fifth_number_takes_the_first_label_again(reader):
    slotted = reader.read("rooms 11 or 12 or 13 or 14 or 15", "en", respell=True).slotted()
    assert slotted.fill(slotted.text, "cs") == "rooms 11 or 12 or 13 or 14 or 15"
