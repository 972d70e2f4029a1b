"""Senses, the answers that are probably wrong, and words by their sound.

The senses of an older database are induced once its schema is up to date: see env.py.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "doubtful",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("facts", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "sound",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("form", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sense",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("pos", sa.Integer(), nullable=False),
        sa.Column("members", sa.Text(), nullable=False),
        sa.Column("names", sa.Integer(), nullable=False),
        sa.Column("hypernyms", sa.Text()),
        sa.Column("definition", sa.Text()),
        sa.Column("definition_source", sa.Integer(), sa.ForeignKey("source.id")),
        sa.Column("offsets", sa.Text()),
        sa.Column("sources", sa.Integer(), nullable=False),
        sa.Column("confidence", sa.Integer(), nullable=False),
        sa.Column("example", sa.Text()),
        sa.Column("labels", sa.Text()),
        sa.Column("gender", sa.Text()),
        sa.Column("antonyms", sa.Text()),
        sa.Column("word_labels", sa.Text()),
        sa.Column("parents", sa.LargeBinary(), nullable=False),
        sa.Column("answers", sa.LargeBinary(), nullable=False),
    )
