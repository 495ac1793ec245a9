"""The tables as they are today. A change here needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)


class _UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


metadata = MetaData()

calls = Table(
    "calls",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("started_at", _UtcTime, nullable=False, index=True),
    Column("caller_hash", String(64), index=True),
    Column("caller_suffix", String(3), index=True),
    Column("ended_at", _UtcTime),
    Column("end_reason", String(32)),
    Column("node", String(32)),
    Column("erased_at", _UtcTime),
    Column("excluded_by", String(64)),
    # For a call from before anything expired: when its time began to run.
    Column("kept_since", _UtcTime),
    Index("calls_by_end", "end_reason", "started_at"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column(
        "call_id", ForeignKey("calls.id", name="turns_call", ondelete="CASCADE"), nullable=False
    ),
    Column("number", Integer, nullable=False),
    Column("start_s", Float, nullable=False),
    Column("end_s", Float, nullable=False),
    Column("language", String(2), nullable=False),
    Column("outcome", String(32), nullable=False),
    Column("delay_ms", Float, nullable=False),
    Column("stage_ms", JSON, nullable=False),
    Column("models", JSON, nullable=False),
    Column("recognition_confidence", Float),
    Column("translation_confidence", Float),
    Column("heard", Text),
    Column("translation", Text),
    Column("audio_path", Text),
    # Of the call's start, in UTC.
    Column("day", Date),
    # All that may be searched for, as `word_index` folds it. None where no words are kept.
    Column("words", Text),
    # Where it waits for review, if it does.
    Column("lane", Integer),
    Column("claimed_by", String(64)),
    Column("claimed_until", _UtcTime),
    # That of its latest edit.
    Column("version", Integer, nullable=False, server_default="0"),
    UniqueConstraint("call_id", "number", name="turns_order"),
    Index("turns_by_day", "day", "delay_ms", "outcome"),
    Index("turns_by_lane", "lane", "id"),
    Index("turns_by_language", "language", "id"),
    Index("turns_by_outcome", "outcome", "id"),
)

edits = Table(
    "edits",
    metadata,
    Column("turn_id", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("author", String(64), nullable=False),
    Column("saved_at", _UtcTime, nullable=False, index=True),
    Column("transcript", Text, nullable=False),
    Column("translation", Text, nullable=False),
    Column("is_excluded", Boolean, nullable=False),
    # The verdict on the line's own translation.
    Column("is_acceptable", Boolean),
    # Only for turns of the random sample.
    Column("word_errors", Integer),
    Column("word_count", Integer),
)

phrases = Table(
    "phrases",
    metadata,
    Column("turn_id", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("english", Text, nullable=False),
    Column("czech", Text, nullable=False),
    Column("approved_by", String(64), nullable=False),
    Column("approved_at", _UtcTime, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("language", String(2), nullable=False),
    Column("author", String(64), nullable=False),
    Column("started_at", _UtcTime, nullable=False),
    Column("state", String(16), nullable=False),
    Column("progress", Float, nullable=False),
    Column("note", Text, nullable=False),
    Column("figures", JSON),
    Column("promoted_at", _UtcTime),
)

model_calls = Table(
    "model_calls",
    metadata,
    Column("call_id", ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True),
    Column("model", ForeignKey("models.name", ondelete="CASCADE"), primary_key=True),
)

comparisons = Table(
    "comparisons",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("first_system", Text, nullable=False),
    Column("second_system", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("first", Text, nullable=False),
    Column("second", Text, nullable=False),
    Column("is_swapped", Boolean, nullable=False),
    Column("judge", String(64)),
    # 1 or 2, or 0 where they are equal.
    Column("better", Integer),
    Column("first_acceptable", Boolean),
    Column("second_acceptable", Boolean),
)

users = Table(
    "users",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("role", String(16), nullable=False),
    Column("password_hash", Text, nullable=False),
    Column("signed_in_at", _UtcTime),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("name", ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
    Column("kind", String(16), nullable=False),
    Column("expires_at", _UtcTime, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name_digest", String(64), nullable=False),
    Column("address", String(64), nullable=False),
    Column("at", _UtcTime, nullable=False),
)

access_log = Table(
    "access_log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", _UtcTime, nullable=False),
    Column("who", String(64), nullable=False),
    Column("action", Text, nullable=False),
    Column("call_id", String(32), index=True),
)

LATEST_EDIT = (edits.c.turn_id == turns.c.id) & (edits.c.version == turns.c.version)
# For a join of all three tables.
IN_CORPUS = ~edits.c.is_excluded & calls.c.excluded_by.is_(None)
