"""Reading the text files and tables that users bring, as editors and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from dragoman.errors import DragomanError

Row = tuple[int, list[str]]

_DELIMITERS = "\t;,"
_SAMPLE_CHARACTERS = 20_000


def encoding_of(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1250, as the name of a codec."""
    from charset_normalizer import from_bytes  # Slow to import, and a call never needs it.

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1250"], threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise DragomanError(f"{name} is not a text file. Save it as text or CSV, in UTF-8.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def decode(data: bytes, name: str) -> str:
    """Text with accents composed, and a line feed for every kind of line end."""
    text = data.decode(encoding_of(data, name))
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path))


def read_rows(path: Path, delimiter: str | None = None) -> list[Row]:
    """Each row that is not empty, with the number of its first line and its cells trimmed.

    Without a delimiter, it is the tab, semicolon or comma that divides most rows; where none does,
    each line is one cell. A title or a header is a row like any other.
    """
    return parse_rows(read_text(path), str(path), delimiter)


def parse_rows(text: str, name: str, delimiter: str | None = None) -> list[Row]:
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):  # Excel's way to name the delimiter.
        delimiter, text = declared[1], text[declared.end() :]
    delimiter = delimiter or _likeliest_delimiter(text[:_SAMPLE_CHARACTERS])
    try:
        return _split(text, name, delimiter, quoted=True)
    except DragomanError:
        if delimiter != "\t":
            raise
        # Plain TSV has no quoting: there a cell may open with a quotation that it doesn't end with.
        return _split(text, name, delimiter, quoted=False)


def _likeliest_delimiter(sample: str) -> str:
    lines = [line for line in re.sub(r'"[^"\t]*"', "x", sample).split("\n") if line.strip()]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            return delimiter
    return "\t"


def _split(text: str, name: str, delimiter: str, quoted: bool) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, line_number = [], 1
    try:
        for cells in reader:
            if any(trimmed := [cell.replace("\xa0", " ").strip() for cell in cells]):
                rows.append((line_number, trimmed))
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise DragomanError(
            f"{name}, line {line_number}: {error}. Check the quotation marks of this row."
        ) from error
    # A delimiter at the end of every line makes no column.
    width = max((at + 1 for _, cells in rows for at, cell in enumerate(cells) if cell), default=0)
    return [(line_number, cells[:width]) for line_number, cells in rows]
