import re

from click.testing import CliRunner

from dragoman.cli import main
from dragoman.mt import pairs
from dragoman.training.translation import recipe


def test_prefixes_reach_the_trainer_but_not_the_gate(tmp_path, monkeypatch):
    corpus, seen = pairs.read_corpus()[::200], {}

    class Watched(recipe.Trainer):
        def __init__(self, trained_on, *rest):
            seen["trained on"] = len(trained_on)
            super().__init__(trained_on, *rest)

    monkeypatch.setattr(pairs, "read_corpus", lambda: corpus)
    monkeypatch.setattr(recipe, "Trainer", Watched)
    monkeypatch.setattr(recipe, "calibrate", lambda _, given: seen.update(gate=len(given)))
    options = "--prefixes=5 --steps=1 --pieces=500 --width=64 --encoder-layers=1 --decoder-layers=1"
    result = CliRunner().invoke(main, ["mt", "train", "-o", str(tmp_path), *options.split()])
    assert result.exit_code == 0, result.output
    found = int(re.search(r"Found (\d+) prefixes", result.stderr)[1])
    assert 0 < found <= 15
    assert seen == {"trained on": len(corpus) + found, "gate": len(corpus)}
