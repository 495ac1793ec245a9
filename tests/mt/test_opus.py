"""OPUS-MT's path, with a tiny model in its layout behind a local stand-in for the hub."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dragoman.config import MtSettings
from dragoman.models.cache import ModelUnavailable
from dragoman.mt.engine import Hypothesis
from dragoman.mt.general import GeneralTranslator
from dragoman.mt.loading import load_translator
from tests.mt.opus_layout import write_opus_model

REPOSITORY = "Helsinki-NLP/opus-mt-en-cs"
pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
COMMIT = "1" * 40
PAIRS = [
    ("Is the purple tram late?", "Má fialová tramvaj zpoždění?"),
    ("My otter swims to Karlův most.", "Moje vydra plave na Karlův most."),
]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opus") / "model"
    write_opus_model(folder, PAIRS, width=64, layers=1, steps=80)
    return folder


@pytest.fixture
def hub(published):
    files = {path.name: path.read_bytes() for path in published.iterdir()}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = self.path.partition("?")[0]
            if "/resolve/" in path:
                body = files[path.rpartition("/")[2]]
            elif "/tree/" in path:
                body = json.dumps(
                    [
                        {"type": "file", "path": name, "size": len(data), "oid": _oid(data)}
                        for name, data in files.items()
                    ]
                ).encode()
            else:
                siblings = [{"rfilename": name} for name in files]
                body = json.dumps({"id": REPOSITORY, "sha": COMMIT, "siblings": siblings}).encode()
            self.send_response(200 if REPOSITORY in path else 403)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{_oid(body)}"')
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def _oid(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def test_the_default_comes_from_the_hub_and_then_works_offline(hub, translator, built_in_settings):
    def translate(text, *options, offline="0"):
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_OFFLINE": offline,
            "HF_HOME": str(built_in_settings.cache / "hub"),
            "DRAGOMAN_CACHE": str(built_in_settings.cache),
        }
        command = [sys.executable, "-c", "from dragoman.cli import main; main()", "translate"]
        return subprocess.run(
            [*command, *options],
            input=text,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )

    first = translate("is the purple tram late\n\nMy otter swims to Charles Bridge.\n")
    assert first.stdout.splitlines() == [PAIRS[0][1], "", PAIRS[1][1]], first.stderr
    again = translate(PAIRS[0][0], offline="1")
    assert (again.stdout.strip(), again.stderr) == (PAIRS[0][1], "")

    refused = translate("Děkuji.", "--from", "cs")
    assert "Thank" in refused.stdout
    assert "builtin@" in refused.stderr
    assert "opus-mt-cs-en can't be fetched" in refused.stderr


def with_model(settings, name, **options):
    mt = MtSettings(en_cs=str(name), **options)
    return load_translator(settings.model_copy(update={"mt": mt}), ["en"])


def test_the_transformers_back_end(published, built_in_settings):
    translator = with_model(built_in_settings, published, backend="transformers")
    translations = translator.translate([english for english, _ in PAIRS], "en")
    assert [(t.text, t.confident) for t in translations] == [(czech, True) for _, czech in PAIRS]


def test_a_named_model_is_never_replaced(published, built_in_settings, tmp_path):
    with pytest.raises(ModelUnavailable, match="does not exist"):
        with_model(built_in_settings, tmp_path / "absent")
    with pytest.raises(ModelUnavailable, match=r"source\.spm is missing"):
        with_model(built_in_settings, tmp_path)
    damaged = shutil.copytree(published, tmp_path / "damaged")
    (damaged / "model.bin").write_bytes(b"")
    with pytest.raises(ModelUnavailable, match="can't be loaded"):
        with_model(built_in_settings, damaged)


class Scripted:
    def __init__(self, guesses):
        self.guesses = guesses

    def translate(self, texts, source, beam):
        return [[Hypothesis(text, -2.0, 8) for text in self.guesses]]


@pytest.mark.parametrize(
    ("source", "line", "guesses", "text", "confident"),
    [
        ("en", "I am in Kutná Hora.", ["Jsem v Kutná Hora."], "Jsem v Kutné Hoře.", True),
        ("cs", "Jedu do Kutné Hory.", ["I go to Kutné Hory."], "I go to Kutná Hora.", True),
        ("en", "I am in Kutná Hora.", ["Jsem na hoře."], "Jsem na hoře.", False),
        ("en", "I don't drive.", ["Řídím.", "Neřídím."], "Neřídím.", True),
        ("en", "I take warfarin.", ["Beru vafle."], "Beru vafle.", False),
        ("en", "I need insurance and a passport.", ["Potřebuji pas."], "Potřebuji pas.", False),
    ],
)
def test_a_general_model_is_checked_and_mended(
    reader, lexicon, source, line, guesses, text, confident
):
    sentence = reader.read(line, source, respell=False)
    (translation,) = GeneralTranslator(Scripted(guesses), lexicon).translate([sentence])
    assert (translation.text, translation.confident) == (text, confident)
