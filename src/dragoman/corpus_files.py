"""Where the project's own training text lies."""

from pathlib import Path

# A wheel carries the corpus inside the package; a checkout has it at its root.
_IN_PACKAGE = Path(__file__).parent / "corpus"
CORPUS = _IN_PACKAGE if _IN_PACKAGE.is_dir() else Path(__file__).parents[2] / "corpus"


def corpus_files() -> list[Path]:
    return sorted(CORPUS.glob("*.tsv"))
