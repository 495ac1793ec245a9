import csv
import io
import tarfile
import tracemalloc
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.audio.files import WavWriter, read_audio
from dragoman.audio.samples import Audio
from dragoman.cli.corpus import corpus
from dragoman.errors import DragomanError
from dragoman.store.corpus import Utterance, split_of, utterances
from dragoman.store.exporting import export, export_as_tar
from dragoman.store.headed_table import as_cell, read_table
from dragoman.store.importing import add_entries, read_entries
from dragoman.store.review import one_line
from tests.support.calls import NASTY, TONE, add_call, call_id, correct, new_log


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    log = new_log(tmp_path_factory.mktemp("corpus"))
    for at, split in enumerate(("train", "train", "dev", "test")):
        sounds = [Audio(TONE.samples[: 1000 * (at + 1) + turn]) for turn in range(3)]
        _, [first, second, _] = add_call(log, "a", "b", "Raw", id_=call_id(split), audio=sounds)
        correct(log, first, NASTY, f"-{NASTY}")
        correct(log, second, "_NOISE_ Platform\t5,\nplease.")
    return log


def test_the_split_is_fixed_and_eight_to_one_to_one():
    assert [split_of(f"{n:032}") for n in range(8)] == [
        "dev",
        "train",
        "test",
        "dev",
        "test",
        "train",
        "test",
        "train",
    ]
    counts = Counter(split_of(f"{n:032}") for n in range(5000))
    assert [round(counts[split] / 500) for split in ("train", "dev", "test")] == [8, 1, 1]


def test_kaldi_folders_are_sorted_and_agree(log, tmp_path):
    assert export(utterances(log), "kaldi", tmp_path / "out") == 8
    files = {p.name: p.read_text().splitlines() for p in (tmp_path / "out" / "train").iterdir()}
    ids = [line.split()[0] for line in files["text"]]
    assert all(lines == sorted(lines) for lines in files.values())
    assert [id_ for line in files["spk2utt"] for id_ in line.split()[1:]] == ids
    assert [line.split()[0] for line in files["utt2spk"]] == ids
    assert files["text"][1] == f"{ids[1]} _NOISE_ platform five please"
    assert tmp_path.joinpath(files["wav.scp"][0].split(" ", 1)[1]).read_bytes()[:4] == b"RIFF"
    with pytest.raises(DragomanError, match="there already"):
        export(utterances(log), "kaldi", tmp_path / "out")


def test_lhotse_reads_the_export(log, tmp_path):
    import lhotse

    arguments = [
        "export",
        "--data",
        log.shared,
        "--format",
        "lhotse",
        "--unreviewed",
        "-o",
        tmp_path,
    ]
    assert "Wrote 12" in CliRunner().invoke(corpus, list(map(str, arguments))).output
    recordings, supervisions = (
        lhotse.load_manifest(tmp_path / f"{kind}_dev.jsonl.gz")
        for kind in ("recordings", "supervisions")
    )
    lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    assert [said.text for said in supervisions] == [NASTY, "_NOISE_ Platform 5, please.", "Raw"]


def test_the_table_holds_no_formula_and_imports_as_it_was(log, tmp_path):
    with tarfile.open(fileobj=io.BytesIO(b"".join(export_as_tar(utterances(log), "tsv")))) as tar:
        tar.extractall(tmp_path, filter="data")
    table = tmp_path / "corpus" / "corpus.tsv"
    with table.open(newline="") as file:
        assert not any(
            c.startswith(tuple("=+-@")) for row in csv.reader(file, "excel-tab") for c in row
        )
    copy = new_log(tmp_path / "copy")
    assert [add_entries(copy, read_entries(table, "cs"), "import") for _ in range(2)] == [8, 0]

    def content(store):
        return sorted(
            (len(read_audio(u.audio).samples), u.language, u.text, u.translation)
            for u in utterances(store)
        )

    assert content(copy) == content(log)
    assert len({said.call_id for said in utterances(copy)}) == 4


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("=+-@'\" ab,;č", min_size=1).map(one_line).filter(bool))
def test_any_text_comes_back_from_a_table(tmp_path_factory, text):
    with (path := tmp_path_factory.mktemp("t") / "t.tsv").open("w", encoding="utf-8") as file:
        csv.writer(file, "excel-tab").writerows([["n", "text"], ["žluť", as_cell(text)]])
    assert read_table(path, {"text": ["text"]}, {})[1][0][1]["text"] == text


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a.wav,Hello", "needs a header"),
        ("file,text\na.wav,Hello, there", "line 2: a cell stands under no heading"),
        ("file,text\nb.wav,Hello", "line 2: can't read"),
        ("file,text\na.wav,Hello\na.wav,Bye", "line 3: an earlier row"),
        ("file,text,language\na.wav,Hallo,de", "neither en nor cs"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, table, cause):
    with WavWriter(tmp_path / "a.wav") as wav:
        wav.write(TONE)
    (tmp_path / "table.csv").write_text(table)
    with pytest.raises(DragomanError, match=cause):
        read_entries(tmp_path / "table.csv", "en")


def test_ten_times_the_corpus_streams_in_the_same_memory(log):
    audio = next(utterances(log)).audio

    def peak(count):
        many = (Utterance(f"{n:032}", 1, "en", "a", "", "", audio, True) for n in range(count))
        tracemalloc.start()
        assert sum(map(len, export_as_tar(many, "tsv"))) > count * 1000
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1500) < peak(150) + 150_000
