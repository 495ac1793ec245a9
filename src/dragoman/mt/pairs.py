"""Files of English and Czech sentence pairs."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from dragoman.mt.model_text import ROLES, SLOT_KINDS, to_model_text, without_punctuation

CORPUS_SLOT = re.compile(rf"\{{({'|'.join(SLOT_KINDS).upper()})(\d?)(?::({'|'.join(ROLES)}))?\}}")


@dataclass(frozen=True)
class Pair:
    english: str
    czech: str

    @property
    def is_development(self) -> bool:
        """One pair in a hundred, never trained on. The choice stays put as the corpus grows."""
        words = without_punctuation(to_model_text(self.english))
        return len(words.split()) > 3 and zlib.crc32(words.encode()) % 100 == 0


def read_pairs(path: Path) -> list[Pair]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [Pair(*row) for row in rows if len(row) == 2]
