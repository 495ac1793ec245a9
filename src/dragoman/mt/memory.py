"""Translations that are known word for word, which answer before any model."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from dragoman.languages import LANGUAGES, Language, other_language
from dragoman.models.cache import ModelCache
from dragoman.mt.gender import is_feminine
from dragoman.mt.model_text import to_model_text, without_punctuation
from dragoman.mt.pairs import CORPUS_SLOT, Pair, corpus_files, read_corpus

# Raise it when the entries come to be made in another way.
_FORMAT = 1
_TABLE = "CREATE TABLE phrases (language, words, source, target)"
_INDEX = "CREATE INDEX by_words ON phrases (language, words)"


class PhraseMemory:
    def __init__(self, database: Path | None = None) -> None:
        self._added: dict[tuple[Language, str], list[tuple[str, str]]] = {}
        self._corpus = database and sqlite3.connect(
            f"{database.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )

    @classmethod
    def of_corpus(cls, models: ModelCache) -> "PhraseMemory":
        def build(folder: Path) -> None:
            _store(read_corpus(), folder / "phrases.db")

        return cls(models.derive("phrase-memory", [_FORMAT, *corpus_files()], build) / "phrases.db")

    def use(self, pairs: Iterable[Pair]) -> None:
        """In place of those given before. They answer before the corpus, the latest first."""
        added: dict[tuple[Language, str], list[tuple[str, str]]] = {}
        for pair in pairs:
            for language in LANGUAGES:
                source, target = _entry(pair, language)
                key = (language, without_punctuation(source))
                added.setdefault(key, []).insert(0, (source, target))
        self._added = added

    def look_up(self, model_text: str, language: Language) -> str | None:
        """The translation, with its capitals and with the slots of `model_text`."""
        key = (language, without_punctuation(model_text))
        entries = self._added.get(key, [])
        if self._corpus:
            query = (
                "SELECT source, target FROM phrases WHERE language = ? AND words = ? ORDER BY rowid"
            )
            entries = entries + self._corpus.execute(query, key).fetchall()
        return next((target for source, target in entries if _fits(model_text, source)), None)


def _fits(heard: str, source: str) -> bool:
    """The same words may differ by a mark: "No, parking here." and "No parking here?"."""
    if heard[-1] in ".?!" and heard.endswith("?") != source.endswith("?"):
        return False
    answers = [bool(re.match(r"(?:no|ne)[,.!] ", text)) for text in (heard, source)]
    return answers[0] == answers[1] or heard == without_punctuation(heard)


def _entry(pair: Pair, language: Language) -> tuple[str, str]:
    """Slots are labelled as `Slotted` labels them: by kind, in the order of the source."""
    labels: dict[tuple[str, int], str] = {}

    def labelled(text: str, is_source: bool) -> str:
        seen: Counter[str] = Counter()

        def label(slot: re.Match[str]) -> str:
            kind, name, role = slot[1].lower(), slot[1] + slot[2], slot[3]
            seen[name] += 1
            earlier = sum(label[:-1] == kind for label in labels.values())
            label = labels.setdefault((name, seen[name]), f"{kind}{earlier + 1}")
            has_role = role in ("to", "in", "from") if is_source else role
            return f"{{{label}}}" + (f":{role}" if has_role else "")

        return CORPUS_SLOT.sub(label, text) if "{" in text else text

    source = to_model_text(labelled(pair.side(language), is_source=True))
    return source, labelled(pair.side(other_language(language)), is_source=False)


def _store(pairs: Sequence[Pair], database: Path) -> None:
    # Some of the corpus's English is a foreigner's, fit to be understood but not to be spoken.
    # Such a sentence nearly always sets two words side by side that no other sentence does.
    neighbours = [list(pairwise(re.findall(r"[\w']+", pair.english.lower()))) for pair in pairs]
    counts = Counter(two for row in neighbours for two in row)
    usable = {
        "en": [pair for pair in pairs if not is_feminine(pair.czech)],
        "cs": [
            pair
            for pair, row in zip(pairs, neighbours, strict=True)
            if len(row) < 2 or all(counts[two] > 1 for two in row)
        ],
    }
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(_TABLE)
        for language in LANGUAGES:
            entries = Counter(_entry(pair, language) for pair in usable[language])
            connection.executemany(
                "INSERT INTO phrases VALUES (?, ?, ?, ?)",
                (
                    (language, without_punctuation(source), source, target)
                    for (source, target), _ in entries.most_common()
                ),
            )
        connection.execute(_INDEX)
