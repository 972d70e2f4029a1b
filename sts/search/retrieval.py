"""From a query to its candidates and their features, in one state of an index."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import numpy as np

from lkb.memo import Memo
from lkb.morphology.normal_form import unaccented
from lkb.text.tokens import sentences
from sts.alignment.words import Word, letters_and_vector
from sts.models.shipped.runtime import in_threads
from sts.search import kernels
from sts.search.acronyms import acronym_expansions
from sts.search.contents import Contents, embed_messages
from sts.search.differences import look_alike
from sts.search.expansion import Expander, Expansion
from sts.search.features import Reading, word_features
from sts.search.groups import Groups
from sts.search.nearest import Vectors, largest, unit
from sts.search.postings import Coverage, Postings, Query
from sts.search.rows import parse_fields
from sts.search.terms import salience, searched, shared_reader, term
from sts.search.titles import Role, Title, Wanted, title_of

_BY_TERMS, _BY_VECTOR, _BY_OTHER_COLUMNS = 10, 8, 4
_TYPO_LENGTHS, _COMMON_ZIPF = range(3, 40), 4.5
_REMEMBERED_TEXTS, _PHRASINGS_READ, _OPENINGS_READ = 20_000, 2, 200


class Candidates(NamedTuple):
    """One for each entry: a group's closest row, or a row on its own."""

    query: Reading
    rows: list[int]
    texts: list[Reading]
    features: dict[str, np.ndarray]
    roles: list[Role]
    """Empty unless the query names a thing."""


class _ByWords(NamedTuple):
    query: Reading
    said: Query
    coverage: Coverage
    entries: set[int]
    wanted: Wanted | None


def same_words(query: list[Word], other: list[Word]) -> bool:
    """A query may lack accents, but not have others: `e` can be `é`, and `avó` is not `avô`.

    Nor is a word that is right as it stands read as another: `maca` is not `maçã`.
    """
    return len(query) == len(other) and all(
        ours.text == theirs.text
        or (ours.text == unaccented(theirs.text) and not look_alike(ours, theirs))
        for ours, theirs in zip(query, other, strict=True)
    )


def _query_vectors(texts: Sequence[str]) -> list[np.ndarray]:
    """In a message of several sentences, the last question counts as much as the whole."""
    parts = []
    for text, found in zip(texts, map(sentences, texts), strict=True):
        asked = [one.text for one in found if one.text.endswith("?") and one.text.count(" ") > 2]
        parts.append([text, *asked[-1:]] if len(found) > 1 else [text])
    vectors = iter(embed_messages([text for own in parts for text in own]))
    return [unit(np.sum([next(vectors) for _ in own], 0)) for own in parts]


def _expanded(query: Reading, expansions: list[Expansion]) -> Query:
    said = [kernels.wordings([((name,), 1)]) for name in query.terms]
    for start, end, wordings in expansions:
        for place in range(start, end):
            said[place] += wordings
    # A word that is said twice is searched for once.
    places = {said[place]: place for place in searched(query.words)}.values()
    weights = [salience(word) if n in places else 0 for n, word in enumerate(query.words)]
    bounds = np.array([0, *accumulate(map(len, said))]) // kernels.WORDING.itemsize
    return Query(query.terms, weights, np.frombuffer(b"".join(said), kernels.WORDING), bounds)


