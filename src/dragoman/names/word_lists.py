"""The package's data files, and the ordinary words among which names must be told apart."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from dragoman.languages import Language
from dragoman.names.letters import Word

FOLDER = Path(__file__).parent


def read_list(path: Path) -> list[list[str]]:
    """The rows under the header of a table that this package wrote."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:] if line]


def write_list(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    lines = ["\t".join(header.split()), *("\t".join(map(str, row)) for row in rows)]
    # A running service may read the list at any moment.
    draft = path.with_suffix(".new")
    draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
    draft.replace(path)


def ordinary_words_path(language: Language) -> Path:
    return FOLDER / f"ordinary-{language}.txt"


@cache
def ordinary_words(language: Language) -> frozenset[str]:
    """The words that the travel corpus writes in lower case, without diacritics."""
    return frozenset(ordinary_words_path(language).read_text(encoding="utf-8").split())


def are_ordinary(words: Iterable[Word], language: Language) -> bool:
    known = ordinary_words(language)
    return all(
        (word.folded in known or word.text.isdigit()) and (language == "cs" or word.text.isascii())
        for word in words
    )
