"""The commands as users run them. The speech is synthetic."""

import json
import subprocess
import sys

import pytest

from dragoman.audio.files import WavWriter, read_audio
from dragoman.audio.samples import joined, silence
from tests.support.programs import dragoman, free_port


@pytest.fixture(scope="module")
def recordings(tmp_path_factory, english_voice):
    folder = tmp_path_factory.mktemp("recordings")
    first, second = map(english_voice.speak, ["Where is the hospital?", "Thank you very much."])
    for name, audio in (
        ("two", joined([silence(1), first, silence(1), second])),
        ("quiet", silence(2)),
    ):
        with WavWriter(folder / f"{name}.wav") as wav:
            wav.write(audio)
    return folder


def test_transcribe_gives_a_line_for_each_file_offline(recordings):
    files = [recordings / "quiet.wav", recordings / "two.wav"]
    quiet, two = dragoman("transcribe", *files, HF_HUB_OFFLINE="1").stdout.splitlines()
    assert quiet == ""
    assert "hospital" in two
    assert "very much" in two


def test_interpret_gives_a_json_line_for_each_turn(recordings, tmp_path):
    result = dragoman("interpret", recordings / "two.wav", "--json", "-o", tmp_path / "out.wav")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["language"], first["translation"]) == ("en", "Kde je nemocnice?")
    assert first["file"] == str(recordings / "two.wav")
    assert 0.9 < first["start"] < first["end"] < second["start"]
    assert "děkuj" in second["translation"].lower()
    assert read_audio(tmp_path / "out.wav").duration_s > 2


def test_say_in_english_is_heard_back(tmp_path, recogniser):
    dragoman("say", "The museum is closed today.", "--language", "en", "-o", tmp_path / "out.wav")
    assert "closed today" in recogniser.recognise(read_audio(tmp_path / "out.wav"), "en").text


def test_doctor_passes_what_works_and_names_what_does_not(tmp_path):
    result = dragoman(
        *("doctor", "--data", tmp_path),
        DRAGOMAN_TTS__CS="piper:/nowhere/voice.onnx",
        DRAGOMAN_SIP__LISTEN=f"127.0.0.1:{free_port()}",
        DRAGOMAN_WEB__LISTEN=f"127.0.0.1:{free_port()}",
    )
    assert result.returncode == 1
    assert "ok    recognition: openai/whisper" in result.stdout
    failures = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert set(failures) == {"FAIL  the model folder /nowhere does not exist"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("transcribe {}/two.wav {}/missing.wav", "missing.wav: No such file"),
        ("transcribe --engine other {}/two.wav", "bad setting asr.engine"),
        ("interpret {}/two.wav -o {}/two.wav", "is an input too"),
        ("serve --sip 5060", "sip.listen: '5060' is not HOST:PORT"),
        ("serve --config {}/missing.toml", "missing.toml"),
        ("say ... --language en -o {}/out.wav", "no words"),
        ("say Hello --language en -o {}/missing/out.wav", "can't write"),
        ("call http://localhost/ --play {}/two.wav", "not a SIP address"),
        ("calls --data {}", "no call log"),
    ],
)
def test_faults_get_one_line(recordings, arguments, cause):
    result = dragoman(*(argument.replace("{}", str(recordings)) for argument in arguments.split()))
    [message] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in message


def test_serving_imports_neither_torch_nor_transformers():
    code = (
        "import sys, dragoman.service.serve\n"
        "from dragoman.config import load_settings\n"
        "from dragoman.dialogue.engines import Engines\n"
        "Engines(load_settings())\n"
        "print(sorted({'torch', 'transformers', 'ctranslate2'} & sys.modules.keys()))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "['ctranslate2']", result.stderr
