import pytest

from dragoman.mt.gender import in_feminine, is_feminine, without_gender
from dragoman.mt.pairs import read_corpus


@pytest.mark.parametrize(
    ("masculine", "feminine"),
    [
        ("Ztratil jsem mobil.", "Ztratila jsem mobil."),
        ("Chtěl bych stůl u okna.", "Chtěla bych stůl u okna."),
        ("Hotel jsem nenašel.", "Hotel jsem nenašla."),
        ("Slyšel jsem, že vlak odjel.", "Slyšela jsem, že vlak odjel."),
        ("Přišel jsem pozdě a manžel odešel.", "Přišla jsem pozdě a manžel odešel."),
        ("Kdybych to věděl, byl bych zůstal doma.", "Kdybych to věděla, byla bych zůstala doma."),
        ("Jsem unavený a hladový.", "Jsem unavená a hladová."),
        ("Nejsem si jistý.", "Nejsem si jistá."),
        ("Byl jsem nemocný.", "Byla jsem nemocná."),
        ("Jsem americký turista.", "Jsem americká turistka."),
        ("Jsem diabetik a jsem tu sám.", "Jsem diabetička a jsem tu sama."),
        ("Jsem ženatý.", "Jsem vdaná."),
        ("Rád vás poznávám.", "Ráda vás poznávám."),
        ("Koupil jsem nový kufr.", "Koupila jsem nový kufr."),
    ],
)
def test_the_speaker_becomes_a_woman(masculine, feminine):
    assert in_feminine(masculine) == feminine


@pytest.mark.parametrize(
    "text",
    [
        "Můj syn ztratil pas.",
        "Mohl byste mi pomoct?",
        "Má rád kávu.",
        "Jsem tu na celý týden.",
        "Budu potřebovat nový klíč.",
        "Budu tam v úterý.",
        "Ztratili jsme se.",
    ],
)
def test_other_people_and_things_stay_as_they_are(text):
    assert in_feminine(text) == text


def test_a_second_pass_changes_nothing():
    for pair in read_corpus()[::40]:
        once = in_feminine(pair.czech)
        assert in_feminine(once) == once


def test_an_allergy_needs_no_gender():
    assert without_gender("Jsem alergický na ořechy.") == "Mám alergii na ořechy."
    assert without_gender("Ne, nejsem alergická na nic.") == "Ne, nemám alergii na nic."


def test_feminine_speech_is_noticed():
    assert is_feminine("Ztratila jsem pas.")
    assert not is_feminine("Koupil jsem dvě kola.")
