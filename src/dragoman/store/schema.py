"""The tables as they are today. A change here needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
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
    Column("caller_suffix", String(3)),
    Column("ended_at", _UtcTime),
    Column("end_reason", String(32)),
    Column("node", String(32)),
    Column("erased_at", _UtcTime),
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
    UniqueConstraint("call_id", "number", name="turns_order"),
)
