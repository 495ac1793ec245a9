"""The speech here is synthetic unless a test takes `shared_data`."""

import csv

import jiwer
import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from dragoman.asr.recogniser import transcribe_stream
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS, log_mel
from dragoman.asr.whisper.hearing import Beam
from dragoman.asr.whisper.network import WhisperNetwork
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio, joined, silence
from dragoman.models.cache import ModelCache
from dragoman.text.normalize import normalize
from dragoman.vad.detector import SileroDetector

SENTENCE = "Where can I buy a ticket for the evening train?"
NOISE = np.random.default_rng(1).normal(0, 0.1, 48000).astype(np.float32)


def transcribe(audio, recogniser):
    return transcribe_stream([through_g711(audio).samples], "en", recogniser, SileroDetector())


def test_the_spectrogram_agrees_with_faster_whisper():
    theirs = FeatureExtractor()(np.pad(NOISE, (0, 16000)))[:, :400]
    assert np.allclose(log_mel(NOISE, 200, 80), theirs, atol=1e-3)


def test_a_transcript_has_ranked_hypotheses_and_word_times(recogniser, english_voice):
    speech = english_voice.speak(SENTENCE)
    transcript = recogniser.recognise(through_g711(joined([silence(1), speech])), "en")
    assert normalize(transcript.text, "en") == normalize(SENTENCE, "en")
    assert (transcript.language, transcript.confident) == ("en", True)
    assert " ".join(word.text for word in transcript.words) == transcript.text
    assert transcript.words[1].start_s == pytest.approx(1.25, abs=0.3)
    assert transcript.words[-1].start_s == pytest.approx(speech.duration_s + 0.3, abs=0.45)


def test_only_doubt_brings_a_second_pass_on_the_full_window(settings, english_voice, monkeypatch):
    recogniser = WhisperRecogniser(settings.asr, ModelCache(settings.cache), None)
    speech, windows, encode = english_voice.speak(SENTENCE), [], WhisperNetwork.encode
    spoil = False

    def watched(network, samples, positions):
        windows.append(positions)
        spoiled = spoil and positions < FULL_WINDOW_POSITIONS
        return encode(network, samples[::-1] if spoiled else samples, positions)

    monkeypatch.setattr(WhisperNetwork, "encode", watched)
    recogniser.recognise(speech, "en")
    assert len(windows) == 1
    assert windows[0] < 250
    spoil = True
    monkeypatch.setattr("dragoman.asr.whisper.engine._RETRY_BELOW", 0.8)
    assert "ticket" in recogniser.recognise(speech, "en").text
    assert windows[-1] == FULL_WINDOW_POSITIONS


@pytest.mark.parametrize(
    ("tokens", "loops"), [([9, *[1, 2, 3] * 4], True), ([5] * 8, True), ([1, 2] * 4, False)]
)
def test_loops_are_told_from_repeated_digits(tokens, loops):
    assert Beam(tuple(tokens)).loops == loops


@pytest.mark.parametrize(
    "samples", [np.zeros(48000), NOISE, 0.3 * np.sin(np.arange(48000) * 2 * np.pi * 50 / 16000)]
)
def test_silence_hiss_and_hum_give_no_text(recogniser, samples):
    assert transcribe(Audio(samples.astype(np.float32)), recogniser) == ""


@pytest.mark.parametrize("name", ["cafe", "street", "train", "rain", "wind"])
def test_real_noise_gives_no_text(recogniser, shared_data, name):
    assert transcribe(read_audio(shared_data / f"speech/noise/{name}.flac"), recogniser) == ""


def test_speech_longer_than_the_window_loses_no_sentence(recogniser, english_voice):
    things = ["ticket", "table", "doctor", "room", "map", "taxi", "blanket", "window"]
    things += ["bottle", "towel", "letter", "bicycle", "jacket", "camera"]
    speech = english_voice.speak(
        " ".join(f"My brother is looking for another {t}." for t in things)
    )
    assert speech.duration_s > 30
    heard = transcribe(speech, recogniser).lower()
    assert sum(thing in heard for thing in things) >= len(things) - 1


def test_real_telephone_speech(recogniser, shared_data):
    folder = shared_data / "speech/en-telephone"
    with (folder / "manifest.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))[::2]
    heard = [normalize(transcribe(read_audio(folder / r["file"]), recogniser), "en") for r in rows]
    assert jiwer.wer([normalize(row["text"], "en") for row in rows], heard) < 0.2
