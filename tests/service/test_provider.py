"""Registration with a real Kamailio, which then routes a call to the line."""

import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.support import sipp
from tests.support.programs import dragoman, eventually, free_port, kamailio, program, serving

KAMAILIO = """#!KAMAILIO
children=1
tcp_children=1
auto_aliases=no
enable_tls=yes
listen=udp:127.0.0.1:{port}
listen=tcp:127.0.0.1:{port}
listen=tls:127.0.0.1:{tls_port}
loadmodule "tls.so"
loadmodule "tm.so"
loadmodule "sl.so"
loadmodule "pv.so"
loadmodule "textops.so"
loadmodule "usrloc.so"
loadmodule "registrar.so"
loadmodule "auth.so"
modparam("tls", "certificate", "{folder}/provider.pem")
modparam("tls", "private_key", "{folder}/provider.key")
modparam("tls", "tls_method", "TLSv1.2+")
modparam("registrar", "min_expires", 2)
request_route {{
    if (is_method("REGISTER")) {{
        if (!pv_www_authenticate("provider", "right horse", "0")) {{
            www_challenge("provider", "1");
            exit;
        }}
        save("location");
        exit;
    }}
    if (!lookup("location")) {{
        sl_send_reply("404", "Not Found");
        exit;
    }}
    t_relay();
}}
"""


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("provider"), free_port()
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -keyout provider.key -out provider.pem "
        "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [program("openssl"), *certificate.split()], cwd=folder, check=True, capture_output=True
    )
    (folder / "kamailio.cfg").write_text(
        KAMAILIO.format(port=port, tls_port=port + 1, folder=folder)
    )
    with kamailio(folder / "kamailio.cfg") as process:
        yield folder, port, process


def account(provider, transport, **changes):
    folder, port, _ = provider
    values = {
        "domain": f"127.0.0.1:{port + (transport == 'tls')}",
        "user": f"line-{transport}",
        "password": "right horse",
        "transport": transport,
        "ca_file": shutil.copy(folder / "provider.pem", f"{folder}/our authority.pem"),
    } | changes
    return {
        f"DRAGOMAN_SIP__PROVIDER__{key.upper()}": value for key, value in values.items() if value
    }


@pytest.mark.parametrize("transport", ["udp", "tcp", "tls"])
def test_calls_arrive_through_the_provider_and_directly(provider, tmp_path, transport):
    with serving(tmp_path / "data", **account(provider, transport)) as service:
        assert "Registered with" in service.log.read_text()
        for number, target, user in (
            ("555301", f"127.0.0.1:{provider[1]}", f"line-{transport}"),
            ("555302", service.sip, "anyone"),
        ):
            steps = sipp.connect(number) + '<pause milliseconds="300"/>' + sipp.hang_up(number)
            sipp.run_sipp(tmp_path, target, steps, "-s", user)
            assert service.ended_call(number[-3:])[0].end_reason == "hung_up"


def test_a_wrong_password_stops_the_start(provider, tmp_path):
    ports = ["--sip", f"127.0.0.1:{free_port()}", "--web", f"127.0.0.1:{free_port()}"]
    result = dragoman(
        "serve", "--data", tmp_path, *ports, **account(provider, "udp", password="guess")
    )
    assert result.returncode == 1
    assert "refused the user or password" in result.stderr.splitlines()[-1]
    assert "guess" not in result.stderr


def test_an_unknown_certificate_is_not_trusted(provider, tmp_path):
    with serving(tmp_path / "data", **account(provider, "tls", ca_file=None)) as service:
        assert "Not registered" in service.log.read_text()


def test_a_registrar_that_goes_away_and_returns(provider, tmp_path):
    folder, _, _ = provider
    own_port, config = free_port(), tmp_path / "kamailio.cfg"
    config.write_text(KAMAILIO.format(port=own_port, tls_port=own_port + 1, folder=folder))
    variables = account(provider, "tcp", domain=f"127.0.0.1:{own_port}", register_interval_s="3")
    with ExitStack() as first_run:
        first_run.enter_context(kamailio(config))
        with serving(tmp_path / "data", **variables) as service:
            first_run.close()
            eventually(lambda: "not registered" in service.get("/healthz")[1])
            with kamailio(config):
                eventually(lambda: "not registered" not in service.get("/healthz")[1])
                steps = sipp.connect("555303") + sipp.hang_up("555303")
                sipp.run_sipp(tmp_path, f"127.0.0.1:{own_port}", steps, "-s", "line-tcp")
