import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.text.numbers import same_numbers
from dragoman.text.spoken import number_in_words, spoken_form

quick = settings(derandomize=True, max_examples=400, deadline=None)
PIECES = [*"0125.,:/-+– %€x@A²½٣", "00", "30", "999", " 000", "Kč", " ml", "v ", "do ", "st", "é"]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("2 jízdenky, 2 lístky, 2 piva", "dvě jízdenky, dva lístky, dvě piva"),
        ("1 tabletu, 1 pivo, pro 1 psa", "jednu tabletu, jedno pivo, pro jednoho psa"),
        ("5 Kč, 2 Kč, za 1 Kč", "pět korun, dvě koruny, za jednu korunu"),
        ("1 500,- a 12,50 Kč", "tisíc pět set korun a dvanáct korun padesát"),
        ("€2 nebo 300 Kč/noc.", "dvě eura nebo tři sta korun za noc."),
        ("Stojí to 2 korun.", "Stojí to dvě koruny."),
        ("do 5 minut, před 2 hodinami", "do pěti minut, před dvěma hodinami"),
        ("s 2 dětmi, se 5 kufry, k 3 lidem", "se dvěma dětmi, s pěti kufry, ke třem lidem"),
        ("Vejdou se 4 lidé.", "Vejdou se čtyři lidé."),
        ("v 6:30, v 2.05, ve 8:00", "v šest třicet, ve dvě nula pět, v osm hodin"),
        ("Do 18 hod. Pak ne.", "Do osmnácti hodin. Pak ne."),
        ("3. května, do 21.6.", "třetího května, do dvacátého prvního června."),
        ("3. 5. 1968", "třetího května devatenáct set šedesát osm"),
        ("ve 2. patře, v 2. třídě", "ve druhém patře, ve druhé třídě"),
        ("na 2. nástupiště, ve 14. století", "na druhé nástupiště, ve čtrnáctém století"),
        ("Jsme 2. Platím já.", "Jsme dva. Platím já."),
        ("400 mg, 2,5 ml, 0,5 l", "čtyři sta miligramů, dva a půl mililitru, půl litru"),
        ("38,2 °C", "třicet osm celých dva stupně Celsia"),
        ("-5 °C, 10 %, 2 m²", "minus pět stupňů Celsia, deset procent, dva metry čtvereční"),
        ("do 2–3 hodin", "do dvou až tří hodin"),
        ("3x denně, 3denní", "třikrát denně, třídenní"),
        ("Např. č. 2 z hl. n.", "Například číslo dva z hlavního nádraží."),
        ("Patří to nám. Tramvaj 22 jede.", "Patří to nám. Tramvaj dvacet dva jede."),
        ("602 018 953", "šest set dva, nula osmnáct, devět set padesát tři"),
        ("kód AB12C3, sedadlo 12A", "kód á bé jedna dva cé tři, sedadlo dvanáct á"),
        ("PIN je 1234", "PIN je jedna dva tři čtyři"),
        ("jan2@seznam.cz.", "jan dva zavináč seznam tečka cé zet."),
        ("za Karla IV.", "za Karla čtvrtého."),
    ],
)
def test_czech(text, spoken):
    assert spoken_form(text, "cs") == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("It's 250 Kč, or $1.", "It's two hundred and fifty crowns, or one dollar."),
        ("At 6.30 pm on the 3rd", "At six thirty pm on the third"),
        ("Booking XK42B, 480391", "Booking X K four two B, four eight zero three nine one"),
        ("2-3 days at -5 °C", "two to three days at minus five degrees Celsius"),
        ("A seat in 12A at 7am", "A seat in twelve eigh at seven AM"),
        ("in 1968", "in nineteen sixty eight"),
    ],
)
def test_english(text, spoken):
    assert spoken_form(text, "en") == spoken


def test_one_number_takes_its_form_from_the_words_around_it():
    assert number_in_words("2", "cs", "Chtěl bych", "jízdenky.") == "dvě"
    assert number_in_words("5", "cs", "Přijde do ", " minut.") == "pěti"
    assert number_in_words("2", "cs", "ve", "patře", kind="ordinal") == "druhém"
    assert number_in_words("6:05", "en") == "six oh five"


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text())
def test_no_digit_remains(text):
    for language in ("en", "cs"):
        assert not any(character.isdigit() for character in spoken_form(text, language))


@quick
@given(
    st.integers(0, 2000) | st.integers(0, 10**9),
    st.sampled_from(["", "do", "k", "s", "po", "za"]),
    st.sampled_from(["Kč", "mg", "km", "€"]),
)
def test_speaking_keeps_the_value(value, preposition, unit):
    text = f"{preposition} {value} {unit}"
    assert same_numbers(text, "cs", spoken_form(text, "cs"), "cs")
