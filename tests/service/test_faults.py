"""A running service whose parts fail. The speech is synthetic."""

import json
import os
import signal
import sqlite3
import urllib.request
from contextlib import closing

import pytest

from dragoman.audio.samples import Audio
from dragoman.store.database import DATABASE_FILE
from tests.support.carrier import Carrier
from tests.support.programs import children, eventually, free_port, serving

METRICS = f"127.0.0.1:{free_port()}"


@pytest.fixture(scope="module")
def watched(tmp_path_factory, brief_prompts):
    variables = {
        "DRAGOMAN_MONITORING__METRICS": METRICS,
        "DRAGOMAN_MONITORING__LOG_FORMAT": "json",
        "DRAGOMAN_TTS__CS": "festival",
    }
    with serving(
        tmp_path_factory.mktemp("faults") / "data", **variables, **brief_prompts
    ) as service:
        yield service


def faults(service):
    return " ".join(json.loads(service.get("/healthz")[1])["faults"])


def test_a_locked_database_a_full_disk_and_a_dead_festival_cost_no_turn(watched, english_voice):
    journal = watched.data / "journal"
    with Carrier(watched.sip, "420555777701") as carrier:
        carrier.invite()
        carrier.listen()
        [festival] = [
            f for child in children(watched.process.pid) for f in children(child, "festival")
        ]
        os.kill(festival, signal.SIGKILL)
        with closing(sqlite3.connect(watched.data / DATABASE_FILE)) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert carrier.say(english_voice.speak("Where is the hospital?")).duration_s > 2
            eventually(lambda: "database" in faults(watched))
            assert watched.is_healthy()
        eventually(lambda: not faults(watched))
        # Writing to /dev/full fails just as it does on a full disk.
        for number in range(20):
            (journal / f"{number:012}.partial").symlink_to("/dev/full")
        assert carrier.say(english_voice.speak("Thank you very much.")).duration_s > 0.5
        assert "No space left" in faults(watched)
        for link in journal.glob("*.partial"):
            link.unlink()
        carrier.hang_up()
    _, [turn] = watched.ended_call("701")
    assert turn.translation == "Kde je nemocnice?"
    eventually(lambda: not faults(watched))

    with urllib.request.urlopen(f"http://{METRICS}/metrics") as answer:
        assert (
            'dragoman_turns_total{language="en",outcome="translated"} 2' in answer.read().decode()
        )
    log = watched.log.read_text()
    events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert [event["number"] for event in events if "delay_ms" in event] == [1, 2]
    assert not any(secret in log for secret in ("hospital", "nemocnice", "555777"))


def test_an_engine_that_dies_in_a_turn_costs_that_turn_and_an_apology(
    watched, english_voice, recogniser
):
    [worker] = [child for child in children(watched.process.pid) if children(child, "festival")]
    with Carrier(watched.sip, "555702") as carrier:
        carrier.invite()
        carrier.listen()
        os.kill(worker, signal.SIGSTOP)
        carrier.exchange(english_voice.speak("Where is the hospital?"))
        os.kill(worker, signal.SIGKILL)
        apology = carrier.listen()
        eventually(watched.is_healthy)
        carrier.say(english_voice.speak("Where is the hospital?"))
        carrier.hang_up()
    assert "went wrong" in recogniser.recognise(Audio(apology.samples[:48_000]), "en").text
    assert [turn.outcome for turn in watched.ended_call("702")[1]] == ["failed", "translated"]
