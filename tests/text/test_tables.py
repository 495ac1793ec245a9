import io

import pytest

from dragoman.errors import DragomanError
from dragoman.text import lines
from dragoman.text.tables import read_rows, read_text

ROWS = [["name", "note"], ["Žďár", "náměstí, u kašny"], ["Plzeň", "č. 2"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, delimiter):
    saved = [delimiter.join(f'"{cell}"' if "," in cell else cell for cell in row) for row in ROWS]
    path = tmp_path / "table.csv"
    path.write_bytes("\r\n".join([saved[0], "", delimiter, *saved[1:]]).encode(encoding))
    assert read_rows(path) == list(zip((1, 4, 5), ROWS, strict=True))


def test_a_list_with_a_stray_comma_has_one_column(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("Brno\nPraha, hlavní nádraží\nKolín\n", encoding="utf-8")
    assert [cells for _, cells in read_rows(path)][1] == ["Praha, hlavní nádraží"]


def test_quotation_marks_in_plain_tsv_stay(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text('"Stop," he said.\tStůj.\n', encoding="utf-8")
    assert read_rows(path) == [(1, ['"Stop," he said.', "Stůj."])]


def test_an_unclosed_quote_names_its_line(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text('a,b\nc,d\ne,f\n"g,h\n')
    with pytest.raises(DragomanError, match="line 4"):
        read_rows(path)


def test_a_binary_file_is_refused(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_bytes(b"PK\3\4\0\0" + bytes(range(256)))
    with pytest.raises(DragomanError, match="not a text file"):
        read_text(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_stream_keeps_every_line(monkeypatch, encoding, shift):
    monkeypatch.setattr(lines, "BLOCK_BYTES", 1000)
    written = ["x" * shift] + ["Příliš žluťoučký kůň"] * 5000
    stream = io.BytesIO("\r\n".join(written).encode(encoding))
    assert list(lines.stream_lines(stream, "text")) == written
