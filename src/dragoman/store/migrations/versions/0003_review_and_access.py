"""Review, search, what operators teach the line, and who may use the console."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from dragoman.store.lanes import lane_of
from dragoman.store.word_index import indexed_words

revision = "0003"
down_revision = "0002"

_ADD = "INSERT INTO turn_index (rowid, words) VALUES (new.id, new.words);"
_DROP = "INSERT INTO turn_index (turn_index, rowid, words) VALUES ('delete', old.id, old.words);"
_WORD_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE turn_index USING fts5"
        "(words, content=turns, content_rowid=id, detail=none, columnsize=0)",
        "INSERT INTO turn_index (turn_index) VALUES ('rebuild')",
        f"CREATE TRIGGER turn_added AFTER INSERT ON turns BEGIN {_ADD} END",
        f"CREATE TRIGGER turn_dropped AFTER DELETE ON turns BEGIN {_DROP} END",
        f"CREATE TRIGGER turn_changed AFTER UPDATE OF words ON turns BEGIN {_DROP} {_ADD} END",
    ],
    "postgresql": ["CREATE INDEX turn_index ON turns USING gin (to_tsvector('simple', words))"],
}


def upgrade() -> None:
    op.add_column("calls", sa.Column("excluded_by", sa.String(64)))
    op.add_column("calls", sa.Column("kept_since", sa.DateTime))
    op.add_column("turns", sa.Column("day", sa.Date))
    op.add_column("turns", sa.Column("words", sa.Text))
    op.add_column("turns", sa.Column("lane", sa.Integer))
    op.add_column("turns", sa.Column("claimed_by", sa.String(64)))
    op.add_column("turns", sa.Column("claimed_until", sa.DateTime))
    op.add_column("turns", sa.Column("version", sa.Integer, nullable=False, server_default="0"))
    _fill_in()
    op.create_index("ix_calls_caller_suffix", "calls", ["caller_suffix"])
    op.create_index("calls_by_end", "calls", ["end_reason", "started_at"])
    op.create_index("turns_by_day", "turns", ["day", "delay_ms", "outcome"])
    op.create_index("turns_by_lane", "turns", ["lane", "id"])
    op.create_index("turns_by_language", "turns", ["language", "id"])
    op.create_index("turns_by_outcome", "turns", ["outcome", "id"])
    for statement in _WORD_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
    _create_teaching_tables()
    _create_access_tables()


def _fill_in() -> None:
    database, tables = op.get_bind(), sa.MetaData()
    calls, turns = (sa.Table(name, tables, autoload_with=database) for name in ("calls", "turns"))
    database.execute(calls.update().values(kept_since=datetime.now(UTC).replace(tzinfo=None)))
    old = sa.select(turns, calls.c.started_at).join(calls).order_by(turns.c.id).limit(5000)
    update, done = turns.update().where(turns.c.id == sa.bindparam("turn")), 0
    while rows := database.execute(old.where(turns.c.id > done)).all():
        changes = [
            {
                "turn": row.id,
                "day": row.started_at.date(),
                "words": indexed_words(row),
                "lane": lane_of(row.call_id, row),
            }
            for row in rows
        ]
        database.execute(update, changes)
        done = rows[-1].id


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _part_of(name: str, kind: Any, whole: str, is_key: bool = True) -> sa.Column[Any]:
    reference = sa.ForeignKey(whole, ondelete="CASCADE")
    return sa.Column(name, kind, reference, nullable=False, primary_key=is_key)


def _create_teaching_tables() -> None:
    op.create_table(
        "edits",
        _part_of("turn_id", sa.Integer, "turns.id"),
        _required("version", sa.Integer, primary_key=True),
        _required("author", sa.String(64)),
        _required("saved_at", sa.DateTime, index=True),
        _required("transcript", sa.Text),
        _required("translation", sa.Text),
        _required("is_excluded", sa.Boolean),
        sa.Column("is_acceptable", sa.Boolean),
        sa.Column("word_errors", sa.Integer),
        sa.Column("word_count", sa.Integer),
    )
    op.create_table(
        "phrases",
        _part_of("turn_id", sa.Integer, "turns.id"),
        _required("english", sa.Text),
        _required("czech", sa.Text),
        _required("approved_by", sa.String(64)),
        _required("approved_at", sa.DateTime),
    )
    op.create_table(
        "models",
        _required("name", sa.String(64), primary_key=True),
        _required("language", sa.String(2)),
        _required("author", sa.String(64)),
        _required("started_at", sa.DateTime),
        _required("state", sa.String(16)),
        _required("progress", sa.Float),
        _required("note", sa.Text),
        sa.Column("figures", sa.JSON),
        sa.Column("promoted_at", sa.DateTime),
    )
    op.create_table(
        "model_calls",
        _part_of("call_id", sa.String(32), "calls.id"),
        _part_of("model", sa.String(64), "models.name"),
    )
    texts = ("first_system", "second_system", "source", "first", "second")
    op.create_table(
        "comparisons",
        _required("id", sa.Integer, primary_key=True),
        *(_required(name, sa.Text) for name in texts),
        _required("is_swapped", sa.Boolean),
        sa.Column("judge", sa.String(64)),
        sa.Column("better", sa.Integer),
        sa.Column("first_acceptable", sa.Boolean),
        sa.Column("second_acceptable", sa.Boolean),
    )


def _create_access_tables() -> None:
    op.create_table(
        "users",
        _required("name", sa.String(64), primary_key=True),
        _required("role", sa.String(16)),
        _required("password_hash", sa.Text),
        sa.Column("signed_in_at", sa.DateTime),
    )
    op.create_table(
        "tokens",
        _required("digest", sa.String(64), primary_key=True),
        _part_of("name", sa.String(64), "users.name", is_key=False),
        _required("kind", sa.String(16)),
        _required("expires_at", sa.DateTime),
    )
    op.create_table(
        "attempts",
        _required("id", sa.Integer, primary_key=True),
        _required("name_digest", sa.String(64)),
        _required("address", sa.String(64)),
        _required("at", sa.DateTime),
    )
    op.create_table(
        "access_log",
        _required("id", sa.Integer, primary_key=True),
        _required("at", sa.DateTime),
        _required("who", sa.String(64)),
        _required("action", sa.Text),
        sa.Column("call_id", sa.String(32), index=True),
    )
