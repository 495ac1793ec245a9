"""Files of English and Czech sentence pairs."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from dragoman.corpus_files import CORPUS as CORPUS
from dragoman.corpus_files import corpus_files as corpus_files
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.mt.model_text import ROLES, SLOT_KINDS, to_model_text, without_punctuation
from dragoman.text.tables import Row, read_rows

CORPUS_SLOT = re.compile(rf"\{{({'|'.join(SLOT_KINDS).upper()})(\d?)(?::({'|'.join(ROLES)}))?\}}")

_MAX_LENGTH = 600
_HEADINGS = (
    re.compile(
        r"(?i)\W*(?:en|eng|english|anglicky|angličtina)(?:[ _](?:text|sentence|phrase))?\W*"
    ),
    re.compile(r"(?i)\W*(?:cs|cz|ces|czech|česky|čeština)(?:[ _](?:text|sentence|phrase))?\W*"),
)
_CZECH_LETTER = re.compile("[áčďéěíňóřšťúůýž]")


@dataclass(frozen=True)
class Pair:
    english: str
    czech: str

    def side(self, language: Language) -> str:
        return self.english if language == "en" else self.czech

    @property
    def is_development(self) -> bool:
        """One pair in a hundred, never trained on. The choice stays put as the corpus grows."""
        words = without_punctuation(to_model_text(self.english))
        return len(words.split()) > 3 and zlib.crc32(words.encode()) % 100 == 0


def read_corpus() -> list[Pair]:
    """The project's own files, which its tests hold to the rules of `read_pairs`."""
    lines = (line for path in corpus_files() for line in path.read_text("utf-8").splitlines())
    return [Pair(*row) for line in lines if len(row := line.split("\t")) == 2]


def read_pairs(path: Path) -> list[Pair]:
    """A user's table: two columns in either order, or any number under a header."""
    rows, columns = _body(read_rows(path), path)
    pairs = []
    for line, cells in rows:
        pair = Pair(*(" ".join(cells[at].split()) if at < len(cells) else "" for at in columns))
        if fault := _fault(pair):
            raise DragomanError(f"{path}, line {line}: {fault}")
        pairs.append(pair)
    if not pairs:
        raise DragomanError(f"{path} holds no pairs: it needs a column of English and one of Czech")
    return pairs


def _body(rows: list[Row], path: Path) -> tuple[list[Row], list[int]]:
    """The rows of pairs, and the positions of the English and the Czech column."""
    for number, (_, cells) in enumerate(rows[:10]):
        columns = [
            at for name in _HEADINGS for at, cell in enumerate(cells) if name.fullmatch(cell)
        ]
        # "English, Anglicky" is a pair, and names one language twice.
        if len(columns) == 2 and all(any(map(name.fullmatch, cells)) for name in _HEADINGS):
            width = len(cells)
            _refuse_wide_rows(rows[number + 1 :], set(range(width)), path)
            return [row for row in rows[number + 1 :] if row[1] != cells], columns
    # A title has one cell.
    start = next((at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), len(rows))
    rows = rows[start:]
    if not rows:
        return [], []
    columns = [at for at, cell in enumerate(rows[0][1]) if cell][:2]
    _refuse_wide_rows(rows, set(columns), path)
    first, second = (
        sum(len(_CZECH_LETTER.findall("".join(cells[at : at + 1]).lower())) for _, cells in rows)
        for at in columns
    )
    if [rows[0][1][at].lower() for at in columns] == ["source", "target"]:
        rows = rows[1:]
    return rows, columns[::-1] if first > second else columns


def _refuse_wide_rows(rows: list[Row], columns: set[int], path: Path) -> None:
    for line, cells in rows:
        if any(cell for at, cell in enumerate(cells) if at not in columns):
            raise DragomanError(
                f"{path}, line {line}: too many columns. Quote sentences that hold the separator, "
                'or head the two columns "english" and "czech".'
            )


def _fault(pair: Pair) -> str | None:
    slots = []
    for name, text in (("English", pair.english), ("Czech", pair.czech)):
        if not text:
            return f"the {name} is missing"
        if len(text) > _MAX_LENGTH:
            return f"the {name} is over {_MAX_LENGTH} characters; give a sentence or two a row"
        if stray := re.search(r"\{[^{}]*\}?|\}", CORPUS_SLOT.sub("", text)):
            known = ", ".join(f"{{{kind.upper()}}}" for kind in SLOT_KINDS)
            return f"{stray[0]} is not a slot; there are {known}, with a role as in {{PLACE:to}}"
        slots.append(Counter(kind + number for kind, number, _ in CORPUS_SLOT.findall(text)))
    if odd := (slots[0] - slots[1]) + (slots[1] - slots[0]):
        return f"the slot {{{next(iter(odd))}}} must stand on both sides, and equally often"
    return None
