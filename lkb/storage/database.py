"""Every query on the database. Nothing outside `storage` writes SQL."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lkb.records import Entry, maker
from lkb.relations import HYPERNYM
from lkb.storage import layout
from lkb.storage.layout import LABELS, StoredSense
from lkb.storage.opening import DatabaseFile

if TYPE_CHECKING:
    import numpy as np

_ENTRY = (
    "id, word.word, zipf, noun_votes, verb_votes, adjective_votes, adverb_votes, votes, headword"
)
_SPELLINGS = "spelling JOIN word ON id = spelling.word"
_SPELLED = f"SELECT form, {_ENTRY} FROM {_SPELLINGS} WHERE form IN ({{}})"
_UNACCENTED = (
    f"SELECT DISTINCT unaccented, {_ENTRY} FROM {_SPELLINGS} "
    "WHERE unaccented IS NOT NULL AND unaccented IN ({}) ORDER BY id"
)
_WORDS = "SELECT group_concat(word, ?) FROM (SELECT word FROM word ORDER BY id)"
_ANALYSED_ENTRIES = "SELECT words, entries FROM analysis WHERE form = ?"
_ANALYSED_LEMMAS = "SELECT lemmas FROM analysis WHERE form = ? AND lemmas IS NOT NULL"
_ANSWERS, _DOUBTFUL = (
    f"SELECT id & 255, words, facts FROM {table} WHERE id BETWEEN ? AND ?"
    for table in ("answers", "doubtful")
)
_SENSES = f"SELECT {', '.join(StoredSense._fields)} FROM sense WHERE id BETWEEN ? AND ?"
_COMPLETIONS = f"""
    SELECT word FROM word WHERE id IN (
        SELECT word FROM spelling WHERE form BETWEEN ?1 AND ?2
        UNION SELECT word FROM spelling WHERE unaccented BETWEEN ?1 AND ?2
    ) AND labels & {layout.RUDE_MASK} != {LABELS["obscene"]} AND NOT labels & {LABELS["misspelt"]}
    ORDER BY id LIMIT ?3
"""
_IS_OFFSET = "key LIKE '________-_'"
_KEYS_PER_QUERY = 500


class StoredSource(NamedTuple):
    id: int
    name: str
    rows_read: int
    skipped: str
    relations: int


class WordColumns(NamedTuple):
    """The table of words as arrays, by id."""

    zipf: "np.ndarray"
    pos_votes: "np.ndarray"
    """A row for each word, as in `Entry`."""
    votes: "np.ndarray"
    headword: "np.ndarray"
    labels: "np.ndarray"


class WordNet(NamedTuple):
    """The synsets that have a WordNet offset, numbered from 0 whichever sources list them."""

    keys: "np.ndarray"
    """Each one's offset * 16 + part of speech, in order."""
    members: "np.ndarray"
    """Rows of (word, synset, halves of a vote, source)."""
    hypernyms: "np.ndarray"
    """Rows of (synset, its hypernym)."""


_new_entry, _new_sense = maker(Entry), maker(StoredSense)


def _entry(row: Sequence[Any]) -> Entry:
    return _new_entry((row[1], row[2], row[3], row[4:8], row[8], bool(row[9])))


@lru_cache(_KEYS_PER_QUERY)
def _for_keys(sql: str, count: int) -> str:
    return sql.format(",".join("?" * count))


