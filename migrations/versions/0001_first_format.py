"""The first format of the database."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("PRAGMA application_id = 0x4C4B4250")
    op.create_table(
        "adjacency",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "answers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("facts", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "meta",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "relation_type",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("inverse", sa.Integer(), nullable=False),
        sa.Column("relation_group", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("rows_read", sa.Integer(), nullable=False),
        sa.Column("skipped", sa.Text(), nullable=False),
        sa.Column("relations", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "word",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("zipf", sa.Float(), nullable=False),
        sa.Column("noun_votes", sa.Integer(), nullable=False),
        sa.Column("verb_votes", sa.Integer(), nullable=False),
        sa.Column("adjective_votes", sa.Integer(), nullable=False),
        sa.Column("adverb_votes", sa.Integer(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.Column("headword", sa.Boolean(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=False),
        sa.Column("pt_pt", sa.Text(), nullable=True),
        sa.Column("pt_br", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "word_by_variety",
        "word",
        ["id"],
        unique=False,
        sqlite_where=sa.text("pt_pt IS NOT NULL OR pt_br IS NOT NULL OR labels >= 4"),
    )
    op.create_table(
        "definition",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("word", sa.Integer(), nullable=False),
        sa.Column("source", sa.Integer(), nullable=False),
        sa.Column("pos", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source"],
            ["source.id"],
        ),
        sa.ForeignKeyConstraint(
            ["word"],
            ["word.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("definition_by_word", "definition", ["word"], unique=False)
    op.create_table(
        "relation",
        sa.Column("a", sa.Integer(), nullable=False),
        sa.Column("type", sa.Integer(), nullable=False),
        sa.Column("b", sa.Integer(), nullable=False),
        sa.Column("pos_a", sa.Integer(), nullable=False),
        sa.Column("pos_b", sa.Integer(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.Column("sources", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["a"],
            ["word.id"],
        ),
        sa.ForeignKeyConstraint(
            ["b"],
            ["word.id"],
        ),
        sa.ForeignKeyConstraint(
            ["type"],
            ["relation_type.id"],
        ),
        sa.PrimaryKeyConstraint("a", "type", "b"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "spelling",
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("word", sa.Integer(), nullable=False),
        sa.Column("unaccented", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["word"],
            ["word.id"],
        ),
        sa.PrimaryKeyConstraint("form"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "spelling_by_unaccented",
        "spelling",
        ["unaccented"],
        unique=False,
        sqlite_where=sa.text("unaccented IS NOT NULL"),
    )
    op.create_index("spelling_by_word", "spelling", ["word"], unique=False)
    op.create_table(
        "synset",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("pos", sa.Integer(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=True),
        sa.Column("english", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["source"],
            ["source.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("synset_by_key", "synset", ["key"], unique=False)
    op.create_table(
        "synset_link",
        sa.Column("a", sa.Integer(), nullable=False),
        sa.Column("type", sa.Integer(), nullable=False),
        sa.Column("b", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["a"],
            ["synset.id"],
        ),
        sa.ForeignKeyConstraint(
            ["b"],
            ["synset.id"],
        ),
        sa.ForeignKeyConstraint(
            ["type"],
            ["relation_type.id"],
        ),
        sa.PrimaryKeyConstraint("a", "type", "b"),
        sqlite_with_rowid=False,
    )
    op.create_index("synset_link_by_b", "synset_link", ["b"], unique=False)
    op.create_table(
        "synset_member",
        sa.Column("synset", sa.Integer(), nullable=False),
        sa.Column("word", sa.Integer(), nullable=False),
        sa.Column("weight", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["synset"],
            ["synset.id"],
        ),
        sa.ForeignKeyConstraint(
            ["word"],
            ["word.id"],
        ),
        sa.PrimaryKeyConstraint("synset", "word"),
        sqlite_with_rowid=False,
    )
    op.create_index("synset_member_by_word", "synset_member", ["word"], unique=False)
    op.execute(
        """
        CREATE VIEW attestation AS
        SELECT a.word AS a, relation_type.name AS relation, b.word AS b,
               relation.votes AS votes, source.name AS source
        FROM relation
        JOIN word AS a ON a.id = relation.a
        JOIN word AS b ON b.id = relation.b
        JOIN relation_type ON relation_type.id = relation.type
        JOIN source ON relation.sources & (1 << source.id)
        """
    )
