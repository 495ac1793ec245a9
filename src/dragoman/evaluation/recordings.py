"""A test set of recordings: a table beside them, or the corpus's test split."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from dragoman.audio.files import check_audio
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES, Language
from dragoman.store.corpus import utterances
from dragoman.store.database import Store
from dragoman.store.headed_table import read_table
from dragoman.text.normalize import normalize

_REQUIRED = {name: (name,) for name in ("file", "text")}
_OPTIONAL = {name: (name,) for name in ("translation", "language", "names", "split")}


@dataclass(frozen=True)
class Recording:
    """`names` are the places that are said, in Czech spelling; None where nobody listed them."""

    path: Path
    text: str
    translation: str
    language: Language = "en"
    names: tuple[str, ...] | None = None


def read_manifest(
    path: Path, language: Language = "en", split: str | None = None
) -> list[Recording]:
    """A table with the columns `file` and `text`. `split` counts where it has such a column."""
    recordings = []
    for line, row in read_table(path, _REQUIRED, _OPTIONAL)[1]:
        if (its := cast(Language, row.get("language", "").lower() or language)) not in LANGUAGES:
            raise DragomanError(f"{path}, line {line}: the language must be en or cs, not {its}")
        if not row["file"] or not normalize(row["text"], its):
            raise DragomanError(f"{path}, line {line}: a row needs a file and its text")
        listed = tuple(filter(None, map(str.strip, row.get("names", "").split("|"))))
        if split is None or row.get("split", split).lower() == split:
            file, translation = path.parent / row["file"], row.get("translation", "")
            names = listed if "names" in row else None
            recordings.append(Recording(file, row["text"], translation, its, names))
    return _checked(recordings, f"{path} has no row of the {split} split")


def find_manifest(test_set: Path) -> Path:
    if not test_set.is_dir():
        return test_set
    tables = [path for path in test_set.iterdir() if path.suffix.lower() in (".tsv", ".csv")]
    if len(tables := [path for path in tables if path.stem == "manifest"] or tables) != 1:
        raise DragomanError(f"{test_set} holds {len(tables)} tables; name the one to use")
    return tables[0]


def corpus_test_split(settings: Settings) -> list[Recording]:
    recordings = [
        Recording(said.audio, said.text, said.translation, said.language)
        for said in utterances(Store.existing(settings))
        if said.split == "test" and said.audio and normalize(said.text, said.language)
    ]
    return _checked(recordings, "the corpus's test split has no reviewed recordings yet")


def _checked(recordings: list[Recording], if_none: str) -> list[Recording]:
    if not recordings:
        raise DragomanError(if_none)
    check_audio([recording.path for recording in recordings])
    return recordings
