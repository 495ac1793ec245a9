import numpy as np

from dragoman.audio.channel import through_g711
from dragoman.audio.echo import EchoRemover
from dragoman.audio.samples import FRAME_SAMPLES, Audio, Chunker, joined, level_db, silence
from dragoman.vad.detector import SileroDetector
from dragoman.vad.foreground import ForegroundDetector
from dragoman.vad.utterances import find_utterances


def frames(audio):
    return Chunker(FRAME_SAMPLES).feed(audio.samples)


def test_a_speaker_who_never_pauses_is_not_taken_for_a_crowd(english_voice):
    speech = english_voice.speak("We were all alone in a lonely room in Rome, " * 4)
    plain, gated = (
        [(u.start_s, u.end_s) for u in find_utterances([speech.samples], detector, 0)]
        for detector in (SileroDetector(), ForegroundDetector(SileroDetector()))
    )
    assert gated == plain


def test_without_an_echo_a_caller_who_talks_over_the_line_is_untouched(english_voice, czech_voice):
    caller = frames(english_voice.speak("Excuse me, I would like to ask about something else."))
    line = frames(czech_voice.speak("Tady strojový tlumočník. Mluvte v krátkých větách."))
    remover = EchoRemover()
    assert all(
        remover.clean(heard, played) is heard for heard, played in zip(caller, line, strict=False)
    )


def test_an_echo_whose_delay_shifts_is_removed_and_the_caller_is_not(english_voice, czech_voice):
    line = joined([czech_voice.speak("Vlak odjíždí z druhého nástupiště."), silence(1)])
    caller = joined([silence(0.8), english_voice.speak("Wait, which train?"), silence(3)])
    remover, levels = EchoRemover(), []
    for delay, gain in ((4000, 0), (4500, 0), (4200, 0), (4200, 0.7)):
        echo = np.roll(through_g711(line).samples, delay)[: len(line.samples)] * 10 ** (-15 / 20)
        heard = Audio((echo + gain * caller.samples[: len(echo)]).astype(np.float32))
        pairs = zip(frames(heard), frames(line), strict=False)
        levels.append(max(level_db(remover.clean(*pair)) for pair in pairs))
    assert max(levels[1:3]) < -50
    assert levels[3] > -25