class Tables:
    """The queries, on whatever `rows` reads: a built file, or one that is being written."""

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        raise NotImplementedError

    def _rows_for(self, sql: str, keys: Collection[Any]) -> list[Any]:
        """Run `sql`, whose `IN ({})` takes `keys`, however many they are."""
        if len(keys) <= _KEYS_PER_QUERY:
            return self.rows(_for_keys(sql, len(keys)), tuple(keys))
        remaining = iter(keys)
        batches = iter(lambda: tuple(islice(remaining, _KEYS_PER_QUERY)), ())
        return [row for batch in batches for row in self._rows_for(sql, batch)]

    def _columns(self, names: str, rest: str) -> "np.ndarray":
        """Read whole numbers as one text for each column, which is much faster than row by row."""
        import numpy as np

        joined = ", ".join(f"group_concat({name})" for name in names.split(", "))
        [texts] = self.rows(f"SELECT {joined} FROM {rest}")
        return np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts])

    @cached_property
    def meta(self) -> dict[str, str]:
        return dict(self.rows("SELECT key, value FROM meta"))

    @cached_property
    def sources(self) -> list[StoredSource]:
        rows = self.rows(f"SELECT {', '.join(StoredSource._fields)} FROM source")
        return list(map(StoredSource._make, rows))

    def source_bit(self, name: str) -> int:
        """Return a source's bit of a relation's `sources`, or 0 if the build lacked it."""
        return sum(1 << source.id for source in self.sources if source.name == name)

    # Words

    @cached_property
    def words(self) -> list[str]:
        # One text is read much faster than a row for each word.
        [(joined,)] = self.rows(_WORDS, (layout.WORD_SEPARATOR,))
        return str(joined).split(layout.WORD_SEPARATOR) if joined else []

    def word_columns(self) -> WordColumns:
        names = "noun_votes, verb_votes, adjective_votes, adverb_votes, votes, headword, labels"
        zipf, *rest = self._columns(f"CAST(100 * zipf + 0.5 AS INTEGER), {names}", "word")
        import numpy as np

        return WordColumns(zipf / 100, np.column_stack(rest[:4]), rest[4], rest[5] > 0, rest[6])

    def texts(self, words: Collection[int]) -> dict[int, str]:
        return dict(self._rows_for("SELECT id, word FROM word WHERE id IN ({})", words))

    def labels(self, words: Collection[int] | None = None) -> dict[int, int]:
        """Return the bits of `LABELS` of these words, or of every word that has any."""
        if words is None:
            return dict(self.rows("SELECT id, labels FROM word WHERE labels"))
        return dict(self._rows_for("SELECT id, labels FROM word WHERE id IN ({})", words))

    def varieties(self) -> list[tuple[str, str | None, str | None, int]]:
        """Return (word, pt-PT spelling, pt-BR spelling, labels) where the varieties differ."""
        return self.rows(
            "SELECT word, pt_pt, pt_br, labels FROM word "
            # The first condition is the index's.
            "WHERE (pt_pt IS NOT NULL OR pt_br IS NOT NULL OR labels >= 4) "
            f"AND (pt_pt NOT NULL OR pt_br NOT NULL OR labels & {layout.VARIETY_MASK})"
        )

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        return {row[0]: _entry(row) for row in self._rows_for(_SPELLED, forms)}

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for row in self._rows_for(_UNACCENTED, forms):
            found.setdefault(row[0], []).append(_entry(row))
        return found

    def spellings(self, word: int) -> list[str]:
        return [form for (form,) in self.rows("SELECT form FROM spelling WHERE word = ?", (word,))]

    def several_spellings(self) -> list[tuple[int, str]]:
        """Return (word, form), in order, for the words that have more than one form."""
        return self.rows(
            "SELECT word, form FROM spelling WHERE word IN "
            "(SELECT word FROM spelling GROUP BY word HAVING count(*) > 1) ORDER BY word, form"
        )

    def completions(self, start: str, limit: int) -> list[str]:
        return [word for (word,) in self.rows(_COMPLETIONS, (start, start + "\U0010ffff", limit))]

    def sounding(self, key: str) -> str | None:
        """Return the commonest form of a well known word that has this sound."""
        rows = self.rows("SELECT form FROM sound WHERE key = ?", (key,))
        return rows[0][0] if rows else None

    def analysed_entries(self, form: str) -> tuple[Entry, ...] | None:
        """Return what the build found for a form, or None if it did not analyse it."""
        for words, packed in self.rows(_ANALYSED_ENTRIES, (form,)):
            facts = layout.ENTRY.iter_unpack(packed)
            found = zip(words.split(layout.WORD_SEPARATOR), facts, strict=False)
            return tuple([_new_entry((f[0], word, f[1], f[2:6], f[6], f[7])) for word, f in found])
        return None

    def analysed_lemmas(self, form: str) -> tuple[str, ...] | None:
        for (lemmas,) in self.rows(_ANALYSED_LEMMAS, (form,)):
            return tuple(lemmas.split(layout.WORD_SEPARATOR)) if lemmas else ()
        return None

    # Relations

    def answer_words(self, word: int, relation: int) -> list[str]:
        key = layout.answers_id(word, relation)
        stored = self.rows("SELECT words FROM answers WHERE id = ?", (key,))
        return stored[0][0].split(layout.WORD_SEPARATOR) if stored else []

    def answers(
        self, word: int, relation: int | None, doubtful: bool = False
    ) -> list[tuple[int, str, bytes]]:
        """Return (relation, words, facts) for one relation of `word`, or for each of them.

        These are the answers that are probably right or, with `doubtful`, the others.
        """
        first = layout.answers_id(word, relation or 0)
        last = first + 255 if relation is None else first
        return self.rows(_DOUBTFUL if doubtful else _ANSWERS, (first, last))

    def adjacency(self) -> dict[str, "np.ndarray"]:
        """Return the arrays of `layout.ARRAY_TYPES`."""
        import numpy as np

        arrays = {}
        for name, kind in layout.ARRAY_TYPES.items():
            [(data,)] = self.rows("SELECT data FROM adjacency WHERE name = ?", (name,))
            self.rows("PRAGMA shrink_memory")  # or the page cache would keep a second copy
            arrays[name] = np.frombuffer(data, kind)
        return arrays

    # Senses

    def senses(self, word: int) -> list[StoredSense]:
        first = layout.sense_id(word, 0)
        return list(map(_new_sense, self.rows(_SENSES, (first, first + 255))))

    def sense_answers(self, sense: int) -> set[int]:
        """Return the `layout.answers_id` of each target and relation that goes with a sense."""
        rows = self.rows("SELECT answers FROM sense WHERE id = ?", (sense,))
        return {key for (packed,) in rows for (key,) in layout.SENSE_ANSWER.iter_unpack(packed)}

    def senses_defined_by(self, source: str) -> list[StoredSense]:
        sql = (
            f"SELECT {', '.join(StoredSense._fields)} FROM sense "
            "WHERE definition_source = (SELECT id FROM source WHERE name = ?)"
        )
        return list(map(_new_sense, self.rows(sql, (source,))))

    def definitions(self) -> list[tuple[int, int, int, str]]:
        """Return the sources' (word, pos, source, text), in each source's order."""
        return self.rows("SELECT word, pos, source, text FROM definition ORDER BY id") + self.rows(
            "SELECT word, pos, source, definition FROM synset JOIN synset_member ON synset = id "
            "WHERE definition IS NOT NULL AND english IS NULL"
        )

    # The sources' synsets

    def wordnet(self) -> WordNet:
        import numpy as np

        ids, offsets, pos, source = self._columns(
            "id, CAST(key AS INTEGER), pos, source", f"synset WHERE {_IS_OFFSET}"
        )
        keys, numbers = np.unique(offsets << 4 | pos, return_inverse=True)
        [(last,)] = self.rows("SELECT max(id) FROM synset")
        number, source_of = np.full((2, (last or 0) + 1), -1)
        number[ids], source_of[ids] = numbers, source
        word, synset, halves = self._columns(
            "word, synset, CAST(2 * weight AS INTEGER)", "synset_member"
        )
        members = np.column_stack([word, number[synset], halves, source_of[synset]])
        links = number[self._columns("a, b", f"synset_link WHERE type = {HYPERNYM}").T]
        return WordNet(keys, members[members[:, 1] >= 0], links[links.min(axis=1, initial=0) >= 0])

    def glosses(self) -> dict[str, str]:
        """Return WordNet's English definitions by offset."""
        return dict(self.rows("SELECT key, definition FROM synset WHERE english IS NOT NULL"))

    def synset_hypernyms(self, offset: str) -> list[str]:
        rows = self.rows(
            "SELECT DISTINCT above.key FROM synset JOIN synset_link ON a = synset.id "
            f"JOIN synset AS above ON above.id = b WHERE synset.key = ? AND type = {HYPERNYM}",
            (offset,),
        )
        return [key for (key,) in rows]

    def synset_members(self, sources: int) -> list[tuple[int, int, str, int, int]]:
        """Return (synset, source, key, pos, word) for these sources, the surest members first."""
        return self.rows(
            "SELECT id, source, key, pos, word FROM synset JOIN synset_member ON id = synset "
            "WHERE 1 << source & ? ORDER BY id, weight DESC, word",
            (sources,),
        )

    def synset_links(self) -> list[tuple[int, str, int, str]]:
        """Return (source, key, relation, key)."""
        return self.rows(
            "SELECT one.source, one.key, type, other.key FROM synset_link "
            "JOIN synset AS one ON one.id = a JOIN synset AS other ON other.id = b"
        )


class Database(DatabaseFile, Tables):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.word_count = int(self.meta["words"])
