import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.text.numbers import czech_words, english_words, find_numbers, same_numbers

quick = settings(derandomize=True, max_examples=150, deadline=None)
PIECES = ["1", "50", *".,:/½", "half", "a", "půl", "na", "za", "sto", "set", "one", "oh"]


def values(text, language):
    return " ".join(number.value for number in find_numbers(text, language))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A hundred and five, or TWO HUNDRED AND FIFTY", "105 250"),
        ("1,500 crowns for 2.50 kilos", "1500 2.5"),
        ("between one hundred and two hundred", "100 200"),
        ("two hundred and fifty thousand", "250000"),
        ("fifteen hundred, half a million, four and a half thousand", "1500 500000 4500"),
        ("once or twice", "1 2"),
        ("half a litre, one and a half, 2½, two point two five", "0.5 1.5 2.5 2.25"),
        ("six oh two, four one eight double nine", "6 0 2 4 1 8 99"),
        ("half past six, six thirty, 6.30 pm, half six", "6:30 6:30 6:30 6:30"),
        ("quarter to eight, ten past one, at five to one", "7:45 1:10 12:55"),
        ("at six oh five", "6:05"),
        ("five to six weeks, from ten to six", "5 6 10 6"),
        ("two twenty-crown coins", "2 20"),
        ("in nineteen sixty-eight", "1968"),
        ("the twenty-first or the 3rd", "21 3"),
        ("seat 007", "007"),
        ("No one wants this one, so wait a second. Oh, at first hundreds did.", ""),
        ("to {place2}:to at {n1}", ""),
    ],
)
def test_english_numbers(text, expected):
    assert values(text, "en") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("se dvěma, do pěti, dvoje, DVAKRÁT, pětadvacet, devítkou", "2 5 2 2 25 9"),
        ("1 500 Kč za 2,5 kg, 12.000", "1500 2.5 12000"),
        ("půl litru, jeden a půl, dvě celé pět, dva a půl tisíce", "0.5 1.5 2.5 2500"),
        ("v půl sedmé, šest třicet, v 6.30, v šest hodin třicet", "6:30 6:30 6:30 6:30"),
        ("tři čtvrtě na osm, čtvrt na jednu, půl jedné", "7:45 12:15 12:30"),
        ("za pět minut šest, za pět minut půl sedmé", "5:55 6:25"),
        ("tři čtvrtě hodiny", "0.75"),
        ("šest nula dva", "6 0 2"),
        ("sedm set dvacet čtyři sta osmnáct", "720 418"),
        ("dvacátého prvního, 3. 5. 2024", "21 3 5 2024"),
        ("pětistovku", "500"),
        ("V pátek je mi to jedno, hraju poslední set.", ""),
    ],
)
def test_czech_numbers(text, expected):
    assert values(text, "cs") == expected


def test_spans_and_kinds():
    text = "Ve 2. patře v půl sedmé za dvě stě korun. Jsme 2. Platím já."
    found = [(text[each.start : each.end], each.kind) for each in find_numbers(text, "cs")]
    assert found == [
        ("2.", "ordinal"),
        ("půl sedmé", "time"),
        ("dvě stě", "cardinal"),
        ("2", "cardinal"),
    ]


@quick
@given(
    st.integers(0, 1200) | st.integers(0, 10**12 - 1),
    st.sampled_from(czech_words.Case),
    st.sampled_from(czech_words.GENDERS),
)
def test_every_number_that_is_written_can_be_read(value, case, gender):
    assert values(english_words.cardinal(value), "en") == str(value)
    assert values("do " + czech_words.cardinal(value, case, gender), "cs") == str(value)


@quick
@given(
    st.lists(
        st.sampled_from(
            [
                "1",
                "50",
                ".",
                ",",
                ":",
                "/",
                "½",
                "half",
                "a",
                "půl",
                "na",
                "za",
                "sto",
                "set",
                "one",
                "oh",
            ]
        )
        | st.text()
    ),
    st.sampled_from(["", " "]),
    st.sampled_from(["en", "cs"]),
)
def test_any_text_gives_ordered_spans_and_agrees_with_itself(words, space, language):
    text = space.join(words)
    edges = [edge for each in find_numbers(text, language) for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert same_numbers(text, language, text, language)


@pytest.mark.parametrize(
    ("english", "czech"),
    [
        ("I'd like this one.", "Chtěl bych tenhle."),
        ("A ticket, please.", "Jednu jízdenku, prosím."),
        ("It leaves at 7 pm.", "Jede to v 19:00."),
        ("Wait a second.", "Počkejte chvilku."),
        ("A double room for both of us.", "Pokoj pro dva pro nás oba."),
        ("In a fortnight.", "Za čtrnáct dní."),
        ("In two weeks.", "Za čtrnáct dní."),
        ("First pay, then eat.", "Nejdřív zaplaťte, pak jezte."),
        ("Platform two.", "Druhé nástupiště."),
        ("A three-day ticket.", "Třídenní jízdenka."),
        ("Call one five five.", "Volejte sto padesát pět."),
        ("One and a half hours.", "Hodinu a půl."),
        ("On 3 May.", "Dne 3. 5."),
        ("Five below zero.", "Minus pět."),
        ("Two tablets three times a day.", "Třikrát denně dvě tablety."),
    ],
)
def test_harmless_differences_pass(english, czech):
    assert same_numbers(english, "en", czech, "cs")
    assert same_numbers(czech, "cs", english, "en")


@pytest.mark.parametrize(
    ("english", "czech"),
    [
        ("Fifteen crowns.", "Padesát korun."),
        ("Two tickets.", "Jízdenky."),
        ("Another beer.", "Dvě piva."),
        ("Take one tablet.", "Berte tablety."),
        ("At half past six.", "V půl šesté."),
        ("At 7 am.", "V 19:00."),
        ("At seven in the morning.", "V sedm večer."),
        ("Platform one.", "Druhé nástupiště."),
        ("From two to three.", "Od tří do dvou."),
        ("Two tablets three times a day.", "Dvakrát tři tablety denně."),
        ("For two weeks.", "Na dva dny."),
        ("Minus five.", "Pět."),
        ("It ends in one one six.", "Končí na jedna šest."),
    ],
)
def test_changed_numbers_fail(english, czech):
    assert not same_numbers(english, "en", czech, "cs")
    assert not same_numbers(czech, "cs", english, "en")