class Collection:
    """An index's contents, ready to be searched. Threads may share it."""

    def __init__(self, contents: Contents, grouped: bool, one_off: bool = False) -> None:
        self.contents, self._one_off = contents, one_off
        self.groups = Groups(contents.labels, contents.main.vectors) if grouped else None
        self.entries = contents.size if self.groups is None else self.groups.size

    @cached_property
    def _postings(self) -> tuple[Postings, Postings, Postings | None]:
        """By row, by entry, and by entry for the other columns."""
        main, also = self.contents.main, self.contents.also
        rows, owners = Postings(main.terms), self.groups.of_row if self.groups else None
        entries = rows if owners is None else Postings(main.terms, owners)
        return rows, entries, also and Postings(also.terms, owners)

    @cached_property
    def _weigh(self) -> Callable[[str], tuple[str, bytes]]:
        rarity = self._postings[1].rarity

        def weigh(form: str) -> tuple[str, bytes]:
            word = shared_reader().word(form)
            name, (trigrams, row) = term(word.lemma), letters_and_vector(word)
            keys = hash(name), trigrams, hash(word.lemma), hash(word.other_lemma)
            weight = salience(word) * rarity(name)
            return name, kernels.pack_word(*keys, weight, kernels.NUMERAL if row is None else row)

        return Memo(weigh).__getitem__

    @cached_property
    def _readings(self) -> Memo[int, Reading]:
        texts, weigh = self.contents.texts, self._weigh
        # Long texts take more room.
        room = _REMEMBERED_TEXTS * 100 // max(100, len(texts.data) // texts.size)
        return Memo(lambda row: Reading.of(texts.at(row), weigh), room)

    @cached_property
    def _titles(self) -> Memo[int, Title | None]:
        readings = self._readings
        return Memo(lambda row: title_of(readings[row].words), _REMEMBERED_TEXTS)

    def rows_of(self, row: int) -> list[int]:
        """Return the rows of the entry that a row belongs to."""
        return [row] if self.groups is None else self.groups.rows(self.groups.of_row[row]).tolist()

    def phrasings(self, row: int) -> list[Reading]:
        return [self._readings[other] for other in self.rows_of(row)]

    def fields(self, row: int) -> dict[str, Any]:
        """An answer may be written once for a whole group, so empty cells are filled from it."""
        fields = parse_fields(self.contents.fields.at(row))
        for other in self.rows_of(row)[:1] if self.groups else ():
            first = parse_fields(self.contents.fields.at(other))
            fields |= {name: cell for name, cell in first.items() if fields.get(name) in (None, "")}
        return fields

    def _typos(self, query: Reading) -> list[Expansion]:
        postings, zipf = self._postings[0], shared_reader().lexicon.zipf
        return [
            Expansion(place, place + 1, postings.like(name))
            for place, (name, word) in enumerate(zip(query.terms, query.words, strict=True))
            if name not in postings or word.suspect
            if len(name) in _TYPO_LENGTHS and name.isalpha() and zipf(word.text) < _COMMON_ZIPF
        ]

    def _entries_of(self, rows: np.ndarray) -> list[int]:
        entries: list[int] = (rows if self.groups is None else self.groups.of_row[rows]).tolist()
        return entries

    def _nearest(self, vectors: Vectors | None, vector: np.ndarray, count: int) -> list[int]:
        if vectors is None:
            return []
        [rows] = vectors.nearest(vector[None], count)[1]
        return self._entries_of(rows[rows >= 0])

    def _closest_rows(
        self, entries: list[int], words: Coverage, vector: np.ndarray | None
    ) -> list[list[int]]:
        """Return the phrasings of each entry that are most like the query, the closest first."""
        if self.groups is None:
            return [[entry] for entry in entries]
        found, vectors = [], self.contents.main.vectors
        for rows in map(self.groups.rows, entries):
            scores = words.scores(rows)
            if vectors is not None and vector is not None:
                scores = scores + 2 * vectors.at(rows) @ vector
            found.append(rows[np.argsort(-scores, kind="stable")[:_PHRASINGS_READ]].tolist())
        return found

    def _cosines(
        self, vectors: Vectors | None, entries: list[int], vector: np.ndarray
    ) -> np.ndarray:
        if vectors is None:
            return np.zeros(len(entries))
        if self.groups is None:
            return np.asarray(vectors.at(np.array(entries)) @ vector)
        return np.array([(vectors.at(self.groups.rows(n)) @ vector).max() for n in entries])

    def _crowded_out(self, wanted: Wanted, words: Coverage, best: np.ndarray) -> np.ndarray:
        """Return titles of the thing itself, if mentions of it are among the `best` rows.

        A shop may have thousands of those, so one title is read for each word that opens some.
        """

        def role(row: int) -> Role:
            return wanted.role_of(self._titles[row])

        mentions = [row for row in best.tolist() if role(row) > Role.THING]
        if not mentions:
            return best[:0]
        rows, terms = words.leaders, self.contents.main.terms
        rows = rows[words.of_query[rows] >= words.of_query[mentions].max()]
        rows = rows[np.argsort(-words.scores(rows), kind="stable")]
        openings = terms.tokens[terms.starts[rows]]
        read = np.sort(np.unique(openings, return_index=True)[1])[:_OPENINGS_READ].tolist()
        things = [n for n in read if Role.UNKNOWN < role(int(rows[n])) < Role.MENTION]
        return np.asarray(rows[np.isin(openings, openings[things])][: len(best)])

    def _by_words(self, text: str, expander: Expander, limit: int) -> _ByWords:
        query, postings = Reading.of(text, self._weigh), self._postings[0]
        expansions = expander.expansions(query.words) + self._typos(query)
        words = postings.coverage(said := _expanded(query, expansions), self._one_off)
        found = set(self._entries_of(best := words.best(max(_BY_TERMS, limit))))
        if wanted := Wanted.of(query.words, said):
            found.update(self._entries_of(self._crowded_out(wanted, words, best)))
        texts = [self._readings[row].initials for row in found] if self.groups is None else []
        if acronyms := acronym_expansions(query.initials, texts):
            said = _expanded(query, expansions + acronyms)
            words = postings.coverage(said, self._one_off)
            found.update(self._entries_of(words.best(_BY_TERMS)))
        return _ByWords(query, said, words, found, wanted)

    def candidates(
        self, texts: Sequence[str], expander: Expander, limit: int, by_vector: bool
    ) -> list[Candidates]:
        by_words = partial(self._by_words, expander=expander, limit=limit)
        if by_vector and len(texts) == 1:
            # The encoder leaves Python's lock free for the search by words.
            steps: list[Callable[[], Any]] = [
                partial(by_words, *texts),
                partial(_query_vectors, texts),
            ]
            found, [vector] = in_threads(lambda step: step(), steps)
            return [self._candidates(found, vector, limit)]
        # One query's coverage at a time, as it is as large as the index.
        vectors = _query_vectors(texts) if by_vector else repeat(None)
        return list(map(self._candidates, map(by_words, texts), vectors, repeat(limit)))

    def _candidates(self, by_words: _ByWords, vector: np.ndarray | None, limit: int) -> Candidates:
        (query, said, words, found, wanted), (_, by_entry, by_other) = by_words, self._postings
        main, also, groups = self.contents.main, self.contents.also, self.groups
        one_off = self._one_off
        by_entries: dict[str, np.ndarray] = {}
        if by_other is not None:
            by_entries["other columns cover"] = by_other.coverage(said, one_off).of_query
            found.update(largest(by_entries["other columns cover"], _BY_OTHER_COLUMNS).tolist())
        if groups is not None:
            by_entries["group covers"] = by_entry.coverage(said, one_off).of_query
            found.update(
                largest(by_entries["group covers"], max(_BY_OTHER_COLUMNS, limit)).tolist()
            )
        if vector is not None:
            found.update(self._nearest(main.vectors, vector, max(_BY_VECTOR, limit)))
            found.update(self._nearest(also and also.vectors, vector, _BY_OTHER_COLUMNS))
            if groups is not None:
                by_entries["group alike"] = groups.likeness(vector)
                found.update(largest(by_entries["group alike"], _BY_VECTOR).tolist())

        entries = sorted(found)
        closest = self._closest_rows(entries, words, vector)
        read = [self._readings[row] for rows in closest for row in rows]
        features, rows = word_features(query, said, read, one_off), [own[0] for own in closest]
        if groups is not None:
            starts = np.cumsum([0, *map(len, closest[:-1])])
            features = {name: np.maximum.reduceat(v, starts) for name, v in features.items()}
        features |= {name: values[entries] for name, values in by_entries.items()}
        if vector is not None:
            # Among close rephrasings the words tell more than the vectors, and elsewhere less.
            cosines, covered = (
                self._cosines(main.vectors, entries, vector),
                features["all words covered"],
            )
            features["sentence vectors alike"] = cosines
            features["vectors alike where words fail"] = cosines * (1 - covered.max())
            features["nearly all words covered"] = covered**2
            if also is not None:
                cosines = self._cosines(also.vectors, entries, vector)
                # An entry without other texts is neither helped nor harmed.
                filled = cosines[cosines != 0]
                mean = filled.mean() if len(filled) else 0
                features["other columns alike"] = (cosines - mean) * (cosines != 0)
        roles = [wanted.role_of(self._titles[row]) for row in rows] if wanted else []
        return Candidates(query, rows, [self._readings[row] for row in rows], features, roles)
