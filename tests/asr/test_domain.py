import pytest

from dragoman.asr import domain, domain_default
from dragoman.asr.domain import MEDICINE, PERSON, PLACE, load_domain
from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.names.own_list import OwnList
from dragoman.names.place import Place


def test_the_default_model_follows_the_corpus_and_holds_names_as_classes(tmp_path, monkeypatch):
    corpus = tmp_path / "pairs.tsv"
    lines = ["A ticket to Prague at {TIME}.", "{NAME} takes {N} aspirin in {PLACE}.", "Is {MED} ok"]
    corpus.write_text("".join(f"{line}\tčesky\n" for line in lines), encoding="utf-8")
    for module in (domain, domain_default):
        monkeypatch.setattr(module, "corpus_files", lambda: [corpus])
    settings = load_settings(options={"cache": tmp_path, "data": tmp_path})

    first = load_domain(settings)
    lm = first.lm
    assert all(word in lm for word in (PLACE, MEDICINE, PERSON, "elephant"))
    assert not any(word in lm for word in ("prague", "aspirin", "česky"))
    assert lm.score(["ticket", "to", PLACE]) > lm.score(["ticket", "to", MEDICINE])
    assert lm.score(["house"]) > lm.score(["elephant"])
    assert sum(10 ** lm.step((), word)[0] for word in [*lm.words, "<unk>"]) + 10 ** lm.end_score(
        ()
    ) == pytest.approx(1)
    assert load_domain(settings).arpa == first.arpa

    corpus.write_text("One trdelnik, please.\tčesky\n", encoding="utf-8")
    second = load_domain(settings)
    assert "trdelnik" in second.lm
    assert second.version != first.version


@pytest.mark.parametrize("named", ["lm.arpa", "."])
def test_an_operators_own_model_and_names(tmp_path, named):
    write_model(estimate([["good", "day"]], 2), tmp_path / "lm.arpa")
    OwnList(tmp_path).add([Place("Hotel Slunce")])
    own = load_domain(load_settings(options={"asr.lm": tmp_path / named, "data": tmp_path}))
    assert own.lm.words == ["good", "day"]
    assert own.gazetteer.get("hotel slunce") and own.gazetteer.get("brno")


def test_a_named_model_is_never_replaced(tmp_path):
    with pytest.raises(DragomanError, match=r"asr\.lm .* no file .*lm\.arpa"):
        load_domain(load_settings(options={"asr.lm": tmp_path}))
