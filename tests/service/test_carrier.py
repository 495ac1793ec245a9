"""SIP as carriers do it, straight to a node. The speech is synthetic."""

import subprocess

import pytest

from dragoman.audio.samples import joined, silence
from tests.support.carrier import Carrier
from tests.support.programs import free_port, program, serving


def is_ok(answer):
    return answer.startswith("SIP/2.0 200")


def test_options_is_answered(service):
    with Carrier(service.sip, "555500") as carrier:
        carrier.send("OPTIONS")
        assert is_ok(carrier.answer_to("OPTIONS"))


def test_a_cancelled_call_leaves_no_call_behind(service):
    # More of them than the service has lines.
    for _ in range(6):
        with Carrier(service.sip, "555501") as carrier:
            carrier.offer()
            carrier.send("CANCEL")
            assert carrier.answer_to("INVITE")[8:11] in ("487", "200")
    with Carrier(service.sip, "555502") as carrier:
        assert is_ok(carrier.invite())
        assert is_ok(carrier.hang_up())


def test_a_lost_ack_then_hold_with_speech_on_it_then_a_new_port_on_a_bad_network(
    service, english_voice
):
    with Carrier(service.sip, "555503") as carrier:
        carrier.invite(acknowledges=False)
        assert is_ok(carrier.answer_to("INVITE")), "the answer is sent again"
        carrier.send("ACK")
        carrier.listen()
        assert "a=recvonly" in carrier.invite(direction="sendonly")
        carrier.exchange(joined([english_voice.speak("Please hold the line."), silence(1)]))
        carrier.move_media()
        assert is_ok(carrier.invite())
        question = joined([silence(0.5), english_voice.speak("Where is the nearest hospital?")])
        assert carrier.say(question, loss=0.05, jitter_s=0.04).duration_s > 2
        carrier.hang_up()
    _, [turn] = service.ended_call("503")
    assert "nemocnice" in turn.translation


def test_one_long_press_counts_once(service, recogniser):
    with Carrier(service.sip, "555504") as carrier:
        carrier.invite()
        carrier.exchange(silence(0.3))
        carrier.hold_key(7, 1.5)
        carrier.exchange(silence(0.1))
        said = recogniser.recognise(carrier.listen(), "en").text
        carrier.hang_up()
    assert "stopped listening" in said
    assert "again" not in said


def own_address():
    listed = subprocess.run([program("hostname"), "-I"], capture_output=True, text=True).stdout
    found = [address for address in listed.split() if "." in address]
    return found[0] if found else pytest.skip("needs an address other than loopback")


@pytest.mark.parametrize("is_listed", [False, True])
def test_off_loopback_only_listed_addresses_may_call(tmp_path, is_listed):
    host, claimed = own_address(), "198.51.100.7"
    allowed = {"DRAGOMAN_SIP__ALLOWED": host if is_listed else claimed}
    with (
        serving(tmp_path / "data", sip=f"{host}:{free_port()}", **allowed) as service,
        Carrier(service.sip, "555505", host) as carrier,
    ):
        answer = carrier.invite(f"P-Asserted-Identity: <sip:555505@{claimed}>")
    assert answer[8:11] == ("200" if is_listed else "486")
    assert "555505" not in service.log.read_text()
