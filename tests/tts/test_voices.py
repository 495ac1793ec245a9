import base64
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import jiwer
import numpy as np
import pytest
import soundfile

from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache, ModelUnavailable
from dragoman.tts import loading
from dragoman.tts.festival import FestivalVoice
from dragoman.tts.loading import load_synthesiser
from dragoman.tts.piper import find_voice
from tests.support.programs import program


def czech(voice):
    return load_synthesiser(load_settings(options={"tts.cs": voice}), "cs")


@pytest.fixture(scope="module")
def festival():
    program("festival")
    return czech("festival")


def test_festival_is_understood_and_starts_at_once(festival, czech_listener):
    sentence = "Dobrý den, potřebuji jízdenku na večerní vlak."
    speech = festival.speak(sentence)
    assert jiwer.cer(sentence.lower(), czech_listener(speech).lower()) < 0.25
    assert np.abs(speech.samples[:800]).max() > 0.005


def test_digits_and_units_are_read_out(festival, czech_listener):
    assert "korun" in czech_listener(festival.speak("Ta jízdenka stojí 2 Kč za kus."))


def test_text_stays_text_in_festival(festival, tmp_path):
    text = f'ano\\") (system "touch {tmp_path}/made") ("Müller 日本 🙂'
    assert festival.voice.synthesise(text).duration_s > 1
    assert not (tmp_path / "made").exists()


def test_festival_stays_up_between_sentences_and_returns_after_a_crash(festival):
    voice = FestivalVoice()
    process = voice._process
    voice.synthesise("Ano.")
    assert process.poll() is None
    process.kill()
    process.wait()
    assert voice.synthesise("Ne.").duration_s > 0.2


def test_the_default_voice_is_piper_and_else_festival_with_the_reason(
    festival, settings, monkeypatch
):
    model = find_voice("en_US-ljspeech-medium", ModelCache(settings.cache), optional=False)
    monkeypatch.setattr(loading, "_PREFERRED_CZECH", f"piper:{model}")
    preferred = czech(None)
    assert (preferred.model.name[:6], preferred.model.note) == ("piper:", "")
    assert preferred.speak("Ano.").duration_s > 0.3
    monkeypatch.setattr(loading, "_PREFERRED_CZECH", "piper:/nowhere/voice.onnx")
    assert str(czech(None).model).startswith("Czech voice: festival:machac (the model folder")


def test_a_named_voice_is_never_replaced():
    with pytest.raises(ModelUnavailable, match="/nowhere"):
        czech("piper:/nowhere/voice.onnx")
    with pytest.raises(DragomanError, match=r"tts\.cs"):
        czech("espeak")


@pytest.fixture
def google(monkeypatch):
    requests, mp3 = [], io.BytesIO()
    soundfile.write(mp3, 0.5 * np.sin(np.arange(24000) / 10), 24000, format="MP3")
    audio = json.dumps([base64.b64encode(mp3.getvalue()).decode()])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = unquote(self.rfile.read(int(self.headers["Content-Length"])).decode())
            requests.append(json.loads(json.loads(body.removeprefix("f.req=")[:-1])[0][0][1]))
            self.send_response(500 if "Chyba" in body else 200)
            self.end_headers()
            self.wfile.write(json.dumps([["wrb.fr", "jQ1olc", audio]], separators=",:").encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setattr("gtts.tts._translate_url", lambda **_: url)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield requests
        server.shutdown()


def test_gtts_against_a_local_mock(google):
    voice = czech("gtts")
    assert voice.speak("Stojí to 5 Kč.").duration_s == pytest.approx(1.25, abs=0.1)
    assert google[0][:2] == ["Stojí to pět korun.", "cs"]
    with pytest.raises(DragomanError, match="gTTS failed: 500"):
        voice.speak("Chyba.")
