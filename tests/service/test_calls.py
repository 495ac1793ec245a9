"""The running service, called with our own test phone. The speech is synthetic."""

import asyncio
import os
import signal
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from dragoman.audio.files import WavWriter, read_audio
from dragoman.audio.samples import Audio
from dragoman.errors import DragomanError
from dragoman.telephony.phone import dialler
from tests.support.programs import children, dragoman, eventually, free_port, serving


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def test_the_test_phone_keeps_the_order_of_its_turns(service, tmp_path, english_voice):
    with WavWriter(tmp_path / "two.wav") as wav:
        wav.write(english_voice.speak("I need a doctor."))
    turns = ["--say", "Good morning.", "--play", tmp_path / "two.wav", "--say", "Thank you."]
    result = dragoman("call", service.uri, *turns, "-o", tmp_path / "replies.wav")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("reply after") == 3
    assert read_audio(tmp_path / "replies.wav").trimmed().duration_s > 3
    eventually(lambda: service.calls()[-1][0].end_reason)
    listed = dragoman("calls", "--data", service.data, "--last", "1").stdout.lower()
    assert listed.index("morning") < listed.index("doctor") < listed.index("thank")


def test_four_codecs_at_once_and_a_fifth_call_is_busy(service, english_voice):
    said = {"pcma": "hotel", "pcmu": "hospital", "g722": "museum", "opus": "station"}
    speech = {codec: english_voice.speak(f"Where is the {word}?") for codec, word in said.items()}

    async def converse(phone, codec):
        await phone.hear_greeting()
        return await phone.say(speech[codec])

    async def scenario():
        async with dialler(service.uri) as line, AsyncExitStack() as calls:
            phones = [
                await calls.enter_async_context(line.call([codec], f"55510{number}"))
                for number, codec in enumerate(said)
            ]
            with pytest.raises(DragomanError, match="486"):
                await calls.enter_async_context(line.call(["pcma"]))
            return await asyncio.gather(*map(converse, phones, said))

    assert all(reply.audio.trimmed().duration_s > 0.5 for reply in asyncio.run(scenario()))
    for number, word in enumerate(said.values()):
        _, [turn] = service.ended_call(f"10{number}")
        assert word in turn.heard.lower()


def test_words_over_the_greeting_are_translated_but_not_kept(service, english_voice, recogniser):
    question = english_voice.speak("Where is the hospital?")

    async def scenario():
        async with dialler(service.uri) as line, line.call(["pcma"], "555110") as phone:
            first = await phone.say(question)
            await phone.say(question)
            return first

    ending = Audio(asyncio.run(scenario()).audio.trimmed().samples[-24_000:])
    assert "recorded" in recogniser.recognise(ending, "en").text
    call, [early, late] = service.ended_call("110")
    assert (early.outcome, early.heard, early.translation) == ("translated", None, None)
    assert "hospital" in late.heard
    assert list(service.data.rglob(f"{call.id}*")) == [service.data / late.audio_path]


def test_busy_ports_and_a_busy_data_folder_are_named(service, tmp_path):
    free_sip, free_web = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    for data, sip, web, cause in (
        (tmp_path, service.sip, free_web, f"{service.sip} for SIP: Address already in use"),
        (tmp_path, free_sip, service.web, f"{service.web} for the console: Address already"),
        (service.data, free_sip, free_web, "another `dragoman serve` is using"),
    ):
        result = dragoman("serve", "--data", data, "--sip", sip, "--web", web)
        [message] = result.stderr.splitlines()
        assert result.returncode == 1
        assert cause in message


def test_opting_in_by_key_and_finishing_after_sigterm(tmp_path, english_voice, brief_prompts):
    question = english_voice.speak("Where is the hospital?")

    async def scenario(service):
        async with dialler(service.uri) as line, line.call(["pcma"], "555120") as phone:
            await phone.hear_greeting()
            await phone.say(question)
            service.process.terminate()
            await phone.connection.press("1")
            await phone.hear_greeting()
            assert service.get("/healthz")[0] == 503
            with pytest.raises(DragomanError, match="486"):
                async with line.call(["pcma"]):
                    pass
            await phone.say(question)

    with serving(tmp_path / "data", DRAGOMAN_RECORDING__MODE="opt-in", **brief_prompts) as service:
        helpers = children(service.process.pid)
        asyncio.run(scenario(service))
        assert service.process.wait(30) == 0
        _, [before, after] = service.ended_call("120")
    assert (before.heard, after.translation) == (None, "Kde je nemocnice?")
    eventually(lambda: not any(map(is_running, helpers)))


def test_killed_children_return_and_a_killed_line_loses_no_spoken_turn(
    tmp_path, english_voice, brief_prompts
):
    question = english_voice.speak("Where is the hospital?")

    async def scenario(service):
        async with dialler(service.uri) as line, line.call(["pcma"], "555130") as phone:
            for child in children(service.process.pid):
                os.kill(child, signal.SIGKILL)
            await phone.hear_greeting()
            await asyncio.to_thread(eventually, service.is_healthy)
            await phone.say(question)
            helpers = children(service.process.pid)
            service.process.kill()
            return helpers

    with serving(tmp_path / "data", **brief_prompts) as service:
        helpers = asyncio.run(scenario(service))
    eventually(lambda: not any(map(is_running, helpers)))
    with serving(tmp_path / "data", **brief_prompts) as service:
        call, [turn] = service.ended_call("130")
    assert (call.end_reason, turn.translation) == ("interrupted", "Kde je nemocnice?")
    assert not any(path.stat().st_mode & 0o077 for path in Path(service.data).rglob("*"))
