"""Real calls with an echo, interruptions, keys and limits. The speech is synthetic."""

import asyncio
from collections import deque

import numpy as np
import pytest

from dragoman.audio.samples import FRAME_SAMPLES, Audio, Chunker, joined, silence
from dragoman.telephony.phone import dialler
from tests.support import sipp
from tests.support.listening import resembles
from tests.support.programs import eventually, serving


async def on_speaker(phone, sentences, echo_gain, interrupt_after_s=None):
    """Says each sentence once the line is quiet. Gives the frames in and out, side by side."""
    delayed = deque([silence(0.02).samples] * 10)
    waiting, saying, heard, sent, quiet, sounding = deque(sentences), deque(), [], [], 0, 0
    phone.connection.media.play(silence(0.06))
    async for frame in phone.connection.frames():
        is_sound = np.abs(frame).max() > 0.01
        quiet = 0 if is_sound or saying else quiet + 1
        sounding = 0 if saying else sounding + (is_sound or sounding > 0)
        is_last = len(waiting) == 1 and len(sentences) > 1
        butts_in = is_last and interrupt_after_s and sounding > interrupt_after_s * 50
        if waiting and not saying and (butts_in or (quiet > 75 and sounding)):
            saying.extend(Chunker(FRAME_SAMPLES).feed(waiting.popleft().samples))
        elif quiet > (100 if sounding else 750):
            return np.array(heard), np.array(sent)
        delayed.append(frame * np.float32(echo_gain))
        heard.append(frame)
        sent.append(saying.popleft() if saying else np.zeros_like(frame))
        phone.connection.media.play(Audio(sent[-1] + delayed.popleft()))
    raise AssertionError("the line hung up")


def call(service, number, conversation):
    async def scenario():
        async with dialler(service.uri) as line, line.call(["g722"], number) as phone:
            return await conversation(phone)

    return asyncio.run(scenario())


def test_the_line_does_not_answer_its_own_echo(service, english_voice, czech_voice, czech_listener):
    question = english_voice.speak("Is there a pharmacy near the hotel?")
    answer = czech_voice.speak("Můžete zaplatit kartou.")
    heard, sent = call(
        service, "555401", lambda phone: on_speaker(phone, [question, answer], 10 ** (-15 / 20))
    )
    _, [first, second] = service.ended_call("401")
    assert (first.outcome, second.outcome) == ("translated", "translated")
    assert "card" in second.translation.lower()
    spoken = np.flatnonzero(sent.any(1))
    gap = np.diff(spoken).argmax()
    reply = czech_listener(Audio(heard[spoken[gap] : spoken[gap + 1]].ravel())).lower()
    assert resembles(reply, f"Dobrý den. Hovor se nahrává. {first.translation}")


def test_talking_over_the_line_stops_it_and_it_says_the_rest_later(
    service, english_voice, czech_listener
):
    first, second = map(english_voice.speak, ("Where is the hospital?", "I also need a good map."))
    heard, sent = call(service, "555402", lambda phone: on_speaker(phone, [first, second], 0, 1.4))
    spoken = np.flatnonzero(sent.any(1))
    began, ended = spoken[np.diff(spoken).argmax() + 1], spoken[-1]
    assert np.abs(heard[began - 15 : began + 3]).max() > 0.1
    assert np.abs(heard[began + 40 : ended - 15]).max() < 0.01
    _, turns = service.ended_call("402")
    later = czech_listener(Audio(heard[ended - 15 :].ravel()))
    assert resembles(later, " ".join(["Hovor se nahrává.", *(turn.translation for turn in turns)]))


def test_keys_repeat_and_erase(service, english_voice):
    async def conversation(phone):
        await phone.hear_greeting()
        first = await phone.say(english_voice.speak("Where is the hospital?"))
        call, _ = service.calls()[-1]
        assert list(service.data.rglob(f"{call.id}*"))
        await phone.connection.press("3")
        repeated = await phone.hear_greeting()
        await phone.connection.press("9")
        await phone.say(joined([silence(0.5), english_voice.speak("I need a doctor.")]))
        return first.audio.trimmed(20).samples, repeated.trimmed(20).samples

    first, repeated = call(service, "555403", conversation)
    vowels = repeated[4000:6000]
    assert np.correlate(first[-len(repeated) - 4000 :], vowels).max() > 0.7 * (vowels @ vowels)
    record, turns = service.ended_call("403")
    assert [(turn.heard, turn.translation, turn.audio_path) for turn in turns] == [(None,) * 3] * 2
    assert not list(service.data.rglob(f"{record.id}*.flac"))


def test_a_key_by_info(service, tmp_path):
    press = sipp.request(
        "INFO", "555404", 2, body=("application/dtmf-relay", "Signal=9\nDuration=100")
    )
    steps = press + '<recv response="200"/><pause milliseconds="500"/>'
    sipp.run_sipp(tmp_path, service.sip, sipp.connect("555404") + steps + sipp.hang_up("555404"))
    assert service.ended_call("404")[0].erased_at


@pytest.fixture(scope="module")
def strict_service(tmp_path_factory, brief_prompts):
    limits = {
        "DRAGOMAN_CALLS__BLOCKED": "+420 555 410",
        "DRAGOMAN_CALLS__PER_NUMBER_A_DAY": "1",
        "DRAGOMAN_SIP__MEDIA_TIMEOUT_S": "1",
    }
    with serving(tmp_path_factory.mktemp("strict") / "data", **limits, **brief_prompts) as service:
        yield service


async def hear_until_the_end(phone):
    return joined([Audio(frame) async for frame in phone.connection.frames()])


def test_limits_are_announced_and_withheld_numbers_share_one(strict_service, recogniser):
    call(strict_service, "anonymous", lambda _: asyncio.sleep(0.3))
    for number, word in (("00420555410", "blocked"), ("restricted", "many")):
        assert (
            word
            in recogniser.recognise(call(strict_service, number, hear_until_the_end), "en").text
        )
    eventually(lambda: all(record.end_reason for record, _ in strict_service.calls()))
    reasons = [record.end_reason for record, _ in strict_service.calls()[-3:]]
    assert reasons == ["hung_up", "blocked", "too_many_calls"]


def test_the_line_hangs_up_when_the_media_stops_and_no_bye_comes(strict_service, tmp_path):
    (tmp_path / "short.alaw").write_bytes(b"\xd5" * 4000)
    speak = '<nop><action><exec rtp_stream="short.alaw,1,8"/></action></nop>'
    for number, media in (("555206", speak), ("555207", "")):
        steps = sipp.connect(number) + media + '<recv request="BYE" timeout="15000"/>'
        sipp.run_sipp(tmp_path, strict_service.sip, steps + sipp.ANSWER_OK)
        assert strict_service.ended_call(number[-3:])[0].end_reason == "media_timeout"
