from pathlib import Path

import pytest

from dragoman.config import Settings, load_settings
from dragoman.errors import DragomanError

CONFIGS = Path(__file__).parents[1] / "configs"


def test_the_example_shows_the_defaults_and_they_are_loopback():
    assert load_settings(CONFIGS / "dragoman.toml") == load_settings()
    assert Settings().sip.listen.host == Settings().web.listen.host == "127.0.0.1"


def test_options_beat_variables_which_beat_the_file(monkeypatch):
    monkeypatch.setenv("DRAGOMAN_CONFIG", str(CONFIGS / "provider.toml"))
    monkeypatch.setenv("DRAGOMAN_SIP__PROVIDER__PASSWORD", "from the shell")
    monkeypatch.setenv("DRAGOMAN_SIP__LISTEN", "127.0.0.2:1")
    monkeypatch.setenv("DRAGOMAN_SIP__CODECS", "pcma, g722")
    settings = load_settings(options={"sip.listen": "[::1]:5062", "data": None})
    assert (str(settings.sip.listen), settings.sip.codecs) == ("[::1]:5062", ("pcma", "g722"))
    assert settings.sip.provider.transport == "tls"
    assert settings.sip.provider.password.get_secret_value() == "from the shell"
    assert "from the shell" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sip]\nmax_call = 3", "sip.max_call: no such setting"),
        ("[sip]\nlisten = '5060'", "sip.listen: '5060' is not HOST:PORT"),
        ("[recording]\nmode = 'maybe'", "recording.mode: .*'opt-in'"),
        ("[sip\n", "not valid TOML.*line 1"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(DragomanError, match=cause):
        load_settings(tmp_path / "settings.toml")
