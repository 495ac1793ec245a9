"""The real graph and decoders, over scores that spell what an acoustic model might have heard."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.asr.domain import Domain
from dragoman.asr.kaldi.alignment import misfits
from dragoman.asr.kaldi.decoder import Decoder
from dragoman.asr.kaldi.letters import FRAME_S, LETTERS, greedy_text
from dragoman.config import KaldiSettings
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.models.cache import ModelCache
from dragoman.names.places import Gazetteer, Place

PLAIN = ["a ticket to the zoo", "two tickets please", "i take the tram", "i take the train"]
PLAIN += ["most people take it", "it is free", "it is three", "a café from here"]
CLASSED = [*PLAIN, "a ticket to <place>", "from <place> to <place>", "i take <medicine>"]
CLASSED += ["i am <person>"]
PLACES = [
    Place("Praha", fame=3, english=("Prague",)),
    Place("Karlovy Vary", fame=3),
    Place("Karlovy"),
    Place("Pardubice", fame=2),
    Place("Most", fame=2),
    Place("Bílina", fame=1),
    Place("Bylina", fame=1),
    Place("Telč", fame=2),
    Place("Telcz"),
]


def heard(text, doubts={}):  # noqa: B006
    """Two frames a letter. `doubts` gives a second letter that is nearly as likely as a first."""
    letters = [LETTERS.index(each) for letter in text.replace(" ", "|") for each in letter + "_"]
    scores = np.full((len(letters), len(LETTERS)), -12, np.float32)
    scores[np.arange(len(letters)), letters] = 0
    for first, second in doubts.items():
        scores[:, LETTERS.index(second)][scores[:, LETTERS.index(first)] == 0] = -0.5
    return scores


def decoder_of(sentences, folder, order=3, places=PLACES):
    model, arpa = estimate(map(str.split, sentences), order), folder / "lm.arpa"
    if not arpa.exists():
        write_model(model, arpa)
    domain = Domain(LanguageModel(model), arpa, "test", Gazetteer(places))
    return Decoder(KaldiSettings(), ModelCache(folder), domain)


@pytest.fixture(scope="module")
def decode(tmp_path_factory):
    return decoder_of(CLASSED, tmp_path_factory.mktemp("graph")).decode


def places_in(transcript):
    return [(transcript.text[name.start : name.end], name.rival) for name in transcript.names]


def test_the_language_model_mends_spelling_and_words_have_times(decode):
    transcript = decode(heard("two tickits please", {"i": "e"}))
    assert transcript.text == "two tickets please"
    two, tickets, _ = transcript.words
    assert (two.start_s, tickets.start_s) == (0, pytest.approx(8 * FRAME_S))
    assert tickets.probability < two.probability == 1
    assert transcript.confident


def test_near_sentences_are_ranked(decode):
    hypotheses = decode(heard("it is thee", {"h": "r", "t": "f"})).hypotheses
    assert hypotheses[0].text == "it is free"
    hypotheses = decode(heard("two ticket please", {"t": "s"})).hypotheses
    scores = [each.log_probability for each in hypotheses]
    assert len({each.text for each in hypotheses}) == len(hypotheses) > 1
    assert scores == sorted(scores, reverse=True)


def test_words_that_fit_badly_are_doubted(decode):
    assert not decode(heard("a frzxq plkq")).confident


def test_no_letters_are_no_speech(decode):
    assert decode(heard("___")).hypotheses == decode(heard("")).hypotheses == ()


@pytest.mark.parametrize(
    ("letters", "text", "places"),
    [
        ("a ticket to prague", "a ticket to Praha", ["Praha"]),
        ("a ticket to karlovy vary", "a ticket to Karlovy Vary", ["Karlovy Vary"]),
        ("a ticket to telch", "a ticket to Telč", ["Telč"]),
        ("a ticket to most", "a ticket to Most", ["Most"]),
        ("most people take it", "most people take it", []),
        ("i am siobhan", "I am Siobhan", []),
        ("a cafe from here", "a café from here", []),
        (
            "from car low vee varry to par doo beet say",
            "from Karlovy Vary to Pardubice",
            ["Karlovy Vary", "Pardubice"],
        ),
    ],
)
def test_names(decode, letters, text, places):
    transcript = decode(heard(letters))
    assert transcript.text == text
    assert places_in(transcript) == [(place, None) for place in places]


def test_places_that_sound_alike_are_rivals(decode):
    [both] = places_in(decode(heard("a ticket to bilina")))
    assert set(both) == {"Bílina", "Bylina"}


def test_a_medicine_is_spelled(decode):
    transcript = decode(heard("i take warferin", {"e": "a"}))
    assert transcript.text == "I take warfarin"
    assert transcript.confident


@pytest.mark.parametrize(
    ("letters", "doubts"),
    [("clorazepam", {"c": "_", "r": "n"}), ("clobazam", {}), ("lamictal", {})],
)
def test_a_medicine_is_never_swapped_for_one_that_sounds_alike(decode, letters, doubts):
    transcript = decode(heard(f"i take {letters}", doubts))
    assert not {"clonazepam", "lorazepam", "Lamisil"} & set(transcript.text.split())
    assert not transcript.confident or transcript.text.lower().endswith(letters)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_model_without_classes_still_takes_the_names(tmp_path, order):
    decode = decoder_of(PLAIN, tmp_path, order).decode
    assert decode(heard("a tiket to prague please")).text == "a ticket to Praha please"
    assert decode(heard("i take insulin")).text == "I take insulin"


def test_the_graph_is_built_once_and_again_for_new_names(tmp_path):
    def graphs():
        return len(list(tmp_path.rglob("graph.fst")))

    decoder_of(PLAIN, tmp_path)
    decoder_of(PLAIN, tmp_path)
    assert graphs() == 1
    decoder = decoder_of(PLAIN, tmp_path, places=[Place("Hotel Luna"), Place("Прага")])
    assert graphs() == 2
    assert decoder.decode(heard("to hotel luna")).text == "to Hotel Luna"


def test_a_model_in_another_script_is_refused(tmp_path):
    with pytest.raises(DragomanError, match="no word that English letters can spell"):
        decoder_of(["добрый день"], tmp_path)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text("aeioustklrnpc ", min_size=1, max_size=30).filter(str.strip))
def test_any_letters_give_a_well_formed_transcript(decode, letters):
    scores = heard(letters)
    assert greedy_text(scores).split() == letters.split()
    assert misfits(scores, [letters, letters + "z"]).tolist() == [0, pytest.approx(12)]
    transcript = decode(scores)
    assert " ".join(word.text for word in transcript.words) == transcript.text
    times = [time for word in transcript.words for time in (word.start_s, word.end_s)]
    assert times == sorted(times) and all(0 <= time <= len(scores) * FRAME_S for time in times)
    assert 0 <= transcript.confidence <= 1
    assert {name for name, _ in places_in(transcript)} <= {place.name for place in PLACES}
