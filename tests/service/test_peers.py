"""Calls from other SIP programs. The speech is synthetic unless a test says otherwise."""

import select
import socket
import subprocess
from pathlib import Path

import pytest
import soundfile

from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio, joined, silence
from dragoman.text.normalize import normalize
from tests.support import sipp
from tests.support.listening import resembles
from tests.support.programs import free_port, program

GREETING_S = 6
NOTICE = "Dobrý den. Hovor se nahrává."
MODULES = Path("/usr/lib/baresip/modules")


def after_greeting(speech):
    return joined([silence(GREETING_S), speech, silence(7)]).resampled(8000).samples


def call_with_baresip(service, folder, speech, number, account=""):
    """Gives what came back over RTP after the greeting."""
    if not MODULES.is_dir():
        pytest.skip("needs Debian's baresip-core")
    samples = after_greeting(speech)
    soundfile.write(folder / "say.wav", samples, 8000, "PCM_16")
    (folder / "accounts").write_text(
        f"<sip:{number}@127.0.0.1>;regint=0;audio_codecs=PCMU{account}\n"
    )
    modules = "".join(f"module {name}.so\n" for name in ("g711", "aufile", "sndfile", "srtp"))
    (folder / "config").write_text(
        f"sip_listen 127.0.0.1:{free_port()}\nnet_interface 127.0.0.1\nmodule_path {MODULES}\n"
        f"{modules}module_tmp account.so\nmodule_app menu.so\nsnd_path {folder}\n"
        f"audio_source aufile,{folder}/say.wav\naudio_player aufile,{folder}/played.wav\n"
    )
    seconds = str(len(samples) // 8000)
    command = [program("baresip"), "-4", "-f", folder, "-t", seconds, "-e", f"/dial {service.uri}"]
    subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=60)
    [received] = folder.glob("dump-*-dec.wav")
    return Audio(read_audio(received).samples[GREETING_S * 16000 :]).trimmed()


def test_baresip_gets_czech_that_can_be_understood_over_srtp(
    service, tmp_path, english_voice, czech_listener
):
    reply = call_with_baresip(
        service,
        tmp_path,
        english_voice.speak("I need a doctor."),
        "420777123201",
        ";mediaenc=srtp-mand",
    )
    call, [turn] = service.ended_call("201")
    assert call.end_reason == "hung_up"
    assert normalize(turn.heard, "en") == normalize("I need a doctor.", "en")
    assert "lékař" in turn.translation or "doktor" in turn.translation
    assert resembles(czech_listener(reply), f"{NOTICE} {turn.translation}")


def test_a_real_recording_comes_back_in_czech(service, tmp_path, shared_data, czech_listener):
    recording = read_audio(shared_data / "speech/en-travel/travel-26.flac")
    reply = call_with_baresip(service, tmp_path, recording, "420777123202")
    _, [turn] = service.ended_call("202")
    assert "end of the street" in turn.heard
    assert "na konci ulice" in turn.translation
    assert resembles(czech_listener(reply), f"{NOTICE} {turn.translation}")


def test_sipp_completes_a_call_that_is_logged(service, tmp_path, english_voice, recogniser):
    samples = after_greeting(english_voice.speak("Where is the hospital?"))
    soundfile.write(tmp_path / "say.alaw", samples, 8000, "ALAW", format="RAW")
    speak = '<nop><action><exec rtp_stream="say.alaw,1,8"/></action></nop>'
    wait = f'<pause milliseconds="{len(samples) // 8 - 3000}"/>'
    number = "+420777123203"
    sipp.run_sipp(tmp_path, service.sip, sipp.connect(number) + speak + wait + sipp.hang_up(number))
    call, [turn] = service.ended_call("203")
    assert (turn.outcome, turn.translation) == ("translated", "Kde je nemocnice?")
    assert {"recognition", "translation", "synthesis"} <= turn.stage_ms.keys()
    assert turn.models["recognition"] == recogniser.model.name
    assert "hospital" in recogniser.recognise(read_audio(service.data / turn.audio_path), "en").text
    assert len(call.caller_hash) == 64
    for file in [service.log, *filter(Path.is_file, service.data.rglob("*"))]:
        assert b"777123203" not in file.read_bytes()
    assert "hospital" not in service.log.read_text()


def test_a_call_over_tcp(service, tmp_path):
    steps = sipp.connect("555204") + '<pause milliseconds="300"/>' + sipp.hang_up("555204")
    sipp.run_sipp(tmp_path, service.sip, steps, "-t", "t1")
    assert service.ended_call("204")[0].end_reason == "hung_up"


def test_a_transfer_is_declined_and_nobody_is_called(service, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as target:
        target.bind(("127.0.0.1", 0))
        refer_to = f"Refer-To: <sip:premium@127.0.0.1:{target.getsockname()[1]}>"
        declined = '<action><ereg regexp="SIP/2.0 603" check_it="true" assign_to="1"/></action>'
        steps = (
            sipp.connect("555205")
            + sipp.request("REFER", "555205", 2, refer_to)
            + '<recv response="202"/><recv request="NOTIFY"/>'
            + sipp.ANSWER_OK
            + f'<recv request="NOTIFY">{declined}</recv><Reference variables="1"/>'
            + sipp.ANSWER_OK
            + sipp.hang_up("555205")
        )
        sipp.run_sipp(tmp_path, service.sip, steps)
        assert not select.select([target], [], [], 0.5)[0]
