"""The corpus: reviewed turns, and the part of it that each call belongs to."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlalchemy import func, or_, select

from dragoman.languages import Language
from dragoman.store.database import Store
from dragoman.store.review import TURNS, one_line
from dragoman.store.schema import IN_CORPUS, LATEST_EDIT, calls, edits, turns

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")


@dataclass(frozen=True)
class Utterance:
    call_id: str
    number: int
    language: Language
    text: str
    translation: str
    # What the line made of it, if it came in a call.
    heard: str | None
    audio: Path | None
    is_reviewed: bool

    @property
    def speaker(self) -> str:
        return f"{self.call_id}-{self.language}"

    @property
    def id(self) -> str:
        return f"{self.speaker}-{self.number:05}"

    @property
    def split(self) -> Split:
        return split_of(self.call_id)


def split_of(call_id: str) -> Split:
    """Eight calls in ten, one and one. It depends on the id alone, so it never changes."""
    tenth = int.from_bytes(hashlib.sha256(call_id.encode()).digest()[:8]) % 10
    return SPLITS[max(0, tenth - 7)]


def utterances(
    store: Store, language: Language | None = None, unreviewed: bool = False
) -> Iterator[Utterance]:
    """In the order of their ids, from one moment's state of the database."""
    is_raw = (turns.c.version == 0) & (turns.c.heard != "") & calls.c.excluded_by.is_(None)
    query = TURNS.where(or_(IN_CORPUS, is_raw) if unreviewed else IN_CORPUS)
    query = query.where(turns.c.language == language) if language else query
    query = query.order_by(turns.c.call_id, turns.c.language, turns.c.number)
    with store.engine.connect().execution_options(yield_per=500) as database:
        for row in database.execute(query):
            is_reviewed = row.transcript is not None
            yield Utterance(
                row.call_id,
                row.number,
                row.language,
                row.transcript if is_reviewed else one_line(row.heard),
                row.corrected_translation if is_reviewed else one_line(row.translation or ""),
                row.heard,
                store.shared / row.audio_path if row.audio_path else None,
                is_reviewed,
            )


def sizes(store: Store) -> tuple[Counter[tuple[Language, Split]], Counter[tuple[Language, Split]]]:
    """Reviewed recordings, and their seconds."""
    length = func.sum(turns.c.end_s - turns.c.start_s)
    by_call = (
        select(turns.c.call_id, turns.c.language, func.count(), length)
        .select_from(turns.join(calls).join(edits, LATEST_EDIT))
        .where(IN_CORPUS, turns.c.audio_path.is_not(None))
        # It makes SQLite begin with the few edits, and not with all the turns.
        .where(turns.c.id.in_(select(edits.c.turn_id)))
        .group_by(turns.c.call_id, turns.c.language)
    )
    counts: Counter[tuple[Language, Split]] = Counter()
    seconds = counts.copy()
    for call_id, language, count, length_s in store.rows(by_call):
        counts[language, split_of(call_id)] += count
        seconds[language, split_of(call_id)] += round(length_s)
    return counts, seconds
