"""Places, medicines and the language model in Whisper. The speech is synthetic."""

from dataclasses import replace

import pytest

from dragoman.asr.domain import load_domain
from dragoman.asr.recogniser import Hypothesis, NameSpan, Transcript
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.fusion import Fusion
from dragoman.asr.whisper.hearing import words_of
from dragoman.asr.whisper.medicines import MedicineSpeller
from dragoman.audio.channel import through_g711
from dragoman.dialogue.pipeline import Pipeline
from dragoman.dialogue.work import Interpret
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.models.cache import ModelCache
from dragoman.mt.loading import load_translator
from dragoman.names.medicines import find_medicines
from dragoman.names.own_list import OwnList
from dragoman.names.places import Place


@pytest.fixture(scope="module")
def domain(settings):
    return load_domain(settings)


@pytest.fixture
def said(english_voice):
    return lambda text: through_g711(english_voice.speak(text))


def places(transcript):
    return [transcript.text[name.start : name.end] for name in transcript.names]


@pytest.mark.parametrize(
    ("spoken", "names"),
    [
        ("Two tickets to Par-doo-bit-seh, please.", ["Pardubice"]),
        ("Is there a bus from Lib-er-ets to Koot-nah Hor-ah?", ["Liberec", "Kutná Hora"]),
        ("My name is Harrison and I live in Boston.", []),
        ("Most people take the train to Prague.", []),
    ],
)
def test_places_are_marked_in_czech_spelling_and_not_invented(recogniser, said, spoken, names):
    assert places(recogniser.recognise(said(spoken), "en")) == names


def test_a_recognised_place_comes_out_in_its_czech_case(said, settings):
    result = Pipeline(settings, {}).serve(
        Interpret(said("We are going to Koot-nah Hor-ah tomorrow."))
    )
    assert "do Kutné Hory" in result.units[0].translation.text


def test_a_marked_place_is_not_taken_for_a_word(settings):
    translator = load_translator(settings, ["en"])
    assert "Most" in translator.translate(["Most is far."], "en", places=["Most"])[0].text


def test_an_operators_names_are_heard_and_homophones_get_a_question(settings, said, tmp_path):
    OwnList(tmp_path).add(Place(name) for name in ("Bilmonika", "Bylmonika"))
    pipeline = Pipeline(settings.model_copy(update={"data": tmp_path}), {})
    result = pipeline.serve(Interpret(said("I am going to Bill-monica.")))
    assert not result.units
    texts = {each.place: each.result.units[0].translation.text for each in result.readings}
    assert "Bilmoniky" in texts["Bilmonika"]
    assert "Bylmoniky" in texts["Bylmonika"]


def test_settling_one_name_keeps_the_spans_of_the_others():
    names = (NameSpan(0, 2), NameSpan(4, 8, rival="Teplice"), NameSpan(10, 14))
    transcript = Transcript("en", hypotheses=(Hypothesis("Aš, Telč, Brno", 0),), names=names)
    assert [places(settled) for _, settled in transcript.readings(names[1])] == [
        ["Aš", "Telč", "Brno"],
        ["Aš", "Teplice", "Brno"],
    ]


@pytest.mark.parametrize("medicine", ["ibuprofen", "lorazepam", "clonazepam", "hydralazine"])
def test_a_medicine_is_heard_or_doubted_but_never_swapped(recogniser, said, medicine):
    transcript = recogniser.recognise(said(f"I take {medicine} every morning."), "en")
    heard = {found.medicine.english for found in find_medicines(transcript.text, "en")}
    assert heard <= {medicine} or not transcript.confident
    assert not transcript.names


def test_a_misspelled_medicine_is_mended_and_one_that_the_audio_belies_is_doubted(
    settings, domain, said
):
    whisper = WhisperRecogniser(settings.asr, ModelCache(settings.cache), None)

    def corrections(spoken, written):
        opening = whisper.whisper.open(said(f"I take {spoken}.").samples, "en")
        best = whisper.search(opening)[0]
        words = words_of(best, opening.hearing.vocabulary)[:3]
        words[2] = replace(words[2], word=replace(words[2].word, text=written))
        found = MedicineSpeller(domain.lm).corrections(opening.hearing, best, words)
        return [(each.text, each.is_sure) for each in found]

    assert corrections("ibuprofen", "ibuprofin") == [("ibuprofen", True)]
    assert corrections("lorazepam", "clonazepam") == [("clonazepam", False)]


def test_the_language_model_has_no_favourite_medicine(domain):
    fusion = Fusion(domain.lm, weight=1)
    assert fusion.after_word(fusion.start, "aspirin") == fusion.after_word(fusion.start, "warfarin")


@pytest.mark.parametrize("spelling", ["center", "centre"])
def test_a_users_language_model_decides_between_words_that_sound_alike(
    settings, domain, said, tmp_path, spelling
):
    write_model(estimate([f"we live in the city {spelling}".split()] * 50, 2), tmp_path / "lm.arpa")
    own = replace(domain, lm=LanguageModel.load(tmp_path / "lm.arpa"))
    asr = settings.asr.model_copy(update={"lm_weight": 1.0})
    recogniser = WhisperRecogniser(asr, ModelCache(settings.cache), own)
    assert spelling in recogniser.recognise(said("We live in the city center."), "en").text
