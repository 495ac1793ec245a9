"""Tables with named columns, in and out of spreadsheets."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.store.review import one_line
from dragoman.text.tables import read_rows

Headings = Mapping[str, Sequence[str]]

_FORMULA = r"'*[=+\-@]"


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula. Reading takes the mark off."""
    return f"'{text}" if re.match(_FORMULA, text) else text


def read_table(
    path: Path, required: Headings, optional: Headings
) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """The columns' names, and each row with its line. A column may go by several headings."""
    known = {heading: name for name, some in {**required, **optional}.items() for heading in some}

    def names_in(cells: list[str]) -> list[str]:
        return [known.get(re.sub(r"[\W_]+", " ", cell).strip().lower(), cell) for cell in cells]

    lines = iter(read_rows(path))
    header = next((n for _, cells in lines if required.keys() <= set(n := names_in(cells))), None)
    if not header:
        raise DragomanError(f"{path} needs a header with these columns: {', '.join(required)}")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise DragomanError(f"{path} has more than one column for {twice[0]}")
    rows = []
    for line, cells in lines:
        if any(cell for at, cell in enumerate(cells) if at >= len(header) or not header[at]):
            raise DragomanError(f"{path}, line {line}: a cell stands under no heading")
        if names_in(cells) != header and not cells[0].startswith("# "):
            texts = (re.sub(f"^'(?={_FORMULA})", "", one_line(cell)) for cell in cells)
            rows.append((line, dict.fromkeys(header, "") | dict(zip(header, texts, strict=False))))
    if not rows:
        raise DragomanError(f"{path} has no rows under its header")
    return header, rows
