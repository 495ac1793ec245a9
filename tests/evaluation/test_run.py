import json

import pytest
from click.testing import CliRunner

from dragoman.audio.files import WavWriter
from dragoman.audio.samples import silence
from dragoman.cli import main
from dragoman.config import load_settings
from dragoman.evaluation.recordings import corpus_test_split, find_manifest, read_manifest

MANIFEST = """file\ttext\ttranslation\tnames\tsplit
1.wav\tWhen is the next train to Prague?\tKdy jede další vlak do Prahy?\tPraha\ttest
2.wav\tI need a <doctor>.\tPotřebuji lékaře.\t\ttest
absent.wav\tHello.\tAhoj.\t\ttrain
"""


def test_two_configurations_are_compared(evaluate, english_voice, tmp_path):
    for name, audio in (
        ("1", english_voice.speak("When is the next train to Prague?")),
        ("2", silence(1)),
    ):
        with WavWriter(tmp_path / f"{name}.wav") as wav:
            wav.write(audio)
    small = '[asr]\nmodel = "openai/whisper-base"\n'
    files = {"manifest.tsv": MANIFEST, "a": small, "b": small + '[turns]\nsegmenter = "word"'}
    result = evaluate("run . --config a --config b -o out --telephone", **files)
    assert "change with b" in result.stdout
    first, second = json.loads((tmp_path / "out/results.json").read_text()).values()
    quality = {name: figure["value"] for name, figure in first["quality"].items()}
    assert quality["WER, %"] == pytest.approx(100 * 4 / 11, abs=10)
    assert quality["names heard, %"] == quality["names translated, %"] == 100
    assert quality["asked again, %"] == 50
    assert 40 < quality["chrF, end to end"] < quality["chrF, translation alone"]
    assert second["change"]["WER, %"] == {"value": 0, "low": 0, "high": 0}
    assert second["change"]["chrF, end to end"]["value"] < 0
    for stage in ("recognition", "segmentation", "translation", "synthesis"):
        assert first["latency_ms"][f"{stage}, median"]["value"] > 0
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("data:image/png") == 2
    assert page.index("2.wav") < page.index("1.wav")
    assert "&lt;doctor&gt;" in page


def test_the_corpus_and_its_export_give_the_same_test_split(tmp_path):
    for number in range(20):
        with WavWriter(tmp_path / f"{number}.wav") as wav:
            wav.write(silence(0.5 + number / 100))
    rows = (f"{number}.wav\tRoom {number}\tc{number}\n" for number in range(1, 20))
    (tmp_path / "table.tsv").write_text("file\ttext\tcall\n" + "".join(rows))
    data, out = tmp_path / "data", tmp_path / "out"
    for command in (["import", tmp_path / "table.tsv"], ["export", "--format", "tsv", "-o", out]):
        result = CliRunner().invoke(main, ["corpus", *map(str, command), "--data", str(data)])
        assert result.exit_code == 0, result.output
    stored = corpus_test_split(load_settings(options={"data": data}))
    exported = read_manifest(find_manifest(out), split="test")
    assert 0 < len(stored) < 10
    assert [each.text for each in stored] == [each.text for each in exported]


@pytest.mark.parametrize(
    ("command", "files", "message"),
    [
        ("run .", {}, "holds 0 tables"),
        ("run", {}, "there is no call log"),
        ("run t", {"t": "file\ttext\nabsent.wav\tHello"}, "absent.wav"),
        ("run t", {"t": "file\ttext\tlanguage\na.wav\tHallo\tde"}, "line 2: the language must be"),
        ("run t", {"t": "file\ttext\tsplit\na.wav\tHello\ttrain"}, "no row of the test split"),
        ("run . --config c", {"c": 'turns.segmenter = "prefix"'}, "needs the whole turn"),
    ],
)
def test_a_bad_test_set_is_refused(refusal, command, files, message):
    assert message in refusal(command, **files)
