"""Two nodes behind the shipped Kamailio configuration, with rtpengine and PostgreSQL.

The tests share the nodes and end by stopping them, so their order matters. Speech is synthetic.
"""

import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from dragoman.audio.samples import silence
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.models.learned import Learned, write_learned
from tests.support.carrier import Carrier, header
from tests.support.postgres import postgres
from tests.support.programs import daemon, eventually, free_port, kamailio, program, serving

DEPLOY = Path(__file__).parents[2] / "deploy"
CARRIER, ADVERTISED = "127.0.0.2", "127.0.0.3"


@pytest.fixture(scope="module")
def site(tmp_path_factory, brief_prompts):
    folder, port, control = tmp_path_factory.mktemp("site"), free_port(), free_port()
    relay = [program("rtpengine"), "--config-file=none", "--foreground", "--log-stderr"]
    relay += ["--table=-1", f"--interface=outside/127.0.0.1!{ADVERTISED}", "--num-threads=2"]
    relay += ["--interface=inside/127.0.0.1", f"--listen-ng=127.0.0.1:{control}"]
    with ExitStack() as running:
        database = running.enter_context(postgres())
        shared = {"DRAGOMAN_STORE__URL": database.url, "DRAGOMAN_STORE__FOLDER": f"{folder}/shared"}
        nodes = [
            running.enter_context(serving(folder / name, **shared, **brief_prompts))
            for name in ("first", "second")
        ]
        (folder / "nodes.list").write_text("".join(f"1 sip:{node.sip}\n" for node in nodes))
        (folder / "site.cfg").write_text(
            f"listen=udp:127.0.0.1:{port}\n"
            f'#!define CARRIERS "{CARRIER}/32"\n#!define NODES_FILE "{folder}/nodes.list"\n'
            f'#!define RTPENGINE "udp:127.0.0.1:{control}"\n'
        )
        running.enter_context(daemon(relay, folder / "rtpengine.log", "Startup complete"))
        running.enter_context(kamailio(Path(shutil.copy(DEPLOY / "kamailio.cfg", folder))))
        yield SimpleNamespace(
            sip=f"127.0.0.1:{port}", nodes=nodes, database=database, shared=folder / "shared"
        )


def node_of(site, answer):
    [contact] = header(answer, "Contact")
    return next(node for node in site.nodes if node.sip in contact)


def test_only_carriers_may_call(site):
    with Carrier(site.sip, "555600", "127.0.0.4") as stranger:
        assert stranger.invite().startswith("SIP/2.0 403")


def test_a_caller_behind_nat_that_requires_session_timers(site, english_voice):
    timers = ("Supported: timer", "Require: timer", "Session-Expires: 90", "Min-SE: 90")
    with Carrier(site.sip, "555601", CARRIER, claims="127.0.0.9") as carrier:
        answer = carrier.invite(*timers)
        assert f"c=IN IP4 {ADVERTISED}" in answer
        assert header(answer, "Session-Expires") == ["90;refresher=uac"]
        assert carrier.listen().duration_s
        assert header(carrier.invite(*timers), "Session-Expires") == ["90;refresher=uac"]
        assert carrier.say(english_voice.speak("Where is the hospital?")).duration_s > 2
        assert carrier.hang_up().startswith("SIP/2.0 200")
    _, [turn] = site.nodes[0].ended_call("601")
    assert turn.translation == "Kde je nemocnice?"
    assert (site.shared / turn.audio_path).is_file()


def test_a_call_that_demands_srtp_gets_a_key(site):
    with Carrier(site.sip, "555606", CARRIER) as carrier:
        answer = carrier.invite(key="A" * 40)
        carrier.hang_up()
    assert "RTP/SAVP" in answer
    assert "a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:" in answer


def test_calls_go_on_without_the_database_and_reach_it_later(site):
    site.database.stop()
    eventually(lambda: all("database" in node.get("/healthz")[1] for node in site.nodes))
    with Carrier(site.sip, "555602", CARRIER) as carrier:
        assert node_of(site, carrier.invite()).is_healthy()
        assert abs(carrier.exchange(silence(1)).samples).max() > 0.1
        carrier.hang_up()
    site.database.start()
    assert site.nodes[0].ended_call("602")[0].end_reason == "hung_up"


def test_a_promoted_language_model_reaches_every_node(site):
    (folder := site.shared / "models" / "promoted").mkdir(parents=True)
    write_model(estimate([["where", "is", "the", "hospital"]] * 9, 2), folder / "lm.arpa")
    write_learned(site.shared, Learned(lms={"en": "models/promoted"}))
    eventually(lambda: all("with LM promoted" in node.log.read_text() for node in site.nodes))


def test_sigterm_drops_no_call_and_a_killed_node_gets_no_more(site, english_voice):
    with Carrier(site.sip, "555603", CARRIER) as carrier:
        stopping = node_of(site, carrier.invite())
        stopping.process.terminate()
        carrier.listen()
        assert stopping not in call_twice(site)
        assert carrier.say(english_voice.speak("Where is the hospital?")).duration_s > 2
        carrier.hang_up()
    assert stopping.process.wait(30) == 0
    [killed] = set(site.nodes) - {stopping}
    with serving(stopping.data, stopping.sip, **stopping.variables) as returned:
        site.nodes = [returned, killed]
        eventually(lambda: len(call_twice(site)) == 2)
        with (
            Carrier(site.sip, "555604", CARRIER) as one,
            Carrier(site.sip, "555605", CARRIER) as two,
        ):
            [survivor] = [c for c in (one, two) if node_of(site, c.invite()) is returned]
            killed.process.kill()
            assert call_twice(site) == {returned}
            assert survivor.hang_up().startswith("SIP/2.0 200")


def call_twice(site):
    took = set()
    for _ in range(2):
        with Carrier(site.sip, "555699", CARRIER) as carrier:
            took.add(node_of(site, carrier.invite()))
            carrier.hang_up()
    return took
