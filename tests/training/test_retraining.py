"""The loop: a word is misheard, corrected, retrained on, and heard."""

import csv
import os
import subprocess

import numpy as np
import pytest

from dragoman.asr.listener import Listener
from dragoman.asr.terms import Term, TermIndex
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.errors import DragomanError
from dragoman.models.learned import read_learned
from dragoman.names.places import Gazetteer
from dragoman.store import trained
from dragoman.store.corpus import Utterance
from dragoman.store.review import word_errors
from dragoman.training.retraining import retrain
from dragoman.training.term_learning import learn_terms
from tests.support.calls import add_call, correct, new_log
from tests.support.programs import DRAGOMAN, eventually

# The set has 300, which take several minutes.
EVERYDAY_CLIPS = int(os.environ.get("EVERYDAY_CLIPS", 8))
TERM = "Vinea"
REVIEWED = [
    "Where can I buy {}?",
    "How much is the {}?",
    "One {}, please.",
    "Do you have any {}?",
    "My friend likes {}.",
    "Is {} sweet?",
    "I ordered {} an hour ago.",
    "We would like a large {}.",
    "What is {} made of?",
    "This {} is warm.",
]
NEW = "The children want {} with their lunch."


@pytest.fixture(scope="module")
def speech(english_voice):
    return {text: through_g711(english_voice.speak(text.format(TERM))) for text in [*REVIEWED, NEW]}


@pytest.fixture(scope="module", params=["whisper", "kaldi"])
def loop(request, tmp_path_factory, speech):
    """The listeners before and after."""
    log = new_log(tmp_path_factory.mktemp("loop"), **{"asr.engine": request.param})
    before, audio = Listener(log.settings), [speech[text] for text in REVIEWED]
    _, turns = add_call(log, *(before.recognise(each, "en").text for each in audio), audio=audio)
    for turn, text in zip(turns, REVIEWED, strict=True):
        correct(log, turn, text.format(TERM))
    [name] = retrain(log, "eva")
    assert read_learned(log.shared).lms == {}
    trained.promote(log, name)
    return before, Listener(log.settings)


def test_a_misheard_term_is_heard_in_a_new_sentence(loop, speech):
    before, after = (listener.recognise(speech[NEW], "en") for listener in loop)
    assert TERM.lower() not in before.text.lower()
    assert after.text.lower().rstrip(".") == NEW.format(TERM).lower().rstrip(".")
    assert after.confident


def test_everyday_speech_is_heard_as_well_as_before(loop, shared_data):
    folder = shared_data / "speech" / "en-everyday"
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, dialect="excel-tab"))[:EVERYDAY_CLIPS]

    counts = np.zeros((2, 2))
    for row in rows:
        audio = read_audio(folder / row["file"])
        counts += [
            word_errors(row["text"], each.recognise(audio, "en").text, "en") for each in loop
        ]
    before, after = 100 * counts[:, 0] / counts[:, 1]
    print(f"WER on {len(rows)} clips: {before:.2f} before, {after:.2f} after")
    assert after <= before + 0.3


def test_terms_are_unusual_misheard_words_and_never_listed_medicines():
    corpus = [
        Utterance("a", 1, "en", text, "", heard, None, True)
        for text, heard in [
            ("I want a _NOISE_ trdelník.", "I want a turtle nick."),
            ("I want the Kofola.", "I want the Kofola."),
            ("I want clonazepam.", "I want lorazepam."),
            ("I want trdelník.", "I want Mělník."),
            ("I want tea.", "I want the."),
        ]
    ]
    assert (terms := learn_terms(corpus, Gazetteer.load())) == [
        Term("trdelník", ["turtle nick"], [])
    ]
    assert TermIndex(terms).near(["one", "turtle", "neck"])[0][1:] == (1, 3, "trdelník")
    assert not TermIndex(terms).near(["where", "is", "the", "station"])


def test_a_killed_or_failed_run_leaves_the_model_in_use_alone(tmp_path):
    log = new_log(tmp_path)
    _, [turn] = add_call(log, "Dobrý den.", language="cs")
    correct(log, turn, "Dobrý den.")
    with subprocess.Popen([DRAGOMAN, "lm", "retrain", "--promote", "--data", tmp_path]) as run:
        eventually(lambda: trained.history(log))
        assert trained.is_running(log)
        run.kill()
    assert not trained.is_running(log)
    with pytest.raises(DragomanError, match="no language model"):
        retrain(new_log(tmp_path, **{"asr.czech_lm": tmp_path / "missing"}), "eva")
    assert [model.state for model in trained.history(log)] == [trained.FAILED] * 2
    assert read_learned(tmp_path).lms == {}
    assert not list(tmp_path.glob("models/cs-*"))
