import os

import pytest

from dragoman.models import cache
from dragoman.models.cache import ModelCache, ModelUnavailable


def test_interrupted_work_is_redone_and_finished_work_is_not(tmp_path):
    models, source, builds = ModelCache(tmp_path / "cache"), tmp_path / "weights", []
    source.write_text("one")

    def build(folder):
        builds.append(list(folder.iterdir()))
        (folder / "half").touch()
        if len(builds) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        models.derive("model", [source], build)
    folder = models.derive("model", [source], build)
    assert models.derive("model", [source], build) == folder
    assert builds == [[], []]
    source.write_text("another")
    assert models.derive("model", [source], build) != folder


def test_the_hub_is_asked_again_only_when_told_to(tmp_path, monkeypatch):
    models, asked = ModelCache(tmp_path), []

    def download(repository, files, folder):
        asked.append(repository)
        if len(asked) == 1:
            raise ModelUnavailable("no network")

    monkeypatch.setattr(cache, "_download", download)
    for _ in range(2):
        with pytest.raises(ModelUnavailable, match="no network"):
            models.fetch("some/model", optional=True)
    assert len(asked) == 1
    models.forget_failures()
    assert models.fetch("some/model", optional=True) == models.fetch("some/model")
    assert len(asked) == 2


def test_a_folder_must_hold_the_files(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"lacks config\.json"):
        ModelCache(tmp_path).fetch(str(tmp_path), ["config.json"])


def test_what_has_long_been_unused_goes_when_something_new_is_made(tmp_path):
    cache = ModelCache(tmp_path)
    unused, used = (cache.derive("graph", [number], lambda _: None) for number in (1, 2))
    for folder in (unused, used):
        os.utime(f"{folder}.lock", (0, 0))
    cache.derive("graph", [2], pytest.fail)
    cache.derive("graph", [3], lambda _: None)
    assert (unused.exists(), used.exists()) == (False, True)
