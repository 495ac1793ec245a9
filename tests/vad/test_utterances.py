import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.audio.channel import through_g711
from dragoman.audio.samples import FRAME_SAMPLES, joined, silence
from dragoman.vad.detector import make_detector
from dragoman.vad.utterances import find_utterances


class PositiveIsSpeech:
    def speech_probability(self, frame):
        return float(frame[0] > 0)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(5, 1700)), min_size=1, max_size=6))
def test_each_frame_of_speech_is_in_exactly_one_utterance_that_whisper_can_take(runs):
    is_speech = np.concatenate([[False] * gap + [True] * speech for gap, speech in runs])
    numbered = np.where(is_speech, np.arange(len(is_speech)) + 1, 0).astype(np.float32)
    found = list(find_utterances([numbered.repeat(FRAME_SAMPLES)], PositiveIsSpeech(), 0.5))
    frames = np.concatenate([utterance.audio.samples[::FRAME_SAMPLES] for utterance in found])
    assert np.array_equal(frames[frames > 0], numbered[numbered > 0])
    assert all(utterance.audio.duration_s <= 30 for utterance in found)


def test_sound_before_the_detector_fires_is_kept():
    soft_start = np.repeat(np.float32([0] * 50 + [-0.01] * 10 + [0.5] * 20), FRAME_SAMPLES)
    [utterance] = find_utterances([soft_start], PositiveIsSpeech(), 0.5)
    assert (utterance.audio.samples < 0).sum() == 10 * FRAME_SAMPLES
    assert (utterance.start_s, utterance.end_s) == (1.2, 1.6)


@pytest.mark.parametrize("name", ["silero", "webrtc"])
def test_real_detectors_find_two_synthetic_sentences(name, english_voice):
    sentence = english_voice.speak("Where is the hospital?")
    call = through_g711(joined([silence(1), sentence, silence(2), sentence]))
    first, second = find_utterances([call.samples], make_detector(name), 0.5)
    assert first.start_s == pytest.approx(1, abs=0.25)
    assert second.end_s == pytest.approx(call.duration_s - 0.25, abs=0.3)
