import pytest

from dragoman.errors import DragomanError
from dragoman.mt.pairs import Pair, corpus_files, read_corpus, read_pairs

PAIRS = [Pair("Yes, please.", "Ano, prosím."), Pair("Go to {PLACE}.", "Jeďte {PLACE:to}.")]


@pytest.mark.parametrize(
    "text",
    [
        "Yes, please.\tAno, prosím.\nGo to {PLACE}.\tJeďte {PLACE:to}.\n",
        "Ano, prosím.;Yes, please.\r\n\r\nJeďte {PLACE:to}.;Go to {PLACE}.",
        'Our phrases\nid,Czech,English\n1,"Ano, prosím.","Yes, please."\n'
        "2,Jeďte {PLACE:to}.,Go to {PLACE}.\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "pairs").write_text(text)
    assert read_pairs(tmp_path / "pairs") == PAIRS


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Room {N}.\tPokoj.", r"line 2: the slot \{N\}"),
        ("To {TOWN}.\tDo {TOWN}.", r"line 2: \{TOWN\} is not a slot"),
        ("Hello.\t", "line 2: the Czech is missing"),
        ("Hello.\tAhoj.\tHallo.", "line 2: too many columns"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    (tmp_path / "pairs").write_text(f"Thanks.\tDíky.\n{row}\n")
    with pytest.raises(DragomanError, match=message):
        read_pairs(tmp_path / "pairs")


def test_the_corpus_keeps_the_rules():
    assert [pair for path in corpus_files() for pair in read_pairs(path)] == read_corpus()
