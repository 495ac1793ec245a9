"""Which node took a call, and when its words were erased."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("calls", sa.Column("node", sa.String(32)))
    op.add_column("calls", sa.Column("erased_at", sa.DateTime))
