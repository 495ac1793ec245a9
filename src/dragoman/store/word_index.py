"""Finding turns by their words: FTS5 in SQLite, a GIN index in PostgreSQL."""

import re
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    column,
    func,
    literal_column,
    select,
    table,
)

from dragoman.names.letters import fold
from dragoman.store.database import Record
from dragoman.store.records import TurnRecord
from dragoman.store.schema import turns

# Shorter beginnings would match too many words.
_SHORTEST_PREFIX = 4
_MOST_WORDS = 12
_COMMON_FROM = 2000
_INDEX = table("turn_index", column("rowid"), column("turn_index"))

Query = Select[*tuple[Any, ...]]


def indexed_words(turn: TurnRecord | Record, *corrections: str) -> str | None:
    """None where no words are kept. The language and the outcome count as words."""
    texts = [text for text in (turn.heard, turn.translation, *corrections) if text is not None]
    tags = _tags(turn.language, turn.outcome)
    return " ".join([*_words(" ".join(texts)), *tags]) if texts else None


def holding(
    database: Connection, query: Query, text: str, *tags: str | None
) -> tuple[Query, ColumnElement[int]]:
    """A query of turns, narrowed to those with all the words, and the id to order it by."""
    if not (words := _words(text)[:_MOST_WORDS]):
        return query.where(turns.c.id < 0), turns.c.id
    prefixes = {word for word in words if len(word) >= _SHORTEST_PREFIX}
    words += _tags(*tags)
    if database.dialect.name == "sqlite":
        wanted = " ".join(f'"{word}"' + "*" * (word in prefixes) for word in words)
        query = query.join(_INDEX, _INDEX.c.rowid == turns.c.id)
        return query.where(_INDEX.c.turn_index.match(wanted)), _INDEX.c.rowid
    wanted = " & ".join(word + ":*" * (word in prefixes) for word in words)
    plain: ColumnElement[str] = literal_column("'simple'")
    matches = func.to_tsvector(plain, turns.c.words).bool_op("@@")(func.to_tsquery(plain, wanted))
    # The planner can't tell how rare a prefix is, and would read the whole table for a rare one.
    database.exec_driver_sql("SET LOCAL enable_seqscan = off")
    few = database.scalars(select(turns.c.id).where(matches).limit(_COMMON_FROM)).all()
    return query.where(turns.c.id.in_(few) if len(few) < _COMMON_FROM else matches), turns.c.id


def purge_index(database: Connection) -> None:
    """FTS5 only marks words as deleted until its parts are merged."""
    if database.dialect.name == "sqlite":
        database.execute(_INDEX.insert().values(turn_index="optimize"))


def _words(text: str) -> list[str]:
    """Each once, without capitals or accents."""
    return list(dict.fromkeys(re.findall(r"[^\W_]+", fold(text))))


def _tags(*names: str | None) -> list[str]:
    return ["zq" + "".join(_words(name)) for name in names if name]
