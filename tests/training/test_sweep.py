import csv

import pytest
from click.testing import CliRunner

from dragoman.audio.files import WavWriter
from dragoman.cli import main
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.training.sweep_speech import read_manifest

RECIPE = """
[[corpus]]
path = "pool.txt"
select = { like = "seed.txt", max_unknown_share = 1 }
"""


@pytest.fixture
def folder(tmp_path, english_voice):
    (tmp_path / "seed.txt").write_text("where is the station\n" * 5)
    (tmp_path / "pool.txt").write_text(
        "where is the station\nwhere is the café\nwhere is the flour\n", "utf-8"
    )
    (tmp_path / "recipe.toml").write_text(RECIPE)
    with WavWriter(tmp_path / "1.wav") as wav:
        wav.write(english_voice.speak("Where is the café, where is the flour?"))
    return tmp_path


def sweep(folder, manifest, options):
    (folder / "speech.tsv").write_text(manifest, encoding="utf-8")
    files = [folder / "recipe.toml", folder / "speech.tsv", "-o", folder / "out"]
    variables = {"DRAGOMAN_DATA": str(folder), "DRAGOMAN_MT__EN_CS": "builtin"}
    return CliRunner(env=variables).invoke(
        main, ["lm", "sweep", *map(str, files), *options.split()]
    )


def test_the_threshold_that_admits_the_spoken_words_wins(folder):
    manifest = "file\ttext\ttranslation\n1.wav\tWhere is the café, where is the flour?\t"
    options = "--max-perplexity 1000 --max-perplexity 2 --acoustic-scale 1.2 --tune-on bleu"
    result = sweep(folder, manifest + "Kde je kavárna, kde je mouka?\n", options)
    assert "max_perplexity = 1000\n" in result.stdout, result.output
    assert "wer = 0\n" in result.stdout
    assert "café" in LanguageModel.load(folder / "out" / "lm.arpa")
    with (folder / "out" / "sweep.tsv").open() as table:
        wide, narrow, rescaled = csv.DictReader(table, delimiter="\t")
    assert float(narrow["wer"]) > 0 and float(narrow["bleu"]) < float(wide["bleu"])
    assert (rescaled["selection"], rescaled["acoustic_scale"]) == ("1000", "1.2")
    for name in ("wer", "bleu", "acoustic-scale"):
        assert (folder / "out" / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_bleu_needs_translations(folder):
    result = sweep(folder, "file\ttext\n1.wav\thello\n", "--tune-on bleu")
    assert result.exit_code == 1
    assert "1.wav has none" in result.stderr


def test_a_manifest_as_a_spreadsheet_saves_it(folder):
    manifest = folder / "speech.csv"
    manifest.write_text("Test calls\n\nText;Speaker;FILE\r\nHello, there;x;1.wav\r\n;;\r\n")
    [recording] = read_manifest(manifest)
    assert (recording.path, recording.text) == (folder / "1.wav", "Hello, there")
    manifest.write_text("file,text\n1.wav,Hello, there\n")
    with pytest.raises(DragomanError, match="line 2: a cell stands under no heading"):
        read_manifest(manifest)
