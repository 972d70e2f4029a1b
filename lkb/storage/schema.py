"""Today's tables. A change here needs a revision in migrations/, and `layout.REVISION`."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True)


meta = Table("meta", metadata, _key("key", Text), _required("value", Text))

source = Table(
    "source",
    metadata,
    _key("id", Integer),  # its bit in `relation.sources`
    Column("name", Text, nullable=False, unique=True),
    _required("rows_read", Integer),
    _required("skipped", Text),  # JSON: rows by reason
    _required("relations", Integer),
)

relation_type = Table(
    "relation_type",
    metadata,
    _key("id", Integer),
    _required("name", Text),
    _required("inverse", Integer),
    _required("relation_group", Text),
)

word = Table(
    "word",
    metadata,
    _key("id", Integer),  # from 0, the most common word first
    _required("word", Text),
    _required("zipf", Float),
    _required("noun_votes", Integer),
    _required("verb_votes", Integer),
    _required("adjective_votes", Integer),
    _required("adverb_votes", Integer),
    _required("votes", Integer),
    _required("headword", Boolean),
    _required("labels", Integer),
    Column("pt_pt", Text),  # null where it is `word`
    Column("pt_br", Text),
    Index(
        "word_by_variety",
        "id",
        sqlite_where=text("pt_pt IS NOT NULL OR pt_br IS NOT NULL OR labels >= 4"),
    ),
)

spelling = Table(
    "spelling",
    metadata,
    _key("form", Text),
    _required("word", ForeignKey("word.id")),
    Column("unaccented", Text),  # null where it is `form`
    Index("spelling_by_word", "word"),
    Index("spelling_by_unaccented", "unaccented", sqlite_where=text("unaccented IS NOT NULL")),
    sqlite_with_rowid=False,
)

# The lemmatiser's results for each spelling and each common form. Others are analysed when asked.
analysis = Table(
    "analysis",
    metadata,
    _key("form", Text),
    _required("words", Text),  # tab-separated, one for each of `entries`
    _required("entries", LargeBinary),
    Column("lemmas", Text),  # tab-separated, and null for a form that is not common
    sqlite_with_rowid=False,
)

relation = Table(
    "relation",
    metadata,
    _key("a", ForeignKey("word.id")),
    _key("type", ForeignKey("relation_type.id")),
    _key("b", ForeignKey("word.id")),
    _required("pos_a", Integer),
    _required("pos_b", Integer),
    _required("votes", Integer),
    _required("sources", Integer),
    sqlite_with_rowid=False,
)

# `relation` again, in both directions and ranked, so that a look-up reads one row.
answers = Table(
    "answers",
    metadata,
    _key("id", Integer),  # word * 256 + relation type
    _required("words", Text),
    _required("facts", LargeBinary),
)

# The same for the answers that are probably wrong, which look-ups leave out unless asked.
doubtful = Table(
    "doubtful",
    metadata,
    _key("id", Integer),
    _required("words", Text),
    _required("facts", LargeBinary),
)

# The commonest form of a well known word with each sound, for words that are spelled by ear.
sound = Table(
    "sound", metadata, _key("key", Text), _required("form", Text), sqlite_with_rowid=False
)

# `layout.StoredSense` describes the columns.
sense = Table(
    "sense",
    metadata,
    _key("id", Integer),  # word * 256 + its number
    _required("pos", Integer),
    _required("members", Text),
    _required("names", Integer),
    Column("hypernyms", Text),
    Column("definition", Text),
    Column("definition_source", ForeignKey("source.id")),
    Column("offsets", Text),
    _required("sources", Integer),
    _required("confidence", Integer),
    Column("example", Text),
    Column("labels", Text),
    Column("gender", Text),
    Column("antonyms", Text),
    Column("word_labels", Text),
    _required("parents", LargeBinary),
    _required("answers", LargeBinary),  # last, as it can be long and is seldom read
)

# `relation` again, as the columns of a compressed sparse row matrix.
adjacency = Table("adjacency", metadata, _key("name", Text), _required("data", LargeBinary))

synset = Table(
    "synset",
    metadata,
    _key("id", Integer),
    _required("source", ForeignKey("source.id")),
    _required("key", Text),
    _required("pos", Integer),
    Column("definition", Text),
    Column("english", Text),  # tab-separated
    Index("synset_by_key", "key"),
)

synset_member = Table(
    "synset_member",
    metadata,
    _key("synset", ForeignKey("synset.id")),
    _key("word", ForeignKey("word.id")),
    _required("weight", Float),
    Index("synset_member_by_word", "word"),
    sqlite_with_rowid=False,
)

synset_link = Table(
    "synset_link",
    metadata,
    _key("a", ForeignKey("synset.id")),
    _key("type", ForeignKey("relation_type.id")),
    _key("b", ForeignKey("synset.id")),
    Index("synset_link_by_b", "b"),
    sqlite_with_rowid=False,
)

definition = Table(
    "definition",
    metadata,
    _key("id", Integer),  # in the source's order
    _required("word", ForeignKey("word.id")),
    _required("source", ForeignKey("source.id")),
    _required("pos", Integer),
    _required("text", Text),
    Index("definition_by_word", "word"),
)
