import ctranslate2
import numpy as np
import pytest
import torch
from click.testing import CliRunner

from dragoman.cli import main
from dragoman.config import MtSettings, Settings
from dragoman.mt import memory, pairs
from dragoman.mt.loading import load_translator
from dragoman.mt.model_text import direction_tag
from dragoman.training.translation import calibration
from dragoman.training.translation.alignment import learn_lexicon
from dragoman.training.translation.network import END, START, Shape
from dragoman.training.translation.trainer import Trainer

SMALL_CORPUS = pairs.read_corpus()[::200]


def test_a_tiny_model_trains_resumes_and_serves(tmp_path, monkeypatch, caplog):
    read_probes = calibration.read_probes
    monkeypatch.setattr(calibration, "read_probes", lambda language: read_probes(language)[:4])
    for module in (pairs, memory):
        monkeypatch.setattr(module, "read_corpus", lambda: SMALL_CORPUS)
    (tmp_path / "own.csv").write_text("czech;english\nVydra plave.;The otter swims.\n")
    folder = tmp_path / "model"
    command = ["mt", "train", "-o", str(folder), "--pairs", str(tmp_path / "own.csv")]
    shape = ["--pieces=500", "--width=64", "--encoder-layers=1", "--decoder-layers=1"]
    for options in (["--steps=3", *shape], ["--steps=6"]):
        result = CliRunner().invoke(main, command + options, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    assert "Going on from step 3" in caplog.text

    trainer = Trainer([], folder / "checkpoint.pt", Shape())
    assert (trainer.step, trainer.average.shape.width) == (6, 64)
    english, czech = "where is the train", "kde je vlak"
    source = [
        trainer.vocabulary.piece_to_id(direction_tag("cs")),
        *trainer.vocabulary.encode(english),
    ]
    target = [START, *trainer.vocabulary.encode(czech), END]
    with torch.no_grad():
        scores = trainer.average(torch.tensor([source]), torch.tensor([target[:-1]]))[0]
    expected = scores.log_softmax(-1)[range(len(target) - 1), target[1:]]
    # The weights are in eight bits either way; the products' rounding would only blur the match.
    (exported,) = ctranslate2.Translator(str(folder), compute_type="float32").score_batch(
        [trainer.vocabulary.id_to_piece(source)], [trainer.vocabulary.id_to_piece(target[1:-1])]
    )
    assert exported.log_probs == pytest.approx(expected.tolist(), abs=0.06)

    restored = Trainer([], tmp_path / "none.pt", folder).average
    assert restored.shape == trainer.average.shape
    for back, original in zip(restored.parameters(), trainer.average.parameters(), strict=True):
        assert (back - original).abs().max() <= original.abs().max() / 250

    settings = Settings(cache=tmp_path, data=tmp_path, mt=MtSettings(en_cs=str(folder)))
    translator = load_translator(settings, ["en"])
    assert translator.models["en"].name.startswith(f"{folder}@")
    assert not translator.translate(["The otter swims to the train."], "en")[0].confident


def test_a_file_that_is_no_checkpoint_gets_a_clear_error(tmp_path):
    (tmp_path / "checkpoint.pt").write_text("notes")
    result = CliRunner().invoke(main, ["mt", "train", "-o", str(tmp_path)])
    assert result.exit_code == 1
    assert "not a usable checkpoint" in result.output


def test_the_lexicon_links_words_that_go_together():
    things = {"dog": "pes", "train": "vlak", "bridge": "most", "castle": "hrad"}
    kinds = {"old": "starý", "new": "nový", "big": "velký"}
    lexicon = learn_lexicon(
        [pairs.Pair(f"{a} {b}", f"{things[b]} {kinds[a]}") for a in kinds for b in things] * 3
    )
    assert [czech for czech in [*things.values(), "starý"] if lexicon.linked("train", czech)] == [
        "vlak"
    ]


def test_the_regression_finds_the_signal_that_matters():
    rng = np.random.default_rng(0)
    signals = rng.normal(size=(2000, 3))
    right = rng.logistic(size=2000) < 1 - 2 * signals[:, 0] + signals[:, 2]
    bias, weights = calibration._regress(signals, right)
    assert bias == pytest.approx(0.9, abs=0.2)
    assert weights == pytest.approx([1.7, 0, 0], abs=0.25)
