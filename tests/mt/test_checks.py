import pytest

from dragoman.mt.checks import find_faults
from dragoman.mt.pairs import read_corpus


@pytest.mark.parametrize(
    ("english", "czech", "fault"),
    [
        ("I don't eat meat.", "Jím maso.", "negation"),
        ("I eat meat.", "Nejím maso.", "negation"),
        ("The train doesn't stop here.", "Vlak tady staví.", "negation"),
        ("I don't smoke and I don't drink.", "Nekouřím a piju.", "negation"),
        ("Tea without sugar.", "Čaj s cukrem.", "negation"),
        ("Take two tablets.", "Vezměte si tři tablety.", "numbers"),
        ("At half past six.", "V půl šesté.", "numbers"),
        ("Turn left.", "Zahněte doprava.", "became"),
        ("Left, not right.", "Vpravo, ne vlevo.", "changed places"),
        ("Take it before meals.", "Berte to po jídle.", "became"),
        ("Come on Tuesday.", "Přijďte ve čtvrtek.", "became"),
        ("It contains peanuts.", "Obsahuje mandle.", "became"),
        ("You mustn't go.", "Nemusíte jít.", "became"),
    ],
)
def test_a_dangerous_change_is_found_both_ways(reader, lexicon, english, czech, fault):
    for language, source, target in (("en", english, czech), ("cs", czech, english)):
        faults = find_faults(reader.read(source, language, respell=False), target, lexicon)
        assert fault in " ".join(faults)


@pytest.mark.parametrize(
    ("english", "czech"),
    [
        ("Nobody told me anything.", "Nikdo mi nic neřekl."),
        ("Is it dangerous?", "Je to nebezpečné?"),
        ("Do you have change?", "Nemáte drobné?"),
        ("The nearest hospital is open on Sunday.", "Nejbližší nemocnice má v neděli otevřeno."),
        ("I left my bag in Neratovice.", "Nechal jsem tašku v Neratovicích."),
    ],
)
def test_a_right_translation_passes(reader, lexicon, english, czech):
    assert find_faults(reader.read(english, "en", respell=False), czech, lexicon) == []


def test_a_loop_is_found(reader, lexicon):
    sentence = reader.read("I want water.", "en", respell=False)
    assert find_faults(sentence, "Chci vodu chci vodu.", lexicon) == ["words are repeated"]


def test_false_alarms_on_the_corpus_are_rare(reader, lexicon):
    pairs = [pair for pair in read_corpus()[::100] if "{" not in pair.english]
    alarms = [
        p
        for p in pairs
        if find_faults(reader.read(p.english, "en", respell=False), p.czech, lexicon)
    ]
    assert len(alarms) < 0.02 * len(pairs)


def test_the_lexicon_misses_a_dropped_word(lexicon):
    lost = dict(lexicon.unmatched(["hot", "water"], "en", ["voda"]))
    assert list(lost) == ["hot"]
    assert lost["hot"] > lexicon.weight("the", "en")
