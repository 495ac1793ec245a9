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
from dragoman.store.schema import turns

# Shorter beginnings would match too many words.
_SHORTEST_PREFIX = 4
_MOST_WORDS = 12
_COMMON_FROM = 2000
_INDEX = table("turn_index", column("rowid"), column("turn_index"))

Query = Select[*tuple[Any, ...]]


def indexed_words(*texts: str | None) -> str | None:
    """Each word once, without capitals or accents."""
    if all(text is None for text in texts):
        return None
    words = re.findall(r"[^\W_]+", fold(" ".join(filter(None, texts))))
    return " ".join(dict.fromkeys(words))


def holding(database: Connection, query: Query, text: str) -> tuple[Query, ColumnElement[int]]:
    """A query of turns, narrowed to those with all the words, and the id to order it by."""
    words = (indexed_words(text) or "").split()[:_MOST_WORDS]
    if not words:
        return query.where(turns.c.id < 0), turns.c.id
    if database.dialect.name == "sqlite":
        wanted = " ".join(f'"{word}"' + "*" * (len(word) >= _SHORTEST_PREFIX) for word in words)
        query = query.join(_INDEX, _INDEX.c.rowid == turns.c.id)
        return query.where(_INDEX.c.turn_index.match(wanted)), _INDEX.c.rowid
    wanted = " & ".join(word + ":*" * (len(word) >= _SHORTEST_PREFIX) for word in words)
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
