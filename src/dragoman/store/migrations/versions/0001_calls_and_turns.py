"""Calls and turns."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "calls",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("started_at", sa.DateTime, nullable=False, index=True),
        sa.Column("caller_hash", sa.String(64), index=True),
        sa.Column("caller_suffix", sa.String(3)),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("end_reason", sa.String(32)),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("call_id", sa.String(32), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("start_s", sa.Float, nullable=False),
        sa.Column("end_s", sa.Float, nullable=False),
        sa.Column("language", sa.String(2), nullable=False),
        sa.Column("outcome", sa.String(32), nullable=False),
        sa.Column("delay_ms", sa.Float, nullable=False),
        sa.Column("stage_ms", sa.JSON, nullable=False),
        sa.Column("models", sa.JSON, nullable=False),
        sa.Column("recognition_confidence", sa.Float),
        sa.Column("translation_confidence", sa.Float),
        sa.Column("heard", sa.Text),
        sa.Column("translation", sa.Text),
        sa.Column("audio_path", sa.Text),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name="turns_call", ondelete="CASCADE"),
        sa.UniqueConstraint("call_id", "number", name="turns_order"),
    )
